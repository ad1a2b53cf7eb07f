#include "kit/kit.hpp"

namespace {

__host__ __device__ bool is_device_code()
{
#ifdef __CUDA_ARCH__
    return true;
#else
    return false;
#endif
}

__global__ void ask_where(bool* on_device)
{
    *on_device = is_device_code();
}

bool is_device_code_in_kernel()
{
    const DeviceValue<bool> on_device;
    ask_where<<<1, 1>>>(on_device);
    return on_device.read();
}

Compilation calls_from_both_sides()
{
    return compile(text(CONTROL("__host__ __device__", "__host__"), " void callee() {}\n",
                        "__global__ void kernel() { callee(); }\n", "void host() { callee(); }"));
}

} // namespace

CLAIM("qualifiers.global-runs-on-device",
      .says = "A __global__ function is called from the host and runs on the device.",
      .sources = {tutorial::basics("函数类型限定符"), tutorial::notes("核函数(kernel)")},
      .quick = true)
{
    const bool ran_on_device = CONTROL(is_device_code_in_kernel, is_device_code)();
    CHECK(ran_on_device);
}

CLAIM(
    "qualifiers.host-device-both-sides",
    .says = "A __host__ __device__ function is compiled twice and callable on both sides.",
    .sources = {tutorial::basics("函数类型限定符")}, .compiles = [] { calls_from_both_sides(); })
{
    CHECK(calls_from_both_sides().answer == Nvcc::accepts);
    CHECK(is_device_code_in_kernel() == true);
    CHECK(is_device_code() == false);
}
