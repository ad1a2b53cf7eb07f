// Calls of the driver API, for tests that choose which libcuda is loaded.
#include "../fixture.hpp"

namespace {

CUresult refuse_to_destroy(int /*handle*/)
{
    return CUDA_ERROR_INVALID_HANDLE;
}

cudaError_t refuse_as_runtime(int /*handle*/)
{
    return cudaErrorInvalidValue;
}

} // namespace

FIXTURE("driver.set-up")
{
    MUST(cuInit(~0U));
    CHECK(true);
}

CLAIM("driver.by-error", .says = "A fixture.", .sources = {reference("cuMemAlloc")},
      .kind = Kind::host)
{
    OwnedDriverMemory memory;
    check_any_error(cuMemAlloc(memory.put(), 0));
    const Unbroken unseen;
    CHECK(cleared(cuInit(~0U)) != CUDA_SUCCESS);
}

FIXTURE("driver.failed-destroy")
{
    variant("the driver's", [] {
        Owned<int, refuse_to_destroy> handle;
        *handle.put() = 1;
        CHECK(handle.get() == 1);
    });
    variant("the runtime's", [] {
        Owned<int, refuse_as_runtime> handle;
        *handle.put() = 1;
        CHECK(handle.get() == 1);
    });
}
