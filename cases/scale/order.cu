#include "kit/kit.hpp"

#include <deque>

namespace {

/// In pinned memory, so that the host can take turns too.
struct Baton {
    volatile unsigned turns_taken;
    volatile unsigned out_of_turn;
    unsigned extra_microseconds; ///< for each turn
};

/// It outlasts the launch of the next, which would so start early if nothing held it back.
__global__ void take_turn(Baton* baton, unsigned parity)
{
    const unsigned turn = baton->turns_taken;
    if (turn % 2 != parity) {
        baton->out_of_turn = 1;
    }
    spin_microseconds(8 + baton->extra_microseconds);
    baton->turns_taken = turn + 1;
}

void take_odd_turn(void* pointer)
{
    auto* const baton = static_cast<Baton*>(pointer);
    const unsigned turn = baton->turns_taken;
    baton->out_of_turn = baton->out_of_turn | (turn % 2 == 1 ? 0 : 1);
    baton->turns_taken = turn + 1;
}

/// What one thread's turns need.
struct Relay {
    PinnedArray<Baton> baton{1};
    std::array<KernelCall, 2> kernels{{{take_turn, 1, 1, baton, 0}, {take_turn, 1, 1, baton, 1}}};
    Stream first{cudaStreamNonBlocking};
    std::deque<Stream> others; ///< the last is the second stream
    Stream blocking;
    Event event{cudaEventDisableTiming};
    std::array<Graph, 2> graphs;
    Nodes nodes{add_kernel(graphs[0], kernels[0]), add_kernel(graphs[1], kernels[1])};
    std::array<GraphExec, 2> executables{GraphExec{graphs[0]}, GraphExec{graphs[1]}};
    CUfunction function = OUTPUT_OF(CUfunction, cudaGetFuncBySymbol(&out, kernels[0].function()));
};

/// One turn, which is even or odd. Its own stream is not the next turn's.
struct Turn {
    const Relay* relay;
    bool is_odd;
    const KernelCall* kernel;
    cudaStream_t own;
    cudaStream_t next;
    cudaStream_t first;
    cudaEvent_t event;
};

/// A way to take a turn so that the next one comes after it.
struct Way {
    std::string function;
    std::function<void(const Turn&)> take;
};

void run_turns(const Relay& relay, const Way& way, unsigned turns)
{
    const std::array<cudaStream_t, 2> streams{relay.first, relay.others.back()};
    for (unsigned turn = 0; turn < turns; ++turn) {
        const unsigned own = turn % 2;
        way.take({&relay, own == 1, &relay.kernels.at(own), streams.at(own), streams.at(1 - own),
                  relay.first, relay.event});
    }
}

/// Whether the turns so far came in order. The next start anew.
bool kept_order(const Relay& relay, unsigned turns)
{
    synchronize();
    const unsigned out_of_turn = relay.baton[0].out_of_turn;
    const unsigned turns_taken = relay.baton[0].turns_taken;
    relay.baton[0].out_of_turn = 0;
    relay.baton[0].turns_taken = 0;
    return out_of_turn == 0 && turns_taken == turns;
}

void check_baton(const Relay& relay, unsigned turns)
{
    CHECK(kept_order(relay, turns));
}

/// Two streams can share a hardware queue, which keeps their work in order and so would hide a lost
/// wait. This makes second streams until `control`, which loses waits, is seen to break the order.
void find_second_stream(Relay& relay, const Way& control)
{
    constexpr unsigned turns = 16;
    const auto shows_disorder = [&] {
        int times = 0;
        for (int round = 0; round < 2; ++round) {
            run_turns(relay, control, turns);
            times += kept_order(relay, turns) ? 0 : 1;
        }
        return times == 2;
    };
    for (int tries = 1; !shows_disorder(); ++tries) {
        unsupported_unless(tries < 64, "two streams that run side by side");
        relay.others.emplace_back(cudaStreamNonBlocking);
    }
    evidence("second streams tried", text(relay.others.size()));
}

void check_ways(const std::vector<Way>& ways, unsigned turns,
                const std::optional<Way>& control = {})
{
    constexpr unsigned threads = 8;
    std::deque<Relay> relays(threads);
    for (Relay& relay : relays) {
        relay.others.emplace_back(cudaStreamNonBlocking);
    }
    if (control) {
        // A turn takes three calls here, and a slow host must still stay ahead of the GPU.
        relays[0].baton[0].extra_microseconds = 40;
        find_second_stream(relays[0], *control);
    }
    for (const Way& way : ways) {
        variant(way.function, [&] {
            run_turns(relays[0], way, turns);
            check_baton(relays[0], turns);
        });
    }
    variant("8 threads", [&] {
        // Each thread goes through every way, and starts with another.
        const auto each = static_cast<unsigned>(turns / threads / ways.size() / 2 * 2);
        in_threads(threads, [&](unsigned thread) {
            MUST(cudaSetDevice(0)); // for the driver's calls
            for (std::size_t way = 0; way < ways.size(); ++way) {
                run_turns(relays[thread], ways[(thread + way) % ways.size()], each);
            }
        });
        for (const Relay& relay : relays) {
            check_baton(relay, each * static_cast<unsigned>(ways.size()));
        }
    });
}

/// Takes the turn in its own stream, and then orders the next one after it.
Way ordered_by(std::string function, const std::function<void(const Turn&)>& order)
{
    return {std::move(function), [order](const Turn& t) {
                t.kernel->queue(t.own);
                order(t);
            }};
}

/// Takes the turn, waits, and looks at once whether it is over.
Way awaited_by(std::string function, void (*wait)(const Turn&))
{
    return {std::move(function), [wait](const Turn& t) {
                Baton& baton = t.relay->baton[0];
                const unsigned turn = baton.turns_taken;
                t.kernel->queue(t.own);
                wait(t);
                if (baton.turns_taken != turn + 1) {
                    baton.out_of_turn = 1;
                }
            }};
}

cudaEvent_t recorded(const Turn& t)
{
    const Unbroken set_up;
    MUST(cudaEventRecord(t.event, t.own));
    return t.event;
}

void make_next_wait(const Turn& t)
{
    const Unbroken set_up;
    MUST(cudaStreamWaitEvent(t.next, t.event));
}

/// Both APIs give "not ready" one number.
template <class Query>
void poll(Query query)
{
    while (static_cast<int>(query()) == cudaErrorNotReady) {
    }
}

/// Kernels take the even turns, and the host takes the odd ones in the same stream.
Way calling_back(std::string function, void (*queue)(cudaStream_t, void*))
{
    return {std::move(function), [queue](const Turn& t) {
                if (t.is_odd) {
                    queue(t.first, t.relay->baton.data());
                } else {
                    t.kernel->queue(t.first);
                }
            }};
}

} // namespace

CLAIM(
    "scale.order.launches",
    .says =
        "Two thousand launches into one stream all run, in order, also from eight threads at once.",
    .sources = {guide("Streams")},
    .about = {"cudaLaunchKernel", "cudaLaunchKernelExC", "cudaGraphLaunch", "cuLaunchKernel",
              "cuLaunchKernelEx", "cuGraphLaunch"})
{
    const auto graph_of = [](const Turn& t) {
        return t.relay->executables.at(t.is_odd ? 1 : 0).get();
    };
    check_ways(
        {
            {"cudaLaunchKernel",
             [](const Turn& t) {
                 MUST(cudaLaunchKernel(t.kernel->function(), 1, 1, t.kernel->arguments(), 0,
                                       t.first));
             }},
            {"cudaLaunchKernelExC",
             [](const Turn& t) {
                 const cudaLaunchConfig_t launch{1, 1, 0, t.first, nullptr, 0};
                 MUST(cudaLaunchKernelExC(&launch, t.kernel->function(), t.kernel->arguments()));
             }},
            {"cudaGraphLaunch",
             [&](const Turn& t) { MUST(cudaGraphLaunch(graph_of(t), t.first)); }},
            {"cuLaunchKernel",
             [](const Turn& t) {
                 MUST(cuLaunchKernel(t.relay->function, 1, 1, 1, 1, 1, 1, 0, t.first,
                                     t.kernel->arguments(), nullptr));
             }},
            {"cuLaunchKernelEx",
             [](const Turn& t) {
                 const CUlaunchConfig launch{1, 1, 1, 1, 1, 1, 0, t.first, nullptr, 0};
                 MUST(cuLaunchKernelEx(&launch, t.relay->function, t.kernel->arguments(), nullptr));
             }},
            {"cuGraphLaunch", [&](const Turn& t) { MUST(cuGraphLaunch(graph_of(t), t.first)); }},
        },
        2048);
}

CLAIM("scale.order.events",
      .says = "A stream waits for an event each of three thousand times, and also in eight threads "
              "at once.",
      .sources = {reference("cudaStreamWaitEvent"), reference("cudaEventRecord"),
                  reference("cuStreamWaitEvent"), reference("cuEventRecord")},
      .about = {"cudaEventRecordWithFlags"})
{
    const Way losing_one_in_four = ordered_by("", [taken = 0U](const Turn& t) mutable {
        recorded(t);
        if (++taken % 4 != 2) {
            make_next_wait(t);
        }
    });
    check_ways(
        {
            ordered_by("cudaEventRecord, cudaStreamWaitEvent",
                       [](const Turn& t) {
                           MUST(cudaEventRecord(t.event, t.own));
                           MUST(cudaStreamWaitEvent(t.next, t.event));
                       }),
            ordered_by("cudaEventRecordWithFlags",
                       [](const Turn& t) {
                           MUST(cudaEventRecordWithFlags(t.event, t.own));
                           make_next_wait(t);
                       }),
            ordered_by("cuEventRecord, cuStreamWaitEvent",
                       [](const Turn& t) {
                           MUST(cuEventRecord(t.event, t.own));
                           MUST(cuStreamWaitEvent(t.next, t.event, 0));
                       }),
        },
        1024, losing_one_in_four);
}

CLAIM("scale.order.default-stream",
      .says = "The legacy default stream and a blocking stream wait for each other each of a "
              "thousand times, and also in eight threads at once.",
      .sources = {reference_section("Stream synchronization behavior")})
{
    const bool is_blocking = CONTROL(true, false);
    check_ways({{"taking turns",
                 [&](const Turn& t) {
                     cudaStream_t other = is_blocking ? t.relay->blocking.get() : t.own;
                     t.kernel->queue(t.is_odd ? other : cudaStreamLegacy);
                 }}},
               1024);
}

CLAIM("scale.order.host-waits",
      .says = "A synchronize, or a query that succeeds, means that the work is done each of five "
              "thousand times, and also in eight threads at once.",
      .sources = {reference("cudaStreamSynchronize"), reference("cudaEventSynchronize"),
                  reference("cudaDeviceSynchronize"), reference("cudaStreamQuery"),
                  reference("cudaEventQuery")},
      .about = {"cuStreamSynchronize", "cuEventSynchronize", "cuCtxSynchronize", "cuStreamQuery",
                "cuEventQuery"})
{
    check_ways(
        {
            awaited_by("cudaStreamSynchronize",
                       [](const Turn& t) { MUST(cudaStreamSynchronize(t.own)); }),
            awaited_by("cuStreamSynchronize",
                       [](const Turn& t) { MUST(cuStreamSynchronize(t.own)); }),
            awaited_by("cudaDeviceSynchronize", [](const Turn&) { MUST(cudaDeviceSynchronize()); }),
            awaited_by("cuCtxSynchronize", [](const Turn&) { MUST(cuCtxSynchronize()); }),
            awaited_by("cudaStreamQuery",
                       [](const Turn& t) { poll([&] { return cudaStreamQuery(t.own); }); }),
            awaited_by("cuStreamQuery",
                       [](const Turn& t) { poll([&] { return cuStreamQuery(t.own); }); }),
            awaited_by("cudaEventSynchronize",
                       [](const Turn& t) { MUST(cudaEventSynchronize(recorded(t))); }),
            awaited_by("cuEventSynchronize",
                       [](const Turn& t) { MUST(cuEventSynchronize(recorded(t))); }),
            awaited_by("cudaEventQuery",
                       [](const Turn& t) {
                           poll([event = recorded(t)] { return cudaEventQuery(event); });
                       }),
            awaited_by(
                "cuEventQuery",
                [](const Turn& t) { poll([event = recorded(t)] { return cuEventQuery(event); }); }),
        },
        512);
}

CLAIM("scale.order.callbacks",
      .says =
          "A host function runs between the work before and after it each of thousands of times, "
          "also from eight threads at once.",
      .sources = {reference("cudaLaunchHostFunc"), reference("cudaStreamAddCallback"),
                  reference("cuLaunchHostFunc"), reference("cuStreamAddCallback")})
{
    static constexpr auto callback = [](auto, auto, void* baton) { take_odd_turn(baton); };
    check_ways(
        {
            calling_back("cudaLaunchHostFunc",
                         [](cudaStream_t stream, void* baton) {
                             MUST(cudaLaunchHostFunc(stream, take_odd_turn, baton));
                         }),
            calling_back("cudaStreamAddCallback",
                         [](cudaStream_t stream, void* baton) {
                             MUST(cudaStreamAddCallback(stream, callback, baton, 0));
                         }),
            calling_back("cuLaunchHostFunc",
                         [](cudaStream_t stream, void* baton) {
                             MUST(cuLaunchHostFunc(stream, take_odd_turn, baton));
                         }),
            calling_back("cuStreamAddCallback",
                         [](cudaStream_t stream, void* baton) {
                             MUST(cuStreamAddCallback(stream, callback, baton, 0));
                         }),
        },
        1024);
}

CLAIM("scale.order.graph-edges",
      .says = "A graph of thousands of nodes keeps every edge, through forks and joins, also when "
              "eight threads each build and launch one.",
      .sources = {guide("Graph Structure")})
{
    const bool has_edges = CONTROL(true, false);
    const auto run_chain = [&](const Relay& relay, unsigned turns) {
        const Graph graph;
        Nodes last;
        for (unsigned turn = 0; turn < turns; ++turn) {
            last = {add_kernel(graph, relay.kernels.at(turn % 2), has_edges ? last : Nodes{})};
            if (turn % 4 == 0) {
                last = {add_empty(graph, last), add_empty(graph, last)};
            }
        }
        run_graph(graph);
    };
    const std::deque<Relay> relays(8);
    variant("one thread", [&] {
        run_chain(relays[0], 2048);
        check_baton(relays[0], 2048);
    });
    variant("8 threads", [&] {
        in_threads(8, [&](unsigned thread) { run_chain(relays[thread], 128); });
        for (const Relay& relay : relays) {
            check_baton(relay, 128);
        }
    });
}

CLAIM("scale.order.capture",
      .says = "A capture of four thousand launches gives a graph that runs them all, in order.",
      .sources = {reference("cudaStreamEndCapture"),
                  guide("Creating a Graph Using Stream Capture")},
      .about = {"cudaLaunchKernel"})
{
    const Relay relay;
    const Capture capture{relay.blocking};
    for (unsigned turn = 0; turn < 4096; ++turn) {
        take_turn<<<1, 1, 0, relay.blocking>>>(relay.baton, turn % 2);
    }
    OwnedGraph graph;
    MUST(cudaStreamEndCapture(relay.blocking, graph.put()));
    run_graph(graph);
    check_baton(relay, 4096);
}
