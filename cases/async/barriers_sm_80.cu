#include "countdown.cuh"

// Older GPUs have these barriers in software. Only code for 8.0 uses the instructions.

namespace {

/// Three of five drop out, each in another phase.
constexpr Countdown dwindling{.expected = 5, .arrivals = 21, .drop_every = 7};

__device__ bool ends_phase(BlockBarrier* barrier, bool parity, bool drops)
{
    const cuda::std::chrono::nanoseconds briefly{200};
    if (drops) {
        barrier->arrive_and_drop(); // which gives no token
        return barrier->try_wait_parity_for(parity, briefly);
    }
    return barrier->try_wait_for(barrier->arrive(), briefly);
}

constexpr unsigned warps = 4;
constexpr unsigned threads = 32 * warps;

/// Makes another warp late in each round.
__device__ void dawdle(unsigned round)
{
    spin_microseconds(threadIdx.x / 32 == round ? 3 : 0);
}

/// In each round a thread stores its total, and then adds twice that of the thread opposite
/// it. Only the first `members` threads take part.
template <class Meet>
__device__ void trade_totals(Meet meet, unsigned members, int* values)
{
    __shared__ int cells[threads];
    int total = values[threadIdx.x];
    for (unsigned round = 0; round < warps && threadIdx.x < members; ++round) {
        dawdle(round);
        cells[threadIdx.x] = total;
        meet();
        dawdle(round);
        total += 2 * cells[members - 1 - threadIdx.x];
        meet();
    }
    values[threadIdx.x] = total;
}

__global__ void trade_by_token(unsigned members, int* values)
{
    auto& barrier = barrier_for(members);
    trade_totals([&] { barrier.wait(barrier.arrive()); }, members, values);
}

__global__ void trade_in_one_call(unsigned members, int* values)
{
    auto& barrier = barrier_for(members);
    trade_totals([&] { barrier.arrive_and_wait(); }, members, values);
}

__global__ void trade_by_primitives(unsigned members, int* values)
{
    auto& barrier = barrier_for<__mbarrier_t>(members);
    bool is_in_step = true; // a thread that has once given up must not arrive again
    const auto meet = [&] {
        if (is_in_step) {
            const __mbarrier_token_t token = __mbarrier_arrive(&barrier);
            is_in_step = spin_until([&] { return __mbarrier_test_wait(&barrier, token); });
        }
    };
    trade_totals(meet, members, values);
}

void check_trade(void (*kernel)(unsigned, int*), unsigned members = threads)
{
    const DeviceArray<int> values{ramp(threads, CONTROL(1, 2))};
    KernelCall{kernel, 1, threads, members, values}.queue();
    std::vector<int> totals = ramp(threads);
    for (unsigned round = 0; round < warps; ++round) {
        const std::vector<int> cells = totals;
        for (unsigned thread = 0; thread < members; ++thread) {
            totals[thread] += 2 * cells[members - 1 - thread];
        }
    }
    CHECK(mismatches(values.read(), totals) == 0);
}

/// In round n, every thread that remains adds `amount` to that round's sum. Warp n then leaves,
/// and the others read the sum.
__global__ void leave_in_turn(int amount, int* sums, int* seen)
{
    auto& barrier = barrier_for(threads);
    for (unsigned round = 0; round < warps; ++round) {
        dawdle(round);
        atomicAdd(&sums[round], amount);
        if (threadIdx.x / 32 == round) {
            barrier.arrive_and_drop();
            return;
        }
        barrier.arrive_and_wait();
        seen[(round * threads) + threadIdx.x] = sums[round];
    }
}

struct Ledger {
    int offers[threads];
    int sum;
    int completions;
};

struct SumOffers {
    Ledger* ledger;

    __device__ void operator()() const noexcept
    {
        spin_microseconds(3); // a waiter that is let go too soon reads the old sum
        int sum = 0;
        for (const int offer : ledger->offers) {
            sum += offer;
        }
        ledger->sum = sum;
        atomicAdd(&ledger->completions, 1);
    }
};

/// In round n, counted from 1, each thread offers n times its number, and reads the sum.
__global__ void sum_on_completion(unsigned rounds, Ledger* ledger, int* seen)
{
    using Barrier = cuda::barrier<cuda::thread_scope_block, SumOffers>;
    auto& barrier = shared_by_block<Barrier>(threads, SumOffers{ledger});
    for (unsigned round = 0; round < rounds; ++round) {
        dawdle(round);
        ledger->offers[threadIdx.x] = (round + 1) * threadIdx.x;
        barrier.arrive_and_wait();
        seen[(round * threads) + threadIdx.x] = ledger->sum;
    }
}

struct Completions {
    DeviceValue<Ledger> ledger;
    DeviceArray<int> seen = DeviceArray<int>(warps * threads);

    Completions() { sum_on_completion<<<1, threads>>>(CONTROL(warps, warps - 1), ledger, seen); }
};

} // namespace

TABLE(.sources = {guide("A Barrier's Phase: Arrival, Countdown, Completion, and Reset")});
ROW("async.barrier.phases",
    check_countdown<BlockBarrier>(ARRIVAL(ends_phase(barrier, parity, drops))),
    .says = "A cuda::barrier ends a phase with exactly the expected arrival, and then expects as "
            "many again.",
    .quick = true);
ROW("async.barrier.arrive-and-drop",
    check_countdown<BlockBarrier>(ARRIVAL(ends_phase(barrier, parity, drops)), dwindling),
    .says = "A barrier's arrive_and_drop counts as an arrival, and makes later phases expect one "
            "fewer.",
    .sources = {guide("Early Exit (Dropping out of Participation)")});

TABLE(.sources = {guide("Temporal Splitting and Five Stages of Synchronization")});
ROW("async.barrier.wait", check_trade(trade_by_token),
    .says = "What a thread stores before it arrives at a cuda::barrier, the others read after they "
            "wait with their tokens.");
ROW("async.barrier.some-threads", check_trade(trade_in_one_call, 75),
    .says = "Some of a block's threads, even part of a warp, can synchronize by a barrier's "
            "arrive_and_wait without the others.",
    .sources = {guide("Bootstrap Initialization, Expected Arrival Count, and Participation")});

CLAIM(
    "async.barrier.early-exit",
    .says =
        "Threads that have dropped out of a cuda::barrier may exit, and the others go on using it.",
    .sources = {guide("Early Exit (Dropping out of Participation)")})
{
    const DeviceArray<int> sums(warps);
    const DeviceArray<int> seen(warps * threads);
    leave_in_turn<<<1, threads>>>(CONTROL(1, 2), sums, seen);
    std::vector<int> expected;
    for (unsigned round = 0; round < warps; ++round) {
        for (unsigned warp = 0; warp < warps; ++warp) {
            expected.insert(expected.end(), 32, warp > round ? 32 * (warps - round) : 0);
        }
    }
    CHECK(mismatches(seen.read(), expected) == 0);
}

CLAIM("async.barrier.completion-runs-once",
      .says = "A barrier's completion function runs once in each phase.",
      .sources = {guide("Completion Function")})
{
    const Completions run;
    CHECK(run.ledger.read().completions == int{warps});
}

CLAIM("async.barrier.completion-orders-memory",
      .says = "A barrier's completion function reads what all stored before they arrived, and all "
              "read what it stores once they have waited.",
      .sources = {guide("Completion Function")})
{
    const Completions run;
    std::vector<int> expected;
    for (unsigned round = 1; round <= warps; ++round) {
        expected.insert(expected.end(), threads, round * threads * (threads - 1) / 2);
    }
    CHECK(mismatches(run.seen.read(), expected) == 0);
}

TABLE(.sources = {guide("Memory Barrier Primitives API")});
ROW("async.mbarrier.test-wait",
    check_countdown(ARRIVAL(__mbarrier_test_wait(barrier, __mbarrier_arrive(barrier)))),
    .says = "__mbarrier_test_wait is true for a token only once the arrivals that __mbarrier_init "
            "named have ended its phase.");
ROW("async.mbarrier.arrive-and-drop",
    check_countdown(ARRIVAL(__mbarrier_test_wait(barrier, drops
                                                              ? __mbarrier_arrive_and_drop(barrier)
                                                              : __mbarrier_arrive(barrier))),
                    dwindling),
    .says = "__mbarrier_arrive_and_drop counts as an arrival, and makes later phases expect one "
            "fewer.");
ROW("async.mbarrier.maximum-count",
    check_countdown(ARRIVAL(__mbarrier_test_wait(barrier, __mbarrier_arrive(barrier))),
                    {.expected = __mbarrier_maximum_count(),
                     .arrivals = __mbarrier_maximum_count()}),
    .says = "A barrier can expect as many arrivals as __mbarrier_maximum_count gives.");
ROW("async.mbarrier.orders-memory", check_trade(trade_by_primitives),
    .says = "What a thread stores before __mbarrier_arrive, the others read once "
            "__mbarrier_test_wait is true.",
    .sources = {ptx_isa("Parallel Synchronization and Communication Instructions: "
                        "mbarrier.test_wait/mbarrier.try_wait")});
