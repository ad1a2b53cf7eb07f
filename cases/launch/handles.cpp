#include "launching.hpp"

namespace {

/// Through the driver, which takes a function handle and a kernel handle alike.
cudaError_t launch_in_driver(void* handle, const KernelCall& call)
{
    return runtime_code(cuLaunchKernel(static_cast<CUfunction>(handle), 1, 1, 1, 1, 1, 1, 0,
                                       nullptr, call.arguments(), nullptr));
}

template <class Handle>
void check_leads_to_kernel(cudaError_t (*get)(Handle*, const void*))
{
    const DeviceValue<int> value;
    for (const KernelCall& call : {storing(value, 4), appending(value, 2)}) {
        Handle handle = nullptr;
        CHECK(cleared(get(&handle, call.function())) == cudaSuccess);
        CHECK(handle != nullptr);
        if (handle == nullptr) {
            return;
        }
        const cudaError_t launched = launch_in_driver(handle, call);
        CHECK(launched == cudaSuccess);
        if (launched != cudaSuccess) {
            return;
        }
    }
    CHECK(value.read() == 42);
}

} // namespace

CLAIM("launch.function-by-symbol",
      .says = "cudaGetFuncBySymbol gives the driver's function for a kernel's symbol.",
      .sources = {reference("cudaGetFuncBySymbol")})
{
    check_leads_to_kernel<cudaFunction_t>(cudaGetFuncBySymbol);
}

CLAIM(
    "launch.kernel-by-symbol",
    .says = "cudaGetKernel gives the driver's kernel handle for a kernel's symbol.",
    .sources = {reference("cudaGetKernel")},
    .errata = {
        {.when = {toolkit < "12.8"},
         .kind = ErratumKind::implied,
         .correction =
             "Before toolkit 12.8 the reference only implies that the handle is the driver's, by "
             "giving both one type. cuLaunchKernel refuses it with cudaErrorInvalidResourceHandle.",
         .seen = {{"default", "cudaErrorInvalidResourceHandle"}}}})
{
    check_leads_to_kernel<cudaKernel_t>(cudaGetKernel);
}

CLAIM("launch.name-needs-output",
      .says = "cudaFuncGetName fails with cudaErrorInvalidValue if it has nowhere to put the name.",
      .sources = {reference("cudaFuncGetName")}, .needs = {driver_cuda >= "12.3"})
{
    CHECK(cleared(cudaFuncGetName(nullptr, storing(nullptr, 7).function())) ==
          cudaErrorInvalidValue);
}

CLAIM("launch.parameter-index-past-end",
      .says = "cudaFuncGetParamInfo fails with cudaErrorInvalidValue for an index past a kernel's "
              "last parameter.",
      .sources = {reference("cudaFuncGetParamInfo")}, .needs = {driver_cuda >= "12.4"})
{
    const KernelCall of_two_parameters = storing(nullptr, 7);
    const auto query = [&](std::size_t index) {
        std::size_t offset = 0;
        std::size_t size = 0;
        return cleared(cudaFuncGetParamInfo(of_two_parameters.function(), index, &offset, &size));
    };
    variant("the last", [&] { CHECK(query(1) == cudaSuccess); });
    variant("one past it", [&] { CHECK(query(2) == cudaErrorInvalidValue); });
    variant("2^32", [&] { CHECK(query(std::size_t{1} << 32U) == cudaErrorInvalidValue); });
}

CLAIM("launch.arguments-copied",
      .says = "A launch copies its arguments, so they may be changed before the kernel runs.",
      .sources = {reference("cudaLaunchKernel"), reference("cudaLaunchKernelExC")})
{
    const auto check_copied = [](auto launch) {
        const DeviceValue<int> stored;
        const KernelCall call = storing(stored, 7);
        const Gate gate;
        CHECK(launch(call) == cudaSuccess);
        *static_cast<int*>(call.arguments()[1]) = 8;
        gate.open();
        CHECK(stored.read() == 7);
    };
    variant("cudaLaunchKernel",
            [&] { check_copied([](const KernelCall& call) { return launch_plainly(call); }); });
    variant("cudaLaunchKernelExC",
            [&] { check_copied([](const KernelCall& call) { return launch_extended(call); }); });
}
