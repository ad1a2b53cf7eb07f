#include "countdown.cuh"
#include "staging.cuh"

#include <functional>

// Stores are written in PTX, because no wrapper for them is in every toolkit.

namespace {

__device__ unsigned shared_address(const void* pointer)
{
    return __cvta_generic_to_shared(pointer);
}

/// Orders the block's accesses to shared memory before the bulk copies that follow.
__device__ void hand_to_bulk_copies()
{
    asm volatile("fence.proxy.async.shared::cta;" ::: "memory");
    __syncthreads();
}

__device__ BlockBarrier& barrier_for_bulk_copies(unsigned arrivals)
{
    BlockBarrier& barrier = barrier_for(arrivals);
    hand_to_bulk_copies();
    return barrier;
}

__device__ bool first_phase_has_ended(BlockBarrier& barrier)
{
    return __mbarrier_test_wait_parity(cuda::device::barrier_native_handle(barrier), false);
}

__device__ void await_first_phase(BlockBarrier& barrier)
{
    spin_until([&] { return first_phase_has_ended(barrier); });
}

__device__ void load_in_bulk(const Staging& copy, BlockBarrier& barrier)
{
    cuda::device::memcpy_async_tx(copy.to, copy.from, cuda::aligned_size_t<16>{copy.bytes},
                                  barrier);
}

__device__ void stage_by_one_thread(const Staging& copy)
{
    BlockBarrier& barrier = barrier_for_bulk_copies(1);
    if (threadIdx.x == 0) {
        load_in_bulk(copy, barrier);
        static_cast<void>(cuda::device::barrier_arrive_tx(barrier, 1, copy.bytes));
    }
    await_first_phase(barrier);
}

/// Every thread announces and loads an equal share. All arrive before any of them loads.
__device__ void stage_in_shares(const Staging& copy)
{
    BlockBarrier& barrier = barrier_for_bulk_copies(staging_threads);
    const unsigned share = copy.bytes / staging_threads;
    const unsigned at = threadIdx.x * share;
    static_cast<void>(cuda::device::barrier_arrive_tx(barrier, 1, share));
    __syncthreads();
    load_in_bulk({copy.to + at, copy.from + at, share}, barrier);
    await_first_phase(barrier);
}

__device__ void stage_without_counting(const Staging& copy)
{
    BlockBarrier& barrier = barrier_for_bulk_copies(1);
    if (threadIdx.x == 0) {
        cuda::memcpy_async(copy.to, copy.from, cuda::aligned_size_t<16>{copy.bytes}, barrier);
        static_cast<void>(barrier.arrive());
    }
    await_first_phase(barrier);
}

/// Announces 64 bytes and arrives, loads `early` of them, and later the rest. Notes
/// whether the phase has ended after each of these three steps.
__global__ void load_in_two_steps(const std::uint8_t* source, unsigned early, int* ended)
{
    constexpr unsigned bytes = 64;
    alignas(16) __shared__ std::uint8_t buffer[bytes];
    BlockBarrier& barrier = barrier_for_bulk_copies(1);
    const auto ends_within = [&](std::uint64_t microseconds) {
        return spin_until([&] { return first_phase_has_ended(barrier); }, microseconds) ? 1 : 0;
    };
    cuda::device::barrier_expect_tx(barrier, bytes);
    static_cast<void>(barrier.arrive());
    ended[0] = ends_within(5);
    load_in_bulk({buffer, source, early}, barrier);
    ended[1] = ends_within(50);
    if (early < bytes) {
        load_in_bulk({buffer + early, source + early, bytes - early}, barrier);
    }
    ended[2] = ends_within(longest_wait_microseconds);
}

/// Starts the instruction on `bytes` from shared memory at `from` to global memory at `to`.
#define BULK_STORE(instruction)                                                                    \
    [] __device__(int* to, const int* from, unsigned bytes) {                                      \
        asm volatile(instruction " [%0], [%1], %2;" ::"l"(__cvta_generic_to_global(to)),           \
                     "r"(shared_address(from)), "r"(bytes)                                         \
                     : "memory");                                                                  \
    }

#define BULK_COPY BULK_STORE("cp.async.bulk.global.shared::cta.bulk_group")
#define BULK_REDUCE(operation)                                                                     \
    BULK_STORE("cp.reduce.async.bulk.global.shared::cta.bulk_group." operation)

enum class Wait : std::uint8_t { for_writes, for_reads };

/// All but the last four words are stored.
constexpr unsigned words = 1024;
constexpr unsigned stored_words = words - 4;

/// Stores `values` to `target` by way of shared memory. After a wait for writes the same thread
/// reads the last of them back, and after one for reads it spoils them in shared memory.
template <class Store>
__global__ void store_in_bulk(Store store, Wait wait, const int* values, int* target, int* last)
{
    alignas(16) __shared__ int buffer[words];
    for (unsigned index = threadIdx.x; index < words; index += blockDim.x) {
        buffer[index] = values[index];
    }
    hand_to_bulk_copies();
    if (threadIdx.x != 0) {
        return;
    }
    store(target, buffer, stored_words * sizeof(int));
    asm volatile("cp.async.bulk.commit_group;" ::: "memory");
    if (wait == Wait::for_reads) {
        asm volatile("cp.async.bulk.wait_group.read 0;" ::: "memory");
        for (unsigned index = words; index > 0; --index) {
            buffer[index - 1] = 0;
        }
    }
    asm volatile("cp.async.bulk.wait_group 0;" ::: "memory");
    *last = target[stored_words - 1];
}

/// `combine` takes what global memory held, and the word from shared memory.
void check_store(auto store, auto combine, Wait wait = Wait::for_writes)
{
    const std::vector<int> offered = ramp(words, -300'000, 771);
    std::vector<int> expected = ramp(words, 200'000, -533);
    const DeviceArray<int> values{CONTROL(offered, ramp(words))};
    const DeviceArray<int> target{expected};
    const DeviceValue<int> last;
    store_in_bulk<<<1, 128>>>(store, wait, values.data(), target.data(), last.data());
    for (unsigned index = 0; index < stored_words; ++index) {
        expected[index] = combine(expected[index], offered[index]);
    }
    CHECK(mismatches(target.read(), expected) == 0);
    CHECK(last.read() == expected[stored_words - 1]);
}

int replaced(int /*held*/, int offered)
{
    return offered;
}

} // namespace

TABLE(.sources = {ptx_isa("Parallel Synchronization and Communication Instructions: "
                          "mbarrier.test_wait/mbarrier.try_wait")},
      .remark =
          "The guide lists the function from 13.1 on. In code for a GPU before 9.0 it traps.");
ROW("async.mbarrier.test-wait-parity",
    check_countdown(ARRIVAL((__mbarrier_arrive(barrier),
                             __mbarrier_test_wait_parity(barrier, parity)))),
    .says = "__mbarrier_test_wait_parity is true for the parity of the phase that has just ended, "
            "and the first phase is even.");
ROW("async.mbarrier.try-wait",
    check_countdown(ARRIVAL(__mbarrier_try_wait(barrier, __mbarrier_arrive(barrier), 200))),
    .says = "__mbarrier_try_wait is true if the token's phase has ended, and else false once its "
            "time is up.");
ROW("async.mbarrier.try-wait-parity",
    check_countdown(ARRIVAL((__mbarrier_arrive(barrier),
                             __mbarrier_try_wait_parity(barrier, parity, 200)))),
    .says = "__mbarrier_try_wait_parity is true if the phase of that parity has ended, and else "
            "false once its time is up.");

TABLE(.sources = {guide("Using TMA to transfer one-dimensional arrays")});
ROW("async.bulk.load", check_staging(STAGE_BY(stage_by_one_thread(copy))),
    .says = "What one thread loads with memcpy_async_tx, the whole block reads once the barrier's "
            "phase has ended.");
ROW("async.bulk.counts-add-up",
    check_staging(STAGE_BY(stage_in_shares(copy)),
                  {.to = 32, .from = 16, .bytes = 16 * staging_threads}),
    .says = "A barrier expects the sum of the bytes that threads announce with barrier_arrive_tx.");
ROW("async.bulk.counted-by-memcpy-async", check_staging(STAGE_BY(stage_without_counting(copy))),
    .says = "For a copy that is aligned to 16 bytes, cuda::memcpy_async itself tells the barrier "
            "how many bytes to expect.");
ROW("async.bulk.store", check_store(BULK_COPY, replaced),
    .says = "cp.async.bulk copies shared to global memory, where its thread reads the bytes after "
            "cp.async.bulk.wait_group.",
    .sources = {ptx_isa("Data Movement and Conversion Instructions: cp.async.bulk")});
ROW("async.bulk.source-is-free-once-read", check_store(BULK_COPY, replaced, Wait::for_reads),
    .says = "After cp.async.bulk.wait_group.read, the source of a bulk store may be overwritten.",
    .sources = {ptx_isa("Data Movement and Conversion Instructions: cp.async.bulk.wait_group")});

CLAIM("async.bulk.bytes-hold-the-phase",
      .says = "After all have arrived, a barrier's phase stays open until the last byte that it "
              "expects has come.",
      .sources = {guide("Using TMA to transfer one-dimensional arrays")},
      .remark = "A phase counts as open if it does not end within 50 µs of the first half's load.")
{
    const DeviceArray<std::uint8_t> source(64);
    const DeviceArray<int> ended(3);
    load_in_two_steps<<<1, 1>>>(source, CONTROL(32, 64), ended);
    CHECK(ended.read() == std::vector{0, 0, 1});
}

TABLE(.sources = {ptx_isa("Data Movement and Conversion Instructions: cp.reduce.async.bulk")});
ROW("async.bulk.reduce-add", check_store(BULK_REDUCE("add.s32"), std::plus{}),
    .says = "cp.reduce.async.bulk.add.s32 adds each word in shared memory to its counterpart in "
            "global memory.");
ROW("async.bulk.reduce-min", check_store(BULK_REDUCE("min.s32"), std::ranges::min),
    .says =
        "cp.reduce.async.bulk.min.s32 leaves the lesser of each pair of words in global memory.");
