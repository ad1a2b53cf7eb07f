#include "staging.cuh"

#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wshadow" // these headers shadow their own members
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cuda/pipeline>
#include <cuda_pipeline.h>
#pragma GCC diagnostic pop

// Older GPUs have these functions too, but only code for 8.0 copies asynchronously.

namespace cg = cooperative_groups;

namespace {

using TwoStages = cuda::pipeline_shared_state<cuda::thread_scope_block, 2>;

/// Each alignment takes another path. Odd addresses that are 2 apart are not tried: cooperative
/// groups would copy them as shorts, and fault.
void check_any_alignment(auto stage)
{
    variant("aligned to 16 bytes", [&] { check_staging(stage); });
    variant("aligned to 4 bytes",
            [&] { check_staging(stage, {.to = 4, .from = 8, .bytes = 996}); });
    variant("equally misaligned",
            [&] { check_staging(stage, {.to = 3, .from = 19, .bytes = 778}); });
    variant("aligned to 2 bytes, odd length",
            [&] { check_staging(stage, {.to = 2, .from = 4, .bytes = 777}); });
    variant("unequally misaligned",
            [&] { check_staging(stage, {.to = 1, .from = 2, .bytes = 777}); });
}

/// The threads share out the copy in pieces of `size` bytes.
__device__ void submit_pieces(const Staging& copy, unsigned size)
{
    for (unsigned at = threadIdx.x * size; at < copy.bytes; at += staging_threads * size) {
        __pipeline_memcpy_async(copy.to + at, copy.from + at, size);
    }
}

__device__ void finish_pieces()
{
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
}

__device__ void stage_in_pieces(const Staging& copy, unsigned size)
{
    submit_pieces(copy, size);
    finish_pieces();
}

/// Piece n ends in n zeros, from none to all.
__device__ void stage_with_zeros(const Staging& copy, unsigned size)
{
    if (threadIdx.x <= size) {
        const unsigned at = threadIdx.x * size;
        __pipeline_memcpy_async(copy.to + at, copy.from + at, size, threadIdx.x);
    }
    finish_pieces();
}

void check_piece_sizes()
{
    variant("4 bytes", [] { check_staging(STAGE_BY(stage_in_pieces(copy, 4))); });
    variant("8 bytes", [] { check_staging(STAGE_BY(stage_in_pieces(copy, 8))); });
    variant("16 bytes", [] { check_staging(STAGE_BY(stage_in_pieces(copy, 16))); });
}

void check_zero_fill(unsigned size)
{
    const StagedSpan span{.to = 32, .from = 16, .bytes = size * (size + 1)};
    StagedBytes expected = after_staging(span);
    for (unsigned piece = 0; piece <= size; ++piece) {
        std::fill_n(expected.begin() + span.to + ((piece + 1) * size) - piece, piece, 0);
    }
    const auto stage = [size] __device__(const Staging& copy) { stage_with_zeros(copy, size); };
    CHECK(mismatches(staged_by(stage, span), expected) == 0);
}

__device__ void stage_then_arrive_on(const Staging& copy)
{
    auto& barrier = barrier_for<__mbarrier_t>(staging_threads);
    submit_pieces(copy, 16);
    __pipeline_arrive_on(&barrier);
    const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
    spin_until([&] { return __mbarrier_test_wait(&barrier, token); });
}

/// cuda::memcpy_async may copy synchronously unless it is told of an alignment.
template <class Completion>
__device__ void submit_as_block(const Staging& copy, Completion& completion)
{
    const auto submit = [&](auto size) {
        cuda::memcpy_async(cg::this_thread_block(), copy.to, copy.from, size, completion);
    };
    const std::uintptr_t low_bits = reinterpret_cast<std::uintptr_t>(copy.to) |
                                    reinterpret_cast<std::uintptr_t>(copy.from) | copy.bytes;
    if (low_bits % 16 == 0) {
        submit(cuda::aligned_size_t<16>{copy.bytes});
    } else if (low_bits % 4 == 0) {
        submit(cuda::aligned_size_t<4>{copy.bytes});
    } else {
        submit(std::size_t{copy.bytes});
    }
}

__device__ void stage_with_barrier(const Staging& copy)
{
    auto& barrier = barrier_for(staging_threads);
    submit_as_block(copy, barrier);
    barrier.arrive_and_wait();
}

__device__ void stage_with_pipeline(const Staging& copy)
{
    auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &shared_by_block<TwoStages>());
    pipeline.producer_acquire();
    submit_as_block(copy, pipeline);
    pipeline.producer_commit();
    pipeline.consumer_wait();
    pipeline.consumer_release();
}

__device__ void stage_with_group(const Staging& copy)
{
    const cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, copy.to, copy.from, copy.bytes);
    cg::wait(block);
}

__device__ void stage_elements(const Staging& copy, std::size_t spare_to, std::size_t spare_from)
{
    const cg::thread_block block = cg::this_thread_block();
    const std::size_t count = copy.bytes / sizeof(int);
    cg::memcpy_async(block, reinterpret_cast<int*>(copy.to), count + spare_to,
                     reinterpret_cast<const int*>(copy.from), count + spare_from);
    cg::wait(block);
}

void check_element_counts()
{
    variant("a longer destination", [] { check_staging(STAGE_BY(stage_elements(copy, 8, 0))); });
    variant("a longer source", [] { check_staging(STAGE_BY(stage_elements(copy, 0, 8))); });
}

// The relays pass batches from `in` to `out` through two buffers in shared memory, and have the
// next batch under way while they read one.

constexpr unsigned batches = 8;
constexpr unsigned batch_size = staging_threads;

__global__ void relay_by_primitives(const int* in, int* out)
{
    __shared__ int buffers[2][batch_size];
    for (unsigned batch = 0; batch <= batches; ++batch) {
        if (batch < batches) {
            __pipeline_memcpy_async(&buffers[batch % 2][threadIdx.x],
                                    &in[(batch * batch_size) + threadIdx.x], sizeof(int));
        }
        __pipeline_commit();
        if (batch > 0) {
            __pipeline_wait_prior(1);
            out[((batch - 1) * batch_size) + threadIdx.x] = buffers[(batch - 1) % 2][threadIdx.x];
        }
    }
}

__global__ void relay_by_thread(const int* in, int* out)
{
    __shared__ int buffers[2][batch_size];
    auto pipeline = cuda::make_pipeline();
    for (unsigned batch = 0; batch <= batches; ++batch) {
        if (batch < batches) {
            pipeline.producer_acquire();
            cuda::memcpy_async(&buffers[batch % 2][threadIdx.x],
                               &in[(batch * batch_size) + threadIdx.x], sizeof(int), pipeline);
            pipeline.producer_commit();
        }
        if (batch > 0) {
            pipeline.consumer_wait();
            out[((batch - 1) * batch_size) + threadIdx.x] = buffers[(batch - 1) % 2][threadIdx.x];
            pipeline.consumer_release();
        }
    }
}

/// Each thread takes an element from the far end, which another thread has copied.
__device__ void pass_on(const int* buffer, unsigned batch, int* out)
{
    const unsigned index = batch_size - 1 - threadIdx.x;
    out[(batch * batch_size) + index] = buffer[index];
}

__global__ void relay_by_block(const int* in, int* out)
{
    __shared__ int buffers[2][batch_size];
    const cg::thread_block block = cg::this_thread_block();
    auto pipeline = cuda::make_pipeline(block, &shared_by_block<TwoStages>());
    for (unsigned batch = 0; batch <= batches; ++batch) {
        if (batch < batches) {
            pipeline.producer_acquire();
            cuda::memcpy_async(block, buffers[batch % 2], &in[batch * batch_size],
                               sizeof buffers[0], pipeline);
            pipeline.producer_commit();
        }
        if (batch > 0) {
            pipeline.consumer_wait();
            pass_on(buffers[(batch - 1) % 2], batch - 1, out);
            pipeline.consumer_release();
        }
    }
}

/// The first warp produces as fast as it may, and the others are slow to consume.
__global__ void relay_between_roles(const int* in, int* out)
{
    __shared__ int buffers[2][batch_size];
    const bool produces = threadIdx.x < 32;
    auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &shared_by_block<TwoStages>(),
                                        produces ? cuda::pipeline_role::producer
                                                 : cuda::pipeline_role::consumer);
    for (unsigned batch = 0; batch < batches; ++batch) {
        int* const buffer = buffers[batch % 2];
        if (produces) {
            pipeline.producer_acquire();
            for (unsigned index = threadIdx.x; index < batch_size; index += 32) {
                cuda::memcpy_async(&buffer[index], &in[(batch * batch_size) + index], sizeof(int),
                                   pipeline);
            }
            pipeline.producer_commit();
        } else {
            pipeline.consumer_wait();
            spin_microseconds(3);
            for (unsigned index = threadIdx.x - 32; index < batch_size; index += blockDim.x - 32) {
                out[(batch * batch_size) + index] = buffer[index];
            }
            pipeline.consumer_release();
        }
    }
}

__global__ void relay_by_group(const int* in, int* out)
{
    __shared__ int buffers[2][batch_size];
    const cg::thread_block block = cg::this_thread_block();
    cg::memcpy_async(block, buffers[0], in, sizeof buffers[0]);
    for (unsigned batch = 1; batch <= batches; ++batch) {
        // The last copy serves only to make the one before it a prior one.
        cg::memcpy_async(block, buffers[batch % 2], &in[batch % batches * batch_size],
                         sizeof buffers[0]);
        cg::wait_prior<1>(block);
        pass_on(buffers[(batch - 1) % 2], batch - 1, out);
        cg::sync(block);
    }
    cg::wait(block);
}

void check_relay(void (*relay)(const int*, int*))
{
    const DeviceArray<int> in{ramp(batches * batch_size, CONTROL(1, 2))};
    const DeviceArray<int> out(in.size());
    KernelCall{relay, 1, staging_threads, in, out}.queue();
    CHECK(mismatches(out.read(), ramp(in.size())) == 0);
}

} // namespace

TABLE(.sources = {guide("Pipeline Primitives Interface")});
ROW("async.primitive.copy", check_piece_sizes(),
    .says = "__pipeline_memcpy_async copies 4, 8 or 16 bytes to shared memory, which are there "
            "once their batch is waited for.",
    .sources = {guide("memcpy_async Primitive")});
ROW("async.primitive.wait-prior", check_relay(relay_by_primitives),
    .says = "__pipeline_wait_prior(1) waits for every batch that was committed but the last.",
    .sources = {guide("Wait Primitive"), guide("Commit Primitive")});
ROW("async.primitive.arrive-on", check_staging(STAGE_BY(stage_then_arrive_on(copy))),
    .says = "__pipeline_arrive_on keeps a barrier's phase open until the thread's copies are done, "
            "and does not count as an arrival.",
    .sources = {guide("Arrive On Barrier Primitive")});

CLAIM(
    "async.primitive.zero-fill",
    .says =
        "__pipeline_memcpy_async writes zeros in place of the last zfill bytes, from none to all.",
    .sources = {guide("memcpy_async Primitive")})
{
    for (const unsigned size : {4U, 8U, 16U}) {
        variant(text(size, " bytes"), [&] { check_zero_fill(size); });
    }
}

TABLE(.sources = {guide("Asynchronous Data Copies using cuda::barrier")});
ROW("async.barrier.copy", check_any_alignment(STAGE_BY(stage_with_barrier(copy))),
    .says = "A barrier's phase ends only when the cuda::memcpy_async that is bound to it has "
            "copied its bytes.");

TABLE(.sources = {guide("Pipeline Interface")});
ROW("async.pipeline.copy", check_any_alignment(STAGE_BY(stage_with_pipeline(copy))),
    .says = "After consumer_wait, every thread of a block reads what the block's "
            "cuda::memcpy_async put into that stage.",
    .sources = {guide("Single-Stage Asynchronous Data Copies using cuda::pipeline")});

TABLE(.sources = {guide("Multi-Stage Asynchronous Data Copies using cuda::pipeline"),
                  guide("Pipeline Interface")});
ROW("async.pipeline.stages-of-a-block", check_relay(relay_by_block),
    .says = "The pipeline of a block hands over its stages oldest first, and reuses them.");
ROW("async.pipeline.stages-of-a-thread", check_relay(relay_by_thread),
    .says =
        "A thread's own pipeline needs no shared state, and hands over its stages oldest first.");
ROW("async.pipeline.roles", check_relay(relay_between_roles),
    .says = "In a pipeline with separate producers and consumers, producer_acquire waits until the "
            "consumers have released the stage.");

TABLE(.sources = {guide("memcpy_async"), guide("wait and wait_prior")});
ROW("async.group.copy-bytes", check_any_alignment(STAGE_BY(stage_with_group(copy))),
    .says = "The memcpy_async of cooperative groups copies the given bytes, which the whole group "
            "reads after wait.",
    .errata = {{.kind = ErratumKind::fault,
                .correction = "cooperative_groups::memcpy_async can leave out the last byte of an "
                              "odd length. It does so when the two addresses differ by an odd "
                              "multiple of 2, because it then copies whole shorts.",
                .seen = {{"aligned to 2 bytes, odd length", "1"}}}});
ROW("async.group.copy-elements", check_element_counts(),
    .says = "Given a count for each side, the memcpy_async of cooperative groups copies the lesser "
            "number of elements.");
ROW("async.group.wait-prior", check_relay(relay_by_group),
    .says = "wait_prior<1> waits for all the copies of a group but the last.");
