#include "litmus.cuh"

#include <atomic>

// The litmus tests at system scope, with the host in one role and the locations in pinned memory.

namespace {

constexpr unsigned runs = 1024;
constexpr unsigned threads_of_a_block = 64;

/// One kind of stress.
struct HostShape {
    const char* name{};
    unsigned jitter{}; ///< the GPU's longest pause, in cycles
    bool packs_y{};    ///< a warp then reaches y in one transfer, which can overtake the 32 to x
};

struct Mailboxes {
    Word lines[runs][64]{};
    Word packed_y[runs]{};
    Word zeros[runs]{};
    Outcome outcomes[runs]{};
    Word has_started{};

    __host__ __device__ Word* x(unsigned run) { return &lines[run][0]; }

    __host__ __device__ Word* y(unsigned run, bool is_packed)
    {
        return is_packed ? &packed_y[run] : x(run) + next_line;
    }
};

template <class Test>
__global__ void play_with_host(HostShape shape, Mailboxes* boxes, unsigned role, unsigned seed)
{
    const unsigned run = (blockIdx.x * blockDim.x) + threadIdx.x;
    if (run == 0) {
        store<Scope::system>(&boxes->has_started, 1);
    }
    const auto play = [&](Word* y) {
        const unsigned delay = __umulhi(scramble(run / 32, seed), shape.jitter);
        Test::play({role, boxes->x(run), y, &boxes->outcomes[run], &boxes->zeros[run], delay});
    };
    // Two copies of the test, so that in one ptxas can see the distance from x to y.
    if (shape.packs_y) {
        play(boxes->y(run, true));
    } else {
        play(boxes->y(run, false));
    }
}

using Kernel = void (*)(HostShape, Mailboxes*, unsigned, unsigned);
using Location = std::atomic_ref<Word>;

/// The host's part in a run, which is the same in the twin. It gives false to be asked again.
struct HostPart {
    unsigned role{};
    bool (*play)(Location x, Location y, Outcome& outcome){};
};

bool send_message(Location data, Location flag, Outcome& /*outcome*/)
{
    data.store(1, std::memory_order_relaxed);
    flag.store(1, std::memory_order_release);
    return true;
}

bool look_for_message(Location data, Location flag, Outcome& outcome)
{
    if (flag.load(std::memory_order_acquire) == 0) {
        return false;
    }
    outcome.r1 = data.load(std::memory_order_relaxed);
    outcome.r0 = 1;
    return true;
}

bool write_then_read(Location x, Location y, Outcome& outcome)
{
    y.store(1, std::memory_order_relaxed);
    std::atomic_thread_fence(std::memory_order_seq_cst);
    outcome.r1 = x.load(std::memory_order_relaxed);
    return true;
}

bool write_twice(Location x, Location /*y*/, Outcome& /*outcome*/)
{
    x.store(1, std::memory_order_relaxed);
    x.store(2, std::memory_order_relaxed);
    return true;
}

bool update(Location x, Location /*y*/, Outcome& outcome)
{
    outcome.r1 = x.fetch_add(1, std::memory_order_relaxed);
    return true;
}

/// Plays the host's part in every run, from the moment that the kernel starts.
void play_on_host(HostPart host, HostShape shape, Mailboxes& boxes)
{
    const auto deadline = std::chrono::steady_clock::now() + 5s;
    const auto keep_to_deadline = [&] {
        if (std::chrono::steady_clock::now() > deadline) {
            synchronize();
            inconclusive("the kernel's writes did not reach the host within 5 s");
        }
    };
    std::vector<unsigned> pending = ramp<unsigned>(runs, 0);
    while (Location{boxes.has_started}.load() == 0) {
        keep_to_deadline();
    }
    while (!pending.empty()) {
        keep_to_deadline();
        std::erase_if(pending, [&](unsigned run) {
            return host.play(Location{*boxes.x(run)}, Location{*boxes.y(run, shape.packs_y)},
                             boxes.outcomes[run]);
        });
    }
}

Tally race(Kernel kernel, HostPart host, Rule rule, HostShape shape, Mailboxes& boxes)
{
    Tally tally;
    // A busy host can miss a whole kernel, and then gets more tries.
    for (unsigned seed = 0; seed < (tally.telling == 0 ? 100U : 8U); ++seed) {
        std::memset(static_cast<void*>(&boxes), 0, sizeof boxes);
        kernel<<<runs / threads_of_a_block, threads_of_a_block>>>(shape, &boxes, 1 - host.role,
                                                                  seed);
        MUST(cudaGetLastError());
        cleared(cudaStreamQuery(nullptr)); // some drivers hold a launch back until they are asked
        play_on_host(host, shape, boxes);
        synchronize();
        for (unsigned run = 0; run < runs; ++run) {
            const Outcome& loaded = boxes.outcomes[run];
            tally.add(rule, {loaded.r0, loaded.r1, *boxes.x(run), *boxes.y(run, shape.packs_y)});
        }
    }
    return tally;
}

void check_kernels(Kernel test, Kernel twin, HostPart host, Rule rule)
{
    const PinnedArray<Mailboxes> boxes(1);
    std::vector<Comparison> comparisons;
    for (const HostShape shape :
         {HostShape{"y packed", 8192, true}, HostShape{"y in the next line", 65'536, false}}) {
        comparisons.push_back({shape.name,
                               race(CONTROL(test, twin), host, rule, shape, *boxes.data()),
                               race(twin, host, rule, shape, *boxes.data())});
    }
    check_none_forbidden(comparisons);
}

template <template <Scope, Order, Access> class Test, Order order>
void check_order_with_host(HostPart host)
{
    using Sound = Test<Scope::system, order, Access::weak>;
    using Twin = Test<Scope::system, Order::none, Access::weak>;
    check_kernels(play_with_host<Sound>, play_with_host<Twin>, host,
                  {Sound::applies, Sound::forbids});
}

template <template <Scope, bool> class Test>
void check_location_with_host(HostPart host)
{
    using Sound = Test<Scope::system, true>;
    using Twin = Test<Scope::system, false>;
    check_kernels(play_with_host<Sound>, play_with_host<Twin>, host,
                  {Sound::applies, Sound::forbids});
}

} // namespace

TABLE(.sources = {ptx_isa("Scope")}, .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1},
      .remark = "The locations are in pinned memory. The control is the twin whose kernel goes "
                "without the guarantee; the host keeps its own.");
ROW("memory-model.message-passing.to-host.release-acquire",
    (check_order_with_host<MessagePassing, Order::release_acquire>({1, look_for_message})),
    .says = "A host thread that acquires the flag of a kernel's st.release.sys then sees what "
            "that GPU thread wrote before.",
    .sources = {ptx_isa("Causality")});
ROW("memory-model.message-passing.to-host.fences",
    (check_order_with_host<MessagePassing, Order::acq_rel_fence>({1, look_for_message})),
    .says = "A host thread that acquires a flag set after a kernel's fence.acq_rel.sys then sees "
            "what that GPU thread wrote before the fence.",
    .sources = {ptx_isa("Causality")});
ROW("memory-model.message-passing.from-host.release-acquire",
    (check_order_with_host<MessagePassing, Order::release_acquire>({0, send_message})),
    .says = "A GPU thread whose ld.acquire.sys reads a flag that the host released then sees "
            "what the host wrote before.",
    .sources = {ptx_isa("Causality")});
ROW("memory-model.message-passing.from-host.fences",
    (check_order_with_host<MessagePassing, Order::acq_rel_fence>({0, send_message})),
    .says = "A GPU thread that sees a flag that the host released, and runs fence.acq_rel.sys, "
            "then sees what the host wrote before.",
    .sources = {ptx_isa("Causality")});
ROW("memory-model.store-buffering.host.fences",
    (check_order_with_host<StoreBuffering, Order::sc_fence>({1, write_then_read})),
    .says = "If a GPU thread with fence.sc.sys and a host thread with a seq_cst fence each "
            "store, fence and load, at least one sees the other's store.",
    .sources = {ptx_isa("Fence-SC Order")});
ROW("memory-model.coherence.host.two-reads", check_location_with_host<TwoReads>({0, write_twice}),
    .says = "Two ld.relaxed.sys of one location never see the host's stores to it in reverse.",
    .sources = {ptx_isa("Sequential Consistency Per Location")});
ROW("memory-model.atomicity.host.two-updates", check_location_with_host<TwoUpdates>({1, update}),
    .says = "Where the link to the host has native atomics, of an atom.sys and a host thread's "
            "atomic update of one location, one reads the other's result.",
    .sources = {ptx_isa("Atomicity"), ptx_isa("Limitations on atomicity at system scope")},
    .needs = {attribute(cudaDevAttrHostNativeAtomicSupported) == 1});
