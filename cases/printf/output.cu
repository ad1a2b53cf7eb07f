#include "kit/kit.hpp"

namespace {

__global__ void greet()
{
    printf("device\n");
}

__global__ void greet_after(unsigned microseconds)
{
    spin_microseconds(microseconds);
    printf("device\n");
}

/// Prints once the host gives its cue, and before that too if asked.
__global__ void greet_on_cue(const volatile int* cue, bool also_before)
{
    if (also_before) {
        printf("device\n");
    }
    spin_until([&] { return *cue != 0; });
    printf("device\n");
}

__global__ void count_aloud()
{
    printf("%u\n", (blockIdx.x * blockDim.x) + threadIdx.x);
}

/// Gives the driver time to print of its own accord, with no call that would prompt it.
void linger_for_lines(std::size_t count, std::chrono::milliseconds patience = 1s)
{
    eventually([&] { return printed_so_far().size() >= count; }, patience);
}

/// Returns whether that was in time: the kernel waits 400 ms for its cue at most.
bool print_and_give_cue(int* cue, const std::function<void()>& before = [] {})
{
    const double seconds = seconds_taken([&] {
        before();
        std::puts("host");
    });
    *static_cast<volatile int*>(cue) = 1;
    return seconds <= 0.3;
}

/// What `program` prints in a try in which it says that its cue was in time.
Lines printed_with_cue(int* cue, const std::function<bool()>& program)
{
    for (int attempt = 0; attempt < 3; ++attempt) {
        *cue = 0;
        bool is_in_time = false;
        Lines lines = printed_by([&] { is_in_time = program(); });
        if (is_in_time) {
            return lines;
        }
    }
    inconclusive("the host was held up for too long");
}

/// For an order that starts with the kernel's line. Nothing says how soon the driver prints that,
/// so a host that overtakes it leaves the question open.
void check_order_occurs(const Lines& lines, const Lines& order)
{
    const bool is_held_back = std::ranges::is_permutation(lines, order) && lines.front() == "host";
    unsupported_unless(!is_held_back,
                       "a driver that prints a kernel's line before anything waits for it");
    CHECK(lines == order);
}

} // namespace

CLAIM("printf.once-per-thread",
      .says = "A kernel launched with 1 block of 4 threads prints its line 4 times.",
      .sources = {tutorial::basics("Hello world，Cuda in C")}, .quick = true)
{
    const Lines lines = printed_by([] {
        greet<<<1, CONTROL(4, 3)>>>();
        synchronize();
    });
    CHECK(lines == Lines(4, "device"));
}

CLAIM("printf.flushed-by-synchronize",
      .says = "All device printf output has appeared once cudaDeviceSynchronize returns.",
      .sources = {tutorial::basics("Hello world，Cuda in C")}, .about = {"cudaDeviceSynchronize"},
      .remark = "Output that fits the printf buffer, which the guide says overwrites its oldest "
                "entries when full.")
{
    variant("a kernel that prints after 20 ms", [] {
        const Lines lines = printed_by([] {
            greet_after<<<1, 4>>>(20'000);
            MUST(cudaDeviceSynchronize());
        });
        CHECK(lines.size() == 4);
    });
    variant("1024 lines from two streams", [] {
        const Stream first{cudaStreamNonBlocking};
        const Stream second{cudaStreamNonBlocking};
        const Lines lines = printed_by([&] {
            count_aloud<<<4, 128, 0, first>>>();
            count_aloud<<<4, 128, 0, second>>>();
            MUST(cudaDeviceSynchronize());
        });
        CHECK(lines.size() == 1024);
    });
}

CLAIM("printf.host-line-first",
      .says = "A host line printed between the launch and cudaDeviceSynchronize comes before the "
              "kernel's lines.",
      .sources = {tutorial::basics("Hello world，Cuda in C")},
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "It is a race that the host usually wins. The driver prints a "
                                "kernel's output in the background, without waiting for a "
                                "synchronize, so a host that is late comes second.",
                  .seen = {{"the host is late", "device"}}}})
{
    require_asynchronous_launches();
    const PinnedArray<int> cue(1);
    const auto first_to_print = [&](const std::function<bool()>& host) {
        const Lines lines = printed_with_cue(cue, [&] {
            greet_on_cue<<<1, 4>>>(cue, false);
            const bool is_in_time = host();
            synchronize();
            return is_in_time;
        });
        REQUIRE(lines.size() == 5);
        return lines.front();
    };
    variant("the kernel is late",
            [&] { CHECK(first_to_print([&] { return print_and_give_cue(cue); }) == "host"); });
    variant("the host is late", [&] {
        const auto print_late = [&] {
            cue[0] = 1;
            linger_for_lines(1);
            std::puts("host");
            return true;
        };
        CHECK(first_to_print(print_late) == "host");
    });
}

CLAIM("printf.may-be-lost-without-synchronize",
      .says = "A program that exits without synchronizing can lose its kernel's output.",
      .sources = {tutorial::basics("Hello world，Cuda in C")}, .kind = Kind::own_process,
      .variables = one_queue())
{
    const auto program = [](bool waits) {
        require_asynchronous_launches();
        greet_after<<<1, 4>>>(waits ? 1000 : longest_wait_microseconds);
        MUST(cudaGetLastError());
        if (waits) {
            synchronize();
        }
    };
    REQUIRE(run_in_child(program, true).lines.size() == 4);

    const ChildRun hasty = run_in_child(program, CONTROL(false, true));
    REQUIRE(hasty.ending == "exit 0");
    CHECK(hasty.lines.size() < 4);
}

CLAIM("printf.order-without-synchronize",
      .says = "Without a synchronize, the host's line may come before or after the kernel's lines.",
      .sources = {tutorial::basics("Hello world，Cuda in C")}, .kind = Kind::own_process,
      .variables = one_queue(),
      .remark = "Each order must turn up in a program that never synchronizes, and only lingers.")
{
    require_asynchronous_launches();
    const PinnedArray<int> cue(1);
    variant("before", [&] {
        const Lines lines = printed_with_cue(cue, [&] {
            greet_on_cue<<<1, 1>>>(cue, false);
            MUST(CONTROL(cudaGetLastError, cudaDeviceSynchronize)());
            const bool is_in_time = print_and_give_cue(cue);
            linger_for_lines(2);
            return is_in_time;
        });
        CHECK(lines == Lines{"host", "device"});
    });
    variant("after", [] {
        const Lines lines = printed_by([] {
            greet<<<1, 1>>>();
            MUST(cudaGetLastError());
            linger_for_lines(1);
            std::puts("host");
        });
        check_order_occurs(lines, {"device", "host"});
    });
}

CLAIM("printf.host-line-between",
      .says = "Without a synchronize, the host's line may also come between one kernel's lines.",
      .sources = {tutorial::basics("Hello world，Cuda in C")},
      .remark = "The kernel prints at its start, and again once the host has printed.")
{
    require_asynchronous_launches();
    const PinnedArray<int> cue(1);
    const Lines lines = printed_with_cue(cue, [&] {
        greet_on_cue<<<1, 1>>>(cue, true);
        MUST(CONTROL(cudaGetLastError, cudaDeviceSynchronize)());
        const bool is_in_time = print_and_give_cue(cue, [] { linger_for_lines(1, 250ms); });
        synchronize();
        return is_in_time;
    });
    check_order_occurs(lines, {"device", "host", "device"});
}

CLAIM("printf.flushed-by-other-waits",
      .says = "A kernel's output also appears by the end of a stream or event synchronize, or of a "
              "blocking copy, and before a host function runs.",
      .sources = {guide("Formatted Output")})
{
    const DeviceValue<int> value;
    const Event event;
    const auto check_flushes = [](const std::function<void()>& wait_and_print) {
        const std::function<void()> only_print = [] { std::puts("host"); };
        const Lines lines = printed_by([&] {
            greet_after<<<1, 1>>>(1000);
            CONTROL(wait_and_print, only_print)();
            synchronize();
        });
        CHECK(lines == Lines{"device", "host"});
    };
    const auto check_call = [&](const std::function<cudaError_t()>& wait) {
        check_flushes([&] {
            MUST(wait());
            std::puts("host");
        });
    };
    int copy = 0;
    variant("a stream", [&] { check_call([] { return cudaStreamSynchronize(nullptr); }); });
    variant("an event", [&] {
        check_call([&] {
            MUST(cudaEventRecord(event));
            return cudaEventSynchronize(event);
        });
    });
    variant("a copy", [&] {
        check_call([&] { return cudaMemcpy(&copy, value, sizeof copy, cudaMemcpyDeviceToHost); });
    });
    variant("a host function", [&] {
        check_flushes(
            [] { MUST(cudaLaunchHostFunc(nullptr, [](void*) { std::puts("host"); }, nullptr)); });
    });
}
