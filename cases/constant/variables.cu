#include "kit/kit.hpp"

namespace {

__constant__ int initialized[1] = {100};
__constant__ int settable[1];
__device__ int in_global[1];

__global__ void read_constant(bool of_initialized, int* seen)
{
    *seen = of_initialized ? initialized[0] : settable[0];
}

/// Of `initialized` or `settable`.
int as_kernels_see(const int* variable)
{
    const DeviceValue<int> seen;
    read_constant<<<1, 1>>>(variable == initialized, seen);
    return seen.read();
}

void* device_address_of(const void* symbol)
{
    return OUTPUT_OF(void*, cudaGetSymbolAddress(&out, symbol));
}

__global__ void ask_is_constant(bool of_initialized, bool* is_constant)
{
    // Volatile, or the compiler answers.
    const void* volatile address = of_initialized ? initialized : in_global;
    *is_constant = __isConstant(address) != 0;
}

/// Of `initialized` or `in_global`.
bool is_in_constant_space(const int* variable)
{
    const DeviceValue<bool> is_constant;
    ask_is_constant<<<1, 1>>>(variable == initialized, is_constant);
    return is_constant.read();
}

__global__ void load_as_global(const int* address, int* seen)
{
    asm volatile("ld.global.s32 %0, [%1];" : "=r"(*seen) : "l"(address));
}

} // namespace

CLAIM("constant.in-constant-space",
      .says = "A __constant__ variable lives in the constant address space.",
      .sources = {tutorial::basics("变量类型限定符")})
{
    const int* const variable = CONTROL(initialized, in_global);
    CHECK(is_in_constant_space(variable));
}

CLAIM("constant.context-lifetime",
      .says = "A __constant__ variable keeps its value for as long as the context lives.",
      .sources = {tutorial::basics("变量类型限定符")}, .about = {"cudaDeviceReset"},
      .kind = Kind::own_process, .variables = one_queue(), .shares_gpu = true)
{
    const int value = 7;
    MUST(cudaMemcpyToSymbol(initialized, &value, sizeof value));
    REQUIRE(as_kernels_see(initialized) == 7);
    variant("in the next launch", [] { CHECK(as_kernels_see(initialized) == 7); });
    variant("in the next context", [] {
        MUST(cudaDeviceReset());
        CHECK(as_kernels_see(initialized) == 100);
    });
}

CLAIM("constant.must-be-set-from-host",
      .says = "Every __constant__ value must be set from the host before the launch.",
      .sources = {tutorial::basics("constant memory：常量内存")},
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "A __constant__ variable can have an initializer, and then needs "
                                "no copy from the host. The tutorial's own listing relies on that.",
                  .seen = {{"default", "true"}}}})
{
    const bool has_value_without_host = as_kernels_see(initialized) == 100;
    CHECK(has_value_without_host == false);
}

CLAIM("constant.initializer",
      .says = "A kernel sees a __constant__ variable's initializer with no host copy.",
      .sources = {tutorial::basics("constant memory：常量内存")}, .quick = true)
{
    const int* const variable = CONTROL(initialized, settable);
    CHECK(as_kernels_see(variable) == 100);
}

CLAIM("constant.set-by-plain-memcpy", .says = "cudaMemcpy can fill a __constant__ variable too.",
      .sources = {tutorial::basics("constant memory：常量内存")}, .about = {"cudaMemcpy"},
      .remark = "The tutorial does not say how. It takes the address from cudaGetSymbolAddress; "
                "the variable's name will not do.")
{
    const int zero = 0;
    const int value = 1234567;
    MUST(cudaMemcpyToSymbol(settable, &zero, sizeof zero));
    CHECK_SUCCEEDS(
        cudaMemcpy(device_address_of(settable), &value, sizeof value, cudaMemcpyHostToDevice));
    CHECK(as_kernels_see(settable) == value);
    observe("cudaMemcpy to the variable's name",
            cleared(cudaMemcpy(settable, &value, sizeof value, cudaMemcpyHostToDevice)));
}

CLAIM("constant.part-of-global", .says = "Constant memory is part of global memory.",
      .sources = {tutorial::basics("constant memory：常量内存")},
      .remark = "Its bytes lie in device memory, where an ordinary global load finds them.")
{
    const PinnedArray<int> on_host(std::vector{100});
    const void* const address = CONTROL(device_address_of(initialized), on_host.data());
    CHECK(memory_type_of(address) == cudaMemoryTypeDevice);
    const DeviceValue<int> seen;
    load_as_global<<<1, 1>>>(static_cast<const int*>(address), seen);
    CHECK(seen.read() == 100);
}
