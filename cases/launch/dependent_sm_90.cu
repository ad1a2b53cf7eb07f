#include "launching.hpp"

// Overlap is allowed and never promised, so no claim expects it, and no kernel waits for it.

namespace {

constexpr unsigned primary_blocks = 4;
constexpr unsigned primary_threads = 64;
constexpr unsigned words = primary_blocks * primary_threads;

/// Long enough for the host to queue the secondary, and for that to start if it may.
constexpr unsigned chance_microseconds = 300;

/// Blocks below `eager_blocks` trigger at once. The last notes if the secondary starts meanwhile.
__global__ void watch_for_secondary(unsigned eager_blocks, int* started, int* overlapped)
{
    if (blockIdx.x < eager_blocks) {
        cudaTriggerProgrammaticLaunchCompletion();
    }
    if (blockIdx.x + 1 == gridDim.x) {
        const auto has_started = [&] { return atomicAdd(started, 0) != 0; };
        *overlapped = spin_until(has_started, chance_microseconds) ? 1 : 0;
    }
}

__global__ void announce_start(int* started)
{
    atomicExch(started, 1);
    cudaGridDependencySynchronize();
}

__global__ void trigger_then_write(int first, int* written)
{
    cudaTriggerProgrammaticLaunchCompletion();
    spin_microseconds(chance_microseconds);
    const unsigned index = (blockIdx.x * blockDim.x) + threadIdx.x;
    written[index] = first + index;
}

__global__ void wait_then_copy(const int* written, int* seen)
{
    cudaGridDependencySynchronize();
    seen[threadIdx.x] = written[threadIdx.x];
}

/// Lets the next kernel start, waits for the last, and then takes its time to append a digit.
__global__ void append_in_turn(int digit, int* number)
{
    cudaTriggerProgrammaticLaunchCompletion();
    cudaGridDependencySynchronize();
    const int before = *number;
    spin_microseconds(20);
    *number = (10 * before) + digit;
}

cudaLaunchAttribute overlap_allowed(int is_allowed = 1)
{
    return launch_attribute(cudaLaunchAttributeProgrammaticStreamSerialization,
                            {.programmaticStreamSerializationAllowed = is_allowed});
}

cudaLaunchAttribute programmatic_event(cudaEvent_t event, int at_block_start)
{
    return launch_attribute(cudaLaunchAttributeProgrammaticEvent,
                            {.programmaticEvent = {event, 0, at_block_start}});
}

/// Whether the secondary started while the primary ran. The first try also loads the kernels.
bool overlaps(unsigned eager_blocks, int is_allowed)
{
    constexpr unsigned tries = 3;
    const DeviceArray<int> started(tries);
    const DeviceArray<int> overlapped(tries);
    const Stream stream;
    synchronize();
    for (unsigned turn = 0; turn < tries; ++turn) {
        watch_for_secondary<<<primary_blocks, 1, 0, stream>>>(eager_blocks, &started[turn],
                                                              &overlapped[turn]);
        MUST(launch_extended({announce_start, 1, 1, &started[turn]}, {.stream = stream},
                             {overlap_allowed(is_allowed)}));
    }
    return overlapped.read() != std::vector(tries, 0);
}

/// A primary that writes long after its trigger, and a secondary that copies what it wrote.
struct Handover {
    DeviceArray<int> written = DeviceArray<int>(words);
    DeviceArray<int> seen = DeviceArray<int>(words);
    KernelCall primary{trigger_then_write, primary_blocks, primary_threads, CONTROL(1, 2), written};
    KernelCall secondary{wait_then_copy, 1, words, written, seen};

    Handover()
    {
        attributes_of_kernel(secondary); // loading it later would wait for the primary
        synchronize();
    }

    void launch_primary(cudaStream_t stream,
                        const std::vector<cudaLaunchAttribute>& attributes = {}) const
    {
        MUST(launch_extended(primary,
                             {.grid = primary_blocks, .block = primary_threads, .stream = stream},
                             attributes));
    }

    void launch_secondary(cudaStream_t stream,
                          const std::vector<cudaLaunchAttribute>& attributes = {}) const
    {
        MUST(launch_extended(secondary, {.block = words, .stream = stream}, attributes));
    }

    /// The secondary is in a stream of its own, which waits for the primary's programmatic event.
    void launch_across(cudaStream_t first, cudaStream_t second, cudaEvent_t event,
                       int at_block_start) const
    {
        launch_primary(first, {programmatic_event(event, at_block_start)});
        MUST(cudaStreamWaitEvent(second, event));
        launch_secondary(second);
    }

    void check() const { CHECK(mismatches(seen.read(), ramp(words)) == 0); }
};

void check_across_streams(int at_block_start)
{
    const Handover handover;
    const Stream first;
    const Stream second;
    const Event event{cudaEventDisableTiming};
    handover.launch_across(first, second, event, at_block_start);
    handover.check();
}

void check_along_edge(unsigned char port)
{
    const Handover handover;
    const Graph graph;
    auto* const from = add_kernel(graph, handover.primary);
    auto* const to = add_kernel(graph, handover.secondary);
    const cudaGraphEdgeData edge{port, 0, cudaGraphDependencyTypeProgrammatic, {}};
    MUST(cudaGraphAddDependencies(graph, &from, &to, &edge, 1));
    run_graph(graph);
    handover.check();
}

void check_sole_edge(cudaGraph_t graph, int port)
{
    REQUIRE(edge_count(graph) == 1);
    cudaGraphNode_t from = nullptr;
    cudaGraphNode_t to = nullptr;
    cudaGraphEdgeData edge{};
    std::size_t count = 1;
    MUST(cudaGraphGetEdges(graph, &from, &to, &edge, &count));
    CHECK(int{edge.type} == int{cudaGraphDependencyTypeProgrammatic});
    CHECK(int{edge.from_port} == port);
}

void check_captured_event(int at_block_start, int port)
{
    const Handover handover;
    const Stream first;
    const Stream second;
    const Event event{cudaEventDisableTiming};
    const Event joined{cudaEventDisableTiming};
    const Capture capture{first};
    handover.launch_across(first, second, event, CONTROL(at_block_start, 1 - at_block_start));
    MUST(cudaEventRecord(joined, second));
    MUST(cudaStreamWaitEvent(first, joined));
    check_sole_edge(capture.end(), port);
}

} // namespace

CLAIM("launch.dependent.waits-for-every-block",
      .says = "A secondary kernel does not start while a block of the primary has neither "
              "triggered it nor ended.",
      .sources = {guide("Programmatic Dependent Launch and Synchronization")},
      .remark = "The block that has not triggered watches for 300 µs.")
{
    CHECK(!overlaps(CONTROL(primary_blocks - 1, primary_blocks), 1));
}

CLAIM("launch.dependent.needs-the-attribute",
      .says = "A kernel that is not launched with programmatic serialization waits for the end of "
              "the previous one, even if that triggers.",
      .sources = {guide("Programmatic Dependent Launch and Synchronization")},
      .remark = "The previous kernel watches for 300 µs after its trigger.")
{
    CHECK(!overlaps(primary_blocks, CONTROL(0, 1)));
}

CLAIM("launch.dependent.chain",
      .says = "In a chain of kernels that all trigger at their start, "
              "cudaGridDependencySynchronize still makes each wait for the end of the one before.",
      .sources = {guide("Programmatic Dependent Launch and Synchronization")})
{
    const DeviceValue<int> number;
    const Stream stream;
    synchronize();
    for (int digit = 1; digit <= 8; ++digit) {
        MUST(launch_extended({append_in_turn, 1, 1, CONTROL(digit, 9 - digit), number},
                             {.stream = stream}, {overlap_allowed()}));
    }
    CHECK(number.read() == 12'345'678);
}

CLAIM("launch.dependent.across-streams",
      .says = "A kernel whose stream waits for another's programmatic event sees all that one's "
              "writes after cudaGridDependencySynchronize.",
      .sources = {reference_type("cudaLaunchAttributeProgrammaticEvent")})
{
    variant("triggered by the kernel", [] { check_across_streams(0); });
    variant("triggered as blocks start", [] { check_across_streams(1); });
}

CLAIM("launch.dependent.along-an-edge",
      .says = "A kernel at the end of a programmatic edge sees all the writes of the one at its "
              "start after cudaGridDependencySynchronize.",
      .sources = {guide("Use in CUDA Graphs")})
{
    variant("the programmatic port", [] { check_along_edge(cudaGraphKernelNodePortProgrammatic); });
    variant("the launch completion port",
            [] { check_along_edge(cudaGraphKernelNodePortLaunchCompletion); });
}

CLAIM("launch.dependent.serialization-is-captured",
      .says = "Capture turns programmatic serialization into a programmatic edge from the "
              "programmatic port.",
      .sources = {guide("Use in CUDA Graphs")})
{
    const Handover handover;
    const Stream stream;
    const Capture capture{stream};
    handover.launch_primary(stream);
    handover.launch_secondary(stream, {overlap_allowed(CONTROL(1, 0))});
    check_sole_edge(capture.end(), cudaGraphKernelNodePortProgrammatic);
}

CLAIM("launch.dependent.event-is-captured",
      .says = "Capture turns the wait for a programmatic event into a programmatic edge, whose "
              "port tells when the event is triggered.",
      .sources = {guide("Use in CUDA Graphs")})
{
    variant("triggered by the kernel",
            [] { check_captured_event(0, cudaGraphKernelNodePortProgrammatic); });
    variant("triggered as blocks start",
            [] { check_captured_event(1, cudaGraphKernelNodePortLaunchCompletion); });
}
