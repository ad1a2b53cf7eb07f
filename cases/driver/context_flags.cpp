#include "context_state.hpp"

// The flags of a context in use, through the two functions that set them.
namespace {

using SetFlags = CUresult (*)(unsigned flags);

CUresult set_on_current(unsigned flags)
{
    return cuCtxSetFlags(flags);
}

CUresult set_on_primary(unsigned flags)
{
    return cuDevicePrimaryCtxSetFlags(gpu, flags);
}

unsigned flags_in_state()
{
    unsigned flags = ~0U;
    int is_active = 0;
    MUST(cuDevicePrimaryCtxGetState(gpu, &flags, &is_active));
    return flags & ~implicit_context_flags;
}

void check_overwrites(SetFlags set, unsigned (*read)())
{
    const Finally restore = same_context_flags_afterwards();
    const auto check_reads_back = [&](const char* name, unsigned flags) {
        variant(name, [&] {
            CHECK_SUCCEEDS(set(flags));
            CHECK(read() == flags);
        });
    };
    check_reads_back("spin", CU_CTX_SCHED_SPIN);
    check_reads_back("yield", CU_CTX_SCHED_YIELD);
    check_reads_back("blocking", CU_CTX_SCHED_BLOCKING_SYNC);
    check_reads_back("synchronous memory operations", CU_CTX_SYNC_MEMOPS);
    check_reads_back("automatic", CU_CTX_SCHED_AUTO);
}

void check_overwrites_in_created_context()
{
    const InContext current{spare_context()};
    check_overwrites(set_on_current, chosen_context_flags);
}

void check_refuses_bad_flags(SetFlags set)
{
    const Finally restore = same_context_flags_afterwards();
    variant("two ways of scheduling",
            [&] { check_any_error(set(CU_CTX_SCHED_SPIN | CU_CTX_SCHED_YIELD)); });
    variant("a bit outside the mask", [&] { check_any_error(set(1U << 20U)); });
}

void check_sleeps(SetFlags set)
{
    const Finally restore = same_context_flags_afterwards();
    keep_busy(nullptr, 0us); // its first launch takes the processor's time
    MUST(set(CU_CTX_SCHED_BLOCKING_SYNC));
    keep_busy(nullptr, 20ms);
    const auto before = processor_time_of_this_thread();
    MUST(cuCtxSynchronize());
    const bool slept = processor_time_of_this_thread() - before < 10ms;
    CHECK(slept);
}

void check_memset_waits(SetFlags set)
{
    const DeviceValue<int> memory;
    const Finally restore = same_context_flags_afterwards();
    MUST(set(CU_CTX_SYNC_MEMOPS));
    const Gate gate;
    const auto fill = [&] { MUST(cuMemsetD32(driver_address(memory), 7, 1)); };
    CHECK(gate.while_closed(fill, little_patience) == Call::blocks);
}

} // namespace

TABLE(.sources = {reference("cuCtxSetFlags")});
ROW("driver.context.flags-read-back", check_overwrites_in_created_context(),
    .says =
        "cuCtxSetFlags overwrites the flags of the current context, and cuCtxGetFlags gives the "
        "new ones.",
    .sources = {reference("cuCtxGetFlags")},
    .remark = "CU_CTX_MAP_HOST and CU_CTX_LMEM_RESIZE_TO_MAX are always in force, and are not "
              "compared.");
ROW("driver.context.flags-invalid", check_refuses_bad_flags(set_on_current),
    .says = "cuCtxSetFlags refuses a value that is no valid combination of its flags.");
ROW("driver.context.blocking-sync-sleeps", check_sleeps(set_on_current),
    .says = "Once cuCtxSetFlags has set CU_CTX_SCHED_BLOCKING_SYNC, a thread sleeps while it waits "
            "for the GPU.",
    .remark = "To sleep is read as using the processor for less than half of a 20 ms wait.");
ROW("driver.context.sync-memops", check_memset_waits(set_on_current),
    .says = "Once cuCtxSetFlags has set CU_CTX_SYNC_MEMOPS, a memset that would otherwise return "
            "early waits until it is done.");

TABLE(.sources = {reference("cuDevicePrimaryCtxSetFlags")});
ROW("driver.primary.flags-read-back", check_overwrites(set_on_primary, flags_in_state),
    .says = "cuDevicePrimaryCtxSetFlags overwrites the flags of a primary context that is in use, "
            "and cuDevicePrimaryCtxGetState gives the new ones.",
    .sources = {reference("cuDevicePrimaryCtxGetState")},
    .remark = "CU_CTX_MAP_HOST and CU_CTX_LMEM_RESIZE_TO_MAX are always in force, and are not "
              "compared.");
ROW("driver.primary.flags-invalid", check_refuses_bad_flags(set_on_primary),
    .says =
        "cuDevicePrimaryCtxSetFlags refuses a value that is no valid combination of its flags.");
ROW("driver.primary.blocking-sync-sleeps", check_sleeps(set_on_primary),
    .says = "Once cuDevicePrimaryCtxSetFlags has set CU_CTX_SCHED_BLOCKING_SYNC, a thread sleeps "
            "while it waits for the GPU.",
    .remark = "To sleep is read as using the processor for less than half of a 20 ms wait.");
ROW("driver.primary.sync-memops", check_memset_waits(set_on_primary),
    .says = "Once cuDevicePrimaryCtxSetFlags has set CU_CTX_SYNC_MEMOPS, a memset that would "
            "otherwise return early waits until it is done.");

CLAIM("driver.primary.flags-spare-other-contexts",
      .says =
          "cuDevicePrimaryCtxSetFlags sets the flags that the runtime reports, and not those of "
          "another context that is current.",
      .sources = {reference("cuDevicePrimaryCtxSetFlags")})
{
    const Finally restore = same_context_flags_afterwards();
    {
        const InContext current{spare_context()};
        const unsigned before = chosen_context_flags();
        MUST(set_on_primary(CU_CTX_SCHED_YIELD));
        CHECK(chosen_context_flags() == before);
    }
    CHECK((OUTPUT_OF(unsigned, cudaGetDeviceFlags(&out)) & cudaDeviceScheduleMask) ==
          cudaDeviceScheduleYield);
}
