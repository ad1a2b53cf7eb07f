#include "parents.hpp"

namespace {

using Numbers = std::vector<int>;
using Steps = std::vector<ParentStep>;
using Errors = std::vector<cudaError_t>;

/// Microseconds in which a grid that does not wait for this one would overtake it.
constexpr unsigned slow = 3000;

/// The parent has two warps, so that its first and last threads do not move in step.
constexpr unsigned parent_threads = 64;

Numbers numbers_in(const GridLog& log)
{
    return {std::begin(log.numbers), std::begin(log.numbers) + std::clamp(log.count, 0, 8)};
}

/// A parent that takes the steps in turn.
class Parent {
public:
    explicit Parent(const Steps& steps) : steps_{steps} {}

    void launch(const ParentKernels& kernels, GridLog* log) const
    {
        kernels.launch("take_steps", parent_threads, steps_.data(), static_cast<int>(steps_.size()),
                       log);
    }

    [[nodiscard]] Errors results() const
    {
        Errors errors;
        std::ranges::transform(steps_.read(), std::back_inserter(errors), &ParentStep::result);
        return errors;
    }

    void check_that_all_succeeded() const
    {
        CHECK(results() == Errors(steps_.size(), cudaSuccess));
    }

private:
    DeviceArray<ParentStep> steps_;
};

/// The numbers must be noted in the order 1, 2, 3, …
void check_order(const ParentKernels& kernels, const Steps& steps)
{
    const Parent parent{steps};
    const DeviceValue<GridLog> log;
    parent.launch(kernels, log);
    parent.check_that_all_succeeded();
    CHECK(numbers_in(log.read()) == ramp(std::ranges::max(steps, {}, &ParentStep::number).number));
}

void for_each_stream(std::initializer_list<Into> streams, const std::function<void(Into)>& body)
{
    constexpr std::array names{"implicit", "per thread", "fire and forget", "tail", "named"};
    for (const Into stream : streams) {
        variant(names.at(static_cast<std::size_t>(stream)), [&] { body(stream); });
    }
}

/// Three grids hand the job on before a fourth does it, slowly.
ParentStep lineage(Into stream, int number)
{
    return {.stream = stream,
            .number = number,
            .microseconds = slow,
            .generations = 3,
            .onward = stream == Into::named ? Into::implicit : stream};
}

void check_host_waits(const ParentKernels& kernels)
{
    const Stream idle{cudaStreamNonBlocking};
    for_each_stream(
        {Into::implicit, Into::named, Into::per_thread, Into::fire_and_forget, Into::tail},
        [&](Into stream) {
            const Parent parent{{lineage(stream, 1)}};
            const PinnedArray<GridLog> log(1);
            parent.launch(kernels, log);
            MUST(cudaStreamSynchronize(CONTROL(cudaStreamLegacy, idle.get())));
            CHECK(numbers_in(*log.data()) == Numbers{1});
            parent.check_that_all_succeeded();
        });
}

void check_next_grid_waits(const ParentKernels& kernels)
{
    for_each_stream({Into::implicit, Into::named, Into::fire_and_forget, Into::tail},
                    [&](Into stream) {
                        const Parent parent{{lineage(stream, 1)}};
                        const DeviceValue<GridLog> log;
                        const int parents_turn = CONTROL(0, 1);
                        for (const int turn : {0, 1}) {
                            if (turn == parents_turn) {
                                parent.launch(kernels, log);
                            } else {
                                kernels.launch("descend", 1, ParentStep{.number = 2}, log.data());
                            }
                        }
                        CHECK(numbers_in(log.read()) == Numbers{1, 2});
                    });
}

void check_stream_order(const ParentKernels& kernels, unsigned second_thread)
{
    for_each_stream({Into::implicit, Into::named}, [&](Into stream) {
        check_order(
            kernels,
            {{.stream = stream, .number = 1, .microseconds = slow},
             {.stream = CONTROL(stream, Into::other), .number = 2, .thread = second_thread}});
    });
}

void check_event_order(const ParentKernels& kernels)
{
    for_each_stream({Into::implicit, Into::named}, [&](Into stream) {
        check_order(kernels, {{.stream = stream, .number = 1, .microseconds = slow},
                              {.deed = Deed::record, .stream = stream},
                              {.deed = Deed::wait, .stream = CONTROL(Into::other, stream)},
                              {.stream = Into::other, .number = 2}});
    });
}

void check_tail_comes_last(const ParentKernels& kernels)
{
    const ParentStep tail{.stream = CONTROL(Into::tail, Into::other), .number = 2};
    variant("the parent", [&] {
        check_order(kernels, {tail, {.deed = Deed::note, .number = 1, .microseconds = slow}});
    });
    for_each_stream({Into::implicit, Into::named, Into::per_thread, Into::fire_and_forget},
                    [&](Into stream) { check_order(kernels, {tail, lineage(stream, 1)}); });
}

void check_tail_order(const ParentKernels& kernels)
{
    for_each_stream({Into::implicit, Into::fire_and_forget, Into::tail}, [&](Into onward) {
        ParentStep first = lineage(onward, 1);
        first.stream = Into::tail;
        check_order(kernels, {first, {.stream = CONTROL(Into::tail, Into::other), .number = 2}});
    });
}

void check_own_tail(const ParentKernels& kernels)
{
    ParentStep first = lineage(Into::tail, 1);
    first.stream = CONTROL(Into::named, Into::tail);
    check_order(kernels, {first, {.stream = Into::named, .number = 2}});
}

void check_no_events(const ParentKernels& kernels)
{
    const auto result_of = [&](Deed deed, Into stream) {
        const Parent parent{{{.deed = Deed::record, .stream = Into::other},
                             {.deed = deed, .stream = CONTROL(stream, Into::named)}}};
        const DeviceValue<GridLog> log;
        parent.launch(kernels, log);
        return parent.results().back();
    };
    for_each_stream({Into::fire_and_forget, Into::tail}, [&](Into stream) {
        variant("record", [&] { CHECK(result_of(Deed::record, stream) == cudaErrorInvalidValue); });
        variant("wait", [&] { CHECK(result_of(Deed::wait, stream) == cudaErrorInvalidValue); });
    });
}

template <Space space>
void check_handing_down(const ParentKernels& kernels)
{
    constexpr int count = 256;
    const Array<int, space> of_parent(count);
    const Array<int, space> of_child(count);
    const Array<int, space> of_tail(count);
    kernels.launch("hand_down", count, CONTROL(1, 0), of_parent.data(), of_child.data(),
                   of_tail.data());
    CHECK(of_child.read() == ramp(count, count, -1));
    CHECK(of_tail.read() == ramp(count));
}

void check_visibility(const ParentKernels& kernels)
{
    variant("global memory", [&] { check_handing_down<Space::device>(kernels); });
    variant("mapped memory", [&] { check_handing_down<Space::pinned>(kernels); });
}

struct Launched {
    ChildShape shape;
    int threads;
    Errors errors; ///< for each of two threads of the parent: peeked at, got, and got again
};

Launched launched(const ParentKernels& kernels, const ChildShape& shape, unsigned launcher = 0)
{
    const DeviceValue<ChildShape> seen;
    const DeviceValue<int> threads;
    const DeviceArray<cudaError_t> errors(6);
    kernels.launch("launch_shaped", 2, shape, launcher, seen.data(), threads.data(), errors.data());
    return {seen.read(), threads.read(), errors.read()};
}

void check_configuration(const ParentKernels& kernels)
{
    const Launched child = launched(kernels, {{2, 3, 4}, {7, 6, CONTROL(5U, 1U)}, 1024});
    const auto [grid, block, shared_bytes] = child.shape;
    CHECK(std::vector{grid.x, grid.y, grid.z} == std::vector{2U, 3U, 4U});
    CHECK(std::vector{block.x, block.y, block.z} == std::vector{7U, 6U, 5U});
    CHECK(shared_bytes == 1024);
    CHECK(child.threads == 2 * 3 * 4 * 5 * 6 * 7);
}

void check_bad_launch(const ParentKernels& kernels)
{
    const Launched child = launched(kernels, {1, CONTROL(1025U, 1024U), 0});
    observe("error", child.errors[1]);
    CHECK(child.errors[1] != cudaSuccess);
    CHECK(child.threads == 0);
}

void check_error_of_thread(const ParentKernels& kernels)
{
    std::vector<int> is_error;
    for (const cudaError_t error : launched(kernels, {1, 1025, 0}, CONTROL(0U, 1U)).errors) {
        is_error.push_back(error == cudaSuccess ? 0 : 1);
    }
    CHECK(is_error == Numbers{1, 1, 0, 0, 0, 0});
}

enum class Writing : std::uint8_t { set, copy };

/// The rows begin at an odd address and have an odd width. A copy's source has no gaps.
void check_writing(const ParentKernels& kernels, Writing writing, int value = 0)
{
    constexpr std::size_t offset = 3;
    constexpr std::size_t pitch = 1024;
    constexpr std::size_t width = 1001;
    for (const std::size_t rows : {1U, 5U}) {
        variant(rows == 1 ? "1D" : "2D", [&] {
            const std::vector bytes = ramp<std::uint8_t>(rows * width);
            std::vector<std::uint8_t> expected((rows + 1) * pitch, 0xFF);
            const DeviceArray<std::uint8_t> from{bytes};
            const DeviceArray<std::uint8_t> to{expected};
            const DeviceValue<cudaError_t> result;
            kernels.launch("write_rows", 1, to + offset,
                           writing == Writing::copy ? from.data() : nullptr, value, pitch,
                           CONTROL(width, width - 1), rows, result.data());
            for (std::size_t index = 0; index < bytes.size(); ++index) {
                expected[offset + (index / width * pitch) + (index % width)] =
                    writing == Writing::copy ? bytes[index] : static_cast<std::uint8_t>(value);
            }
            CHECK(result.read() == cudaSuccess);
            CHECK(mismatches(to.read(), expected) == 0);
        });
    }
}

void check_queries(const ParentKernels& kernels)
{
    constexpr cudaDeviceAttr which = cudaDevAttrMultiProcessorCount;
    constexpr cudaLimit limit = cudaLimitDevRuntimePendingLaunchCount;
    constexpr int launches = 4096;
    MUST(cudaDeviceSetLimit(limit, CONTROL(launches, launches / 2)));
    const DeviceArray<int> answers(3);
    kernels.launch("ask", 1, which, limit, answers.data());
    CHECK(answers.read() == Numbers{0, device_attribute(which), launches});
}

} // namespace

CLAIM("dynamic-parallelism.no-waiting-in-kernels",
      .says = "Device code cannot wait for its children: a call of cudaDeviceSynchronize does not "
              "compile.",
      .sources = {guide("Compatibility and Interoperability")}, .kind = Kind::compile,
      .quick = true)
{
    CHECK(try_compiling({.code = "__global__ void parent() { @(); }",
                         .construct = "cudaDeviceSynchronize",
                         .control = "cudaGetLastError",
                         .diagnostic = "calling a __host__ function",
                         .flags = {"-ptx", "-rdc=true", "-arch=sm_75"}}) == Nvcc::rejects);
}

// The device runtime may slow every kernel of its context, so each claim has a process of its own.
// That takes time, and a plain run has only these two. MPS may refuse the device runtime.
TABLE(.kind = Kind::own_process, .needs = {attribute(cudaDevAttrMpsEnabled) == 0},
      .variables = one_queue(), .compiles = compile_parents);
ROW("dynamic-parallelism.host-waits-for-descendants", check_host_waits(ParentKernels{}),
    .says = "The host's wait for a grid ends only after all of that grid's descendants have run.",
    .sources = {guide("Parent and Child Grids")});
ROW("dynamic-parallelism.memset-value", check_writing(ParentKernels{}, Writing::set, 0x5A),
    .says = "In device code, cudaMemsetAsync and cudaMemset2DAsync set bytes to the value given.",
    .sources = {guide("API Reference")},
    .errata = {{.kind = ErratumKind::fault,
                .correction = "In device code, cudaMemsetAsync and cudaMemset2DAsync ignore their "
                              "value. They write zeros, and return cudaSuccess.",
                .seen = {{"1D", "1001"}, {"2D", "5005"}}}},
    .shares_gpu = true);

TABLE(.kind = Kind::own_process, .needs = {attribute(cudaDevAttrMpsEnabled) == 0},
      .variables = one_queue(), .compiles = compile_parents, .thorough = true);
ROW("dynamic-parallelism.next-grid-waits-for-descendants", check_next_grid_waits(ParentKernels{}),
    .says = "The next grid in a parent's stream starts only after all of the parent's descendants.",
    .sources = {guide("Parent and Child Grids"), guide("The Fire-and-Forget Stream"),
                guide("The Tail Launch Stream")});
ROW("dynamic-parallelism.configuration", check_configuration(ParentKernels{}),
    .says = "A child has the grid, the blocks and the dynamic shared memory that its launch names.",
    .sources = {guide("Device-Side Kernel Launch")});
ROW("dynamic-parallelism.writes-are-handed-down", check_visibility(ParentKernels{}),
    .says = "A child sees what its parent's block wrote before the launch, and a tail launch sees "
            "what that child wrote.",
    .sources = {guide("Coherence and Consistency"), guide("Zero Copy Memory")});
ROW("dynamic-parallelism.stream-order", check_stream_order(ParentKernels{}, 0),
    .says = "Children that a thread launches into one stream run in order.",
    .sources = {guide("Ordering and Concurrency")});
ROW("dynamic-parallelism.threads-share-streams",
    check_stream_order(ParentKernels{}, parent_threads - 1),
    .says = "The threads of a block share its implicit stream and its named ones, so a barrier "
            "between their launches orders the children.",
    .sources = {guide("Ordering and Concurrency")});
ROW("dynamic-parallelism.event-order", check_event_order(ParentKernels{}),
    .says = "In device code, a stream that waits for an event runs its next child after the work "
            "before that event.",
    .sources = {guide("Streams and Events")});
ROW("dynamic-parallelism.tail-comes-last", check_tail_comes_last(ParentKernels{}),
    .says = "A tail launch starts after its parent and all the parent's other work, even what was "
            "launched later.",
    .sources = {guide("The Tail Launch Stream")});
ROW("dynamic-parallelism.tail-order", check_tail_order(ParentKernels{}),
    .says = "A grid's second tail launch starts after its first and all that one's descendants.",
    .sources = {guide("The Tail Launch Stream")});
ROW("dynamic-parallelism.tail-of-each-grid", check_own_tail(ParentKernels{}),
    .says = "A child has a tail stream of its own, which runs before the next child in its stream.",
    .sources = {guide("The Tail Launch Stream")});
ROW("dynamic-parallelism.special-streams-refuse-events", check_no_events(ParentKernels{}),
    .says = "Recording or awaiting an event in the fire-and-forget or the tail stream returns "
            "cudaErrorInvalidValue.",
    .sources = {guide("The Fire-and-Forget Stream"), guide("The Tail Launch Stream")});
ROW("dynamic-parallelism.bad-launch", check_bad_launch(ParentKernels{}),
    .says = "A child with too many threads in a block does not run, and cudaGetLastError tells the "
            "parent.",
    .sources = {guide("API Errors and Launch Failures")});
ROW("dynamic-parallelism.last-error-of-each-thread", check_error_of_thread(ParentKernels{}),
    .says = "In device code each thread has a last error of its own, which stays until it gets it.",
    .sources = {guide("API Errors and Launch Failures")});
ROW("dynamic-parallelism.memset-clears", check_writing(ParentKernels{}, Writing::set, 0),
    .says =
        "In device code, cudaMemsetAsync and cudaMemset2DAsync of 0 clear just the bytes named.",
    .sources = {guide("API Reference")});
ROW("dynamic-parallelism.memcpy", check_writing(ParentKernels{}, Writing::copy),
    .says = "In device code, cudaMemcpyAsync and cudaMemcpy2DAsync copy just the bytes named.",
    .sources = {guide("API Reference")});
ROW("dynamic-parallelism.queries", check_queries(ParentKernels{}),
    .says = "Device code is told the same device number, attributes and limits as the host.",
    .sources = {guide("API Reference"), guide("Launch Environment Configuration")});
