#include "context_state.hpp"

namespace {

/// Retains it, and makes it current.
CUcontext enter_primary()
{
    const Unbroken set_up;
    MUST(cuInit(0));
    auto* const context = OUTPUT_OF(CUcontext, cuDevicePrimaryCtxRetain(&out, gpu));
    MUST(cuCtxSetCurrent(context));
    return context;
}

/// State of both kinds that a reset must clear, in the current context.
class ChangedState {
public:
    ChangedState() { MUST(cuCtxSetLimit(limit, 2 * default_limit_)); }

    void check_is_gone() const
    {
        variant("an allocation", [&] { CHECK(memory_.exists() == false); });
        variant("a limit", [&] { CHECK(context_limit(limit) == default_limit_); });
    }

private:
    static CUdeviceptr allocation() { return OUTPUT_OF(CUdeviceptr, cuMemAlloc(&out, KiB)); }

    static constexpr CUlimit limit = CU_LIMIT_PRINTF_FIFO_SIZE;
    std::size_t default_limit_ = context_limit(limit);
    AllocationWitness memory_{allocation()};
};

/// Retains it once more while the runtime holds it, and lets go after `check`.
void while_retained(const std::function<void(CUcontext)>& check)
{
    CUcontext context = nullptr;
    MUST(cuDevicePrimaryCtxRetain(&context, gpu));
    const Finally release{[&] {
        if (context != nullptr) {
            cuDevicePrimaryCtxRelease(gpu);
        }
    }};
    check(context);
}

} // namespace

CLAIM("driver.primary.is-the-runtimes",
      .says = "cuDevicePrimaryCtxRetain gives the context that the runtime uses, without making it "
              "current, and cuDevicePrimaryCtxGetState calls that context active.",
      .sources = {reference("cuDevicePrimaryCtxRetain"), reference("cuDevicePrimaryCtxGetState")})
{
    auto* const runtimes = current_context();
    const auto check_under = [&](const char* name, CUcontext current) {
        variant(name, [&] {
            const Finally restore = same_context_afterwards();
            MUST(cuCtxSetCurrent(current));
            while_retained([&](CUcontext retained) {
                CHECK(retained == runtimes);
                CHECK(current_context() == current);
                CHECK(primary_context_activity() == 1);
            });
        });
    };
    check_under("with another context current", spare_context());
    check_under("with none current", nullptr);
}

CLAIM("driver.primary.counts-references",
      .says = "The primary context is active from the first cuDevicePrimaryCtxRetain until "
              "cuDevicePrimaryCtxRelease has matched each, and a release that matches none returns "
              "CUDA_ERROR_INVALID_CONTEXT.",
      .sources = {reference("cuDevicePrimaryCtxRetain"), reference("cuDevicePrimaryCtxRelease"),
                  reference("cuDevicePrimaryCtxGetState")},
      .kind = Kind::own_process, .variables = one_queue(), .shares_gpu = true)
{
    MUST(cuInit(0));
    const auto check_nothing_to_release = [] {
        CHECK(primary_context_activity() == 0);
        CHECK_FAILS(cuDevicePrimaryCtxRelease(gpu), CUDA_ERROR_INVALID_CONTEXT);
    };
    variant("never retained", check_nothing_to_release);
    variant("retained twice", [] {
        auto* const first = OUTPUT_OF(CUcontext, cuDevicePrimaryCtxRetain(&out, gpu));
        CHECK(primary_context_activity() == 1);
        CHECK(OUTPUT_OF(CUcontext, cuDevicePrimaryCtxRetain(&out, gpu)) == first);
    });
    variant("released once", [] {
        CHECK_SUCCEEDS(cuDevicePrimaryCtxRelease(gpu));
        CHECK(primary_context_activity() == 1);
    });
    variant("released twice", [&] {
        CHECK_SUCCEEDS(cuDevicePrimaryCtxRelease(gpu));
        check_nothing_to_release();
    });
}

CLAIM("driver.primary.last-release-resets",
      .says = "The last cuDevicePrimaryCtxRelease resets the primary context, but does not pop it, "
              "so that its use returns CUDA_ERROR_CONTEXT_IS_DESTROYED until it is retained again.",
      .sources = {reference("cuDevicePrimaryCtxRelease"),
                  reference_type("CUDA_ERROR_CONTEXT_IS_DESTROYED")},
      .kind = Kind::own_process, .variables = one_queue(), .thorough = true)
{
    auto* const primary = enter_primary();
    const ChangedState state;
    MUST(cuDevicePrimaryCtxRelease(gpu));
    variant("it is current", [&] { CHECK(current_context() == primary); });
    variant("its use", [] { CHECK_FAILS(cuCtxSynchronize(), CUDA_ERROR_CONTEXT_IS_DESTROYED); });
    observe("retaining again gives the same handle", enter_primary() == primary);
    state.check_is_gone();
}

CLAIM("driver.primary.reset",
      .says =
          "cuDevicePrimaryCtxReset ends the primary context's activity and clears its memory and "
          "settings, but leaves each reference to be released.",
      .sources = {reference("cuDevicePrimaryCtxReset")}, .kind = Kind::own_process,
      .variables = one_queue(), .thorough = true)
{
    enter_primary();
    enter_primary();
    const ChangedState state;
    CHECK_SUCCEEDS(cuDevicePrimaryCtxReset(gpu));
    variant("it is inactive", [] { CHECK(primary_context_activity() == 0); });
    variant("a release straight after", [] { CHECK_SUCCEEDS(cuDevicePrimaryCtxRelease(gpu)); });
    enter_primary();
    state.check_is_gone();
    variant("a reference from before still counts", [] {
        CHECK_SUCCEEDS(cuDevicePrimaryCtxRelease(gpu));
        CHECK(primary_context_activity() == 1);
        CHECK_SUCCEEDS(cuDevicePrimaryCtxRelease(gpu));
        CHECK(primary_context_activity() == 0);
    });
}

CLAIM("driver.primary.flags-before-retain",
      .says =
          "cuDevicePrimaryCtxSetFlags can be called before the primary context is active, which "
          "then starts with those flags.",
      .sources = {reference("cuDevicePrimaryCtxSetFlags")}, .kind = Kind::own_process,
      .variables = one_queue(), .thorough = true)
{
    static constexpr unsigned flags = CU_CTX_SCHED_BLOCKING_SYNC | CU_CTX_SYNC_MEMOPS;
    MUST(cuInit(0));
    CHECK_SUCCEEDS(cuDevicePrimaryCtxSetFlags(gpu, flags));
    variant("while inactive", [] {
        unsigned kept = 0;
        int is_active = -1;
        MUST(cuDevicePrimaryCtxGetState(gpu, &kept, &is_active));
        CHECK((kept & ~implicit_context_flags) == flags);
        CHECK(is_active == 0);
    });
    variant("once retained", [] {
        enter_primary();
        CHECK(chosen_context_flags() == flags);
    });
}

CLAIM("driver.primary.missing-gpu",
      .says = "cuDevicePrimaryCtxRetain and the other functions for a primary context return "
              "CUDA_ERROR_INVALID_DEVICE for a GPU that does not exist.",
      .sources = {reference_type("CUDA_ERROR_INVALID_DEVICE"),
                  reference("cuDevicePrimaryCtxRetain")})
{
    const auto check_refuses = [](const char* name, const std::function<CUresult(CUdevice)>& call) {
        variant(name, [&] { check_refuses_missing_gpus(call); });
    };
    CUcontext context = nullptr;
    unsigned flags = 0;
    int is_active = 0;
    check_refuses("retain", [&](CUdevice at) { return cuDevicePrimaryCtxRetain(&context, at); });
    check_refuses("release", [](CUdevice at) { return cuDevicePrimaryCtxRelease(at); });
    check_refuses("reset", [](CUdevice at) { return cuDevicePrimaryCtxReset(at); });
    check_refuses("set flags", [](CUdevice at) { return cuDevicePrimaryCtxSetFlags(at, 0); });
    check_refuses("get state",
                  [&](CUdevice at) { return cuDevicePrimaryCtxGetState(at, &flags, &is_active); });
}
