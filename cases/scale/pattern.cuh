#pragma once

#include "ladder.hpp"

#include <atomic>

using Word = unsigned long long;

/// What a destination should hold: part of the source's pattern, or a memset's, amid zeroes.
struct Expected {
    Layout layout{};
    Word repeated{}; ///< of a memset, and else 0
};

/// The source's bytes depend on all of their position, so that no shift or wrap goes unseen, and
/// none is zero.
__host__ __device__ inline Word pattern_word(std::size_t index)
{
    const Word mixed = (index + 1) * 0x9E37'79B9'7F4A'7C15;
    return (mixed ^ (mixed >> 29U)) | 0x0101'0101'0101'0101U;
}

__host__ __device__ inline Word pattern_from(std::size_t byte)
{
    const auto shift = static_cast<unsigned>(8 * (byte % 8));
    const Word low = pattern_word(byte / 8);
    return shift == 0 ? low : (low >> shift) | (pattern_word((byte / 8) + 1) << (64 - shift));
}

/// The word that starts at `byte` of the destination, if it lies wholly in one row or one gap.
/// Otherwise only its first byte is right, and `is_whole` is false.
__host__ __device__ inline Word expected_from(const Expected& expected, std::size_t byte,
                                              bool& is_whole)
{
    const Layout& at = expected.layout;
    if (byte < at.to) {
        is_whole = byte + 8 <= at.to;
        return 0;
    }
    const std::size_t along = byte - at.to;
    const std::size_t row = along < at.to_pitch ? 0 : along / at.to_pitch;
    const std::size_t x = along - (row * at.to_pitch);
    const bool is_inside =
        x < at.width &&
        (row < at.height || (row / at.rows < at.depth && row % at.rows < at.height));
    is_whole = x + 8 <= (is_inside ? at.width : at.to_pitch);
    if (!is_inside) {
        return 0;
    }
    return expected.repeated != 0 ? expected.repeated >> (8 * (byte % 8))
                                  : pattern_from(at.from + (row * at.from_pitch) + x);
}

/// Checks one word of a destination, and clears it for the next rung.
__host__ __device__ inline bool is_wrong(Word* words, std::size_t index, const Expected& expected)
{
    bool is_whole = false;
    Word wanted = expected_from(expected, 8 * index, is_whole);
    if (!is_whole) {
        wanted = 0;
        for (unsigned byte = 0; byte < 8; ++byte) {
            wanted |= (expected_from(expected, (8 * index) + byte, is_whole) & 0xFFU) << (8 * byte);
        }
    }
    const Word seen = words[index];
    if (seen != 0) {
        words[index] = 0;
    }
    return seen != wanted;
}

static __global__ void check_words(Word* words, std::size_t first, std::size_t last,
                                   Expected expected, unsigned* wrong_words)
{
    unsigned wrong = 0;
    for (std::size_t index = first + (blockIdx.x * blockDim.x) + threadIdx.x; index < last;
         index += std::size_t{gridDim.x} * blockDim.x) {
        wrong += is_wrong(words, index, expected) ? 1 : 0;
    }
    if (wrong > 0) {
        atomicAdd(wrong_words, wrong);
    }
}

static __global__ void fill_words(Word* words, std::size_t first, std::size_t last,
                                  bool with_pattern)
{
    for (std::size_t index = first + (blockIdx.x * blockDim.x) + threadIdx.x; index < last;
         index += std::size_t{gridDim.x} * blockDim.x) {
        words[index] = with_pattern ? pattern_word(index) : 0;
    }
}

/// Splits words among threads of the host, or among kernels that are short on the slowest link.
inline void in_parts(const LargeMemory& memory, std::size_t first, std::size_t last,
                     const std::function<void(Word*, std::size_t, std::size_t)>& on_host,
                     const std::function<void(Word*, std::size_t, std::size_t, unsigned)>& launch)
{
    const Unbroken set_up;
    if (memory.on_device != nullptr) {
        const std::size_t most = (memory.residence == Residence::device ? GiB : 64 * MiB) / 8;
        for (std::size_t from = first; from < last; from += most) {
            const auto blocks = std::min<std::size_t>(((last - from) / 256) + 1, 4096);
            launch(reinterpret_cast<Word*>(memory.on_device), from, std::min(from + most, last),
                   static_cast<unsigned>(blocks));
        }
        return;
    }
    synchronize();
    auto* const words = reinterpret_cast<Word*>(memory.bytes.get());
    if (8 * (last - first) < MiB) {
        on_host(words, first, last);
        return;
    }
    constexpr unsigned threads = 8;
    in_threads(threads, [&](unsigned part) {
        on_host(words, first + ((last - first) * part / threads),
                first + ((last - first) * (part + 1) / threads));
    });
}

/// With the pattern, for a source, or else with zeroes.
inline void fill(const LargeMemory& memory, bool with_pattern)
{
    in_parts(
        memory, 0, memory.size / 8,
        [&](Word* words, std::size_t first, std::size_t last) {
            for (std::size_t index = first; index < last; ++index) {
                words[index] = with_pattern ? pattern_word(index) : 0;
            }
        },
        [&](Word* words, std::size_t first, std::size_t last, unsigned blocks) {
            fill_words<<<blocks, 256>>>(words, first, last, with_pattern);
        });
    synchronize();
}

/// Checks every byte of each destination and of its guards, in the default stream, and clears them.
class Inspector {
public:
    explicit Inspector(const LargeMemory& destination) : memory_{&destination} {}

    void inspect(const Expected& expected)
    {
        const Layout& at = expected.layout;
        const std::size_t rung = rungs_.size();
        rungs_.push_back(at);
        std::atomic<unsigned> wrong{0};
        in_parts(
            *memory_, (at.to - guard) / 8, (end_of(at, at.to, at.to_pitch) + guard) / 8,
            [&](Word* words, std::size_t first, std::size_t last) {
                for (std::size_t index = first; index < last; ++index) {
                    if (is_wrong(words, index, expected)) {
                        ++wrong;
                    }
                }
            },
            [&](Word* words, std::size_t first, std::size_t last, unsigned blocks) {
                check_words<<<blocks, 256>>>(words, first, last, expected, &on_device_[rung]);
            });
        on_host_.at(rung) = wrong;
    }

    /// Judges the rungs so far, and is then ready for more.
    void check()
    {
        const std::vector<unsigned> on_device = on_device_.read();
        std::vector<std::string> wrong;
        for (std::size_t rung = 0; rung < rungs_.size(); ++rung) {
            if (on_device[rung] + on_host_[rung] > 0) {
                wrong.push_back(to_string(rungs_[rung]));
            }
        }
        rungs_.clear();
        const std::string first_wrong = wrong.empty() ? "none" : wrong.front();
        CHECK(first_wrong == "none");
        if (!wrong.empty()) {
            evidence("all that were wrong", describe(wrong));
            const Unbroken set_up;
            MUST(cudaMemset(on_device_, 0, on_device_.bytes()));
            fill(*memory_, false);
        }
    }

private:
    static constexpr std::size_t most_rungs = 2048;

    const LargeMemory* memory_;
    std::vector<Layout> rungs_;
    std::vector<unsigned> on_host_ = std::vector<unsigned>(most_rungs);
    DeviceArray<unsigned> on_device_{most_rungs};
};
