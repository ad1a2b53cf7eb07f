#include "contexts.hpp"

namespace {

unsigned flags_of_device()
{
    unsigned flags = ~0U;
    MUST(cudaGetDeviceFlags(&flags));
    return flags;
}

unsigned scheduling_of_device()
{
    return flags_of_device() & cudaDeviceScheduleMask;
}

Finally same_flags_afterwards()
{
    unsigned flags = 0;
    MUST(cuCtxGetFlags(&flags));
    return Finally{[flags] { cudaSetDeviceFlags(flags & ~unsigned{cudaDeviceMapHost}); }};
}

} // namespace

CLAIM("device.flags-read-back",
      .says = "cudaSetDeviceFlags overwrites the flags of a GPU that is in use, and "
              "cudaGetDeviceFlags returns the new ones.",
      .sources = {reference("cudaSetDeviceFlags"), reference("cudaGetDeviceFlags")},
      .remark = "cudaDeviceMapHost and cudaDeviceLmemResizeToMax are always in force, so they are "
                "left out of the comparison.")
{
    const Finally restore = same_flags_afterwards();
    const auto check_reads_back = [](const char* name, unsigned flags) {
        variant(name, [&] {
            constexpr unsigned implicit = cudaDeviceMapHost | cudaDeviceLmemResizeToMax;
            MUST(cudaSetDeviceFlags(flags));
            CHECK((flags_of_device() & ~implicit) == flags);
        });
    };
    check_reads_back("spin", cudaDeviceScheduleSpin);
    check_reads_back("yield", cudaDeviceScheduleYield);
    check_reads_back("blocking", cudaDeviceScheduleBlockingSync);
    check_reads_back("synchronous memory operations", cudaDeviceSyncMemops);
    check_reads_back("automatic", cudaDeviceScheduleAuto);
    observe("the flags after setting none", flags_of_device());
}

CLAIM("device.flags-invalid",
      .says = "cudaSetDeviceFlags refuses a value that is no combination of its flags with "
              "cudaErrorInvalidValue.",
      .sources = {reference("cudaSetDeviceFlags")},
      .remark = "The reference lists the code, and only implies when it is returned.")
{
    const Finally restore = same_flags_afterwards();
    variant("a bit outside cudaDeviceMask", [] {
        CHECK(cleared(cudaSetDeviceFlags(cudaDeviceMask + 1)) == cudaErrorInvalidValue);
    });
    variant("two ways of scheduling", [] {
        CHECK(cleared(cudaSetDeviceFlags(cudaDeviceScheduleSpin | cudaDeviceScheduleYield)) ==
              cudaErrorInvalidValue);
    });
}

CLAIM("device.flags-refuse-map-host",
      .says = "cudaSetDeviceFlags does not accept cudaDeviceMapHost.",
      .sources = {reference("cudaGetDeviceFlags"), reference("cudaSetDeviceFlags")},
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "The reference contradicts itself: cudaGetDeviceFlags says this, "
                                "while cudaSetDeviceFlags lists the flag. It is accepted.",
                  .seen = {{"default", "cudaSuccess"}}}})
{
    const Finally restore = same_flags_afterwards();
    check_any_error(cudaSetDeviceFlags(cudaDeviceMapHost));
    observe("cudaGetDeviceFlags reports it", (flags_of_device() & cudaDeviceMapHost) != 0);
}

CLAIM("device.flags-without-current-device",
      .says = "In a thread with no current GPU, cudaGetDeviceFlags returns the first GPU's flags.",
      .sources = {reference("cudaGetDeviceFlags")})
{
    const Finally restore = same_flags_afterwards();
    MUST(cudaSetDeviceFlags(cudaDeviceScheduleYield));
    CHECK(in_another_thread(scheduling_of_device) == cudaDeviceScheduleYield);
}

CLAIM("device.init-applies-flags",
      .says = "cudaInitDevice applies its device flags if, and only if, it is given "
              "cudaInitDeviceFlagsAreValid.",
      .sources = {reference("cudaInitDevice")})
{
    const Finally restore = same_flags_afterwards();
    const auto scheduling_after = [](unsigned flags) {
        MUST(cudaSetDeviceFlags(cudaDeviceScheduleSpin));
        MUST(cudaInitDevice(0, cudaDeviceScheduleYield, flags));
        return scheduling_of_device();
    };
    variant("with it", [&] {
        CHECK(scheduling_after(cudaInitDeviceFlagsAreValid) == cudaDeviceScheduleYield);
    });
    variant("without it", [&] { CHECK(scheduling_after(0) == cudaDeviceScheduleSpin); });
}

CLAIM("device.blocking-sync-sleeps",
      .says = "Under cudaDeviceScheduleBlockingSync, a thread sleeps while it waits for the GPU.",
      .sources = {reference("cudaSetDeviceFlags"), reference("cudaDeviceSynchronize")},
      .remark = "To sleep is read as using the processor for less than half of a 50 ms wait.")
{
    const Finally restore = same_flags_afterwards();
    MUST(cudaSetDeviceFlags(cudaDeviceScheduleBlockingSync));
    const auto before = processor_time_of_this_thread();
    keep_busy(nullptr, 50ms);
    MUST(cudaDeviceSynchronize());
    const bool slept = processor_time_of_this_thread() - before < 25ms;
    CHECK(slept);
}

CLAIM("device.sync-memops",
      .says = "Under cudaDeviceSyncMemops, a synchronous memory operation that would otherwise "
              "return early waits until it is done.",
      .sources = {reference("cudaSetDeviceFlags")})
{
    const Finally restore = same_flags_afterwards();
    const DeviceArray<int> memory(2);
    const auto check_waits = [](const char* name, const std::function<void()>& operation) {
        variant(name, [&] {
            const Gate gate;
            CHECK(gate.while_closed(operation, little_patience) == Call::blocks);
        });
    };
    MUST(cudaSetDeviceFlags(cudaDeviceSyncMemops));
    check_waits("cudaMemset", [&] { MUST(cudaMemset(memory, 1, memory.bytes())); });
    check_waits("cudaMemcpy within the GPU", [&] {
        MUST(cudaMemcpy(memory, memory.data() + 1, sizeof(int), cudaMemcpyDeviceToDevice));
    });
}
