#pragma once

#include "in_shared.cuh"

// One experiment for every way of copying bytes into shared memory.

using StagedBytes = std::vector<std::uint8_t>;

inline constexpr unsigned staging_threads = 128;
inline constexpr unsigned staging_capacity = 4096;

/// What a buffer holds where nothing was copied to.
inline constexpr std::uint8_t never_staged = 0xFF;

/// Offsets and a length, in bytes.
struct StagedSpan {
    unsigned to;
    unsigned from;
    unsigned bytes;
};

inline constexpr StagedSpan aligned_span{.to = 32, .from = 16, .bytes = 4000};

/// A copy from global to shared memory.
struct Staging {
    std::uint8_t* to;
    const std::uint8_t* from;
    unsigned bytes;
};

/// The whole block does this, after which each thread may read all that `copy` asked for.
#define STAGE_BY(...) [] __device__(const Staging& copy) { __VA_ARGS__; }

/// Its lambda makes it its file's own.
template <class Stage>
__global__ void stage_and_read(Stage stage, StagedSpan span, const std::uint8_t* source,
                               std::uint8_t* seen)
{
    alignas(16) __shared__ std::uint8_t buffer[staging_capacity];
    for (unsigned index = threadIdx.x; index < staging_capacity; index += staging_threads) {
        buffer[index] = never_staged;
    }
    __syncthreads();
    stage(Staging{buffer + span.to, source + span.from, span.bytes});
    // From the end, since those bytes are likely to come last.
    for (unsigned index = threadIdx.x; index < staging_capacity; index += staging_threads) {
        seen[staging_capacity - 1 - index] = buffer[staging_capacity - 1 - index];
    }
}

/// Neither 0 nor never_staged is among them, and their period is a prime.
inline StagedBytes bytes_to_stage()
{
    StagedBytes bytes(staging_capacity + 16);
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        bytes[index] = (index % 251) + 1;
    }
    return bytes;
}

/// What the buffer should hold after a plain copy.
inline StagedBytes after_staging(const StagedSpan& span)
{
    StagedBytes buffer(staging_capacity, never_staged);
    std::copy_n(bytes_to_stage().begin() + span.from, span.bytes, buffer.begin() + span.to);
    return buffer;
}

StagedBytes staged_by(auto stage, const StagedSpan& span)
{
    const DeviceArray<std::uint8_t> source{bytes_to_stage()};
    const DeviceArray<std::uint8_t> seen(staging_capacity);
    const std::uint8_t* const from = source.data() + CONTROL(0, 16);
    stage_and_read<<<1, staging_threads>>>(stage, span, from, seen.data());
    return seen.read();
}

void check_staging(auto stage, const StagedSpan& span = aligned_span)
{
    CHECK(mismatches(staged_by(stage, span), after_staging(span)) == 0);
}
