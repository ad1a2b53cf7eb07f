#include "kit/kit.hpp"

namespace {

__global__ void double_it(int* value)
{
    *value *= 2;
}

} // namespace

CLAIM("pinned.mapped-flag",
      .says = "A kernel reads and writes cudaHostAllocMapped memory through "
              "cudaHostGetDevicePointer.",
      .sources = {tutorial::basics("cudaMallocHost() or cudaHostAlloc()"),
                  reference("cudaHostAlloc"), reference("cudaHostGetDevicePointer")},
      .needs = {attribute(cudaDevAttrCanMapHostMemory) == 1})
{
    OwnedPinnedMemory mapped;
    MUST(cudaHostAlloc(mapped.put(), sizeof(int), cudaHostAllocMapped));
    int* const on_host = static_cast<int*>(mapped.get());
    *on_host = 21;
    void* on_device = nullptr;
    MUST(cudaHostGetDevicePointer(&on_device, mapped.get(), 0));
    double_it<<<1, 1>>>(static_cast<int*>(on_device));
    synchronize();
    CHECK(*on_host == 42);
}

CLAIM("pinned.kernel-reaches-pinned", .says = "The GPU can access pinned memory directly.",
      .sources = {tutorial::memory_model("3.内存数据拷贝和锁页内存"),
                  tutorial::basics("cudaMallocManaged()")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1}, .quick = true)
{
    const PinnedArray<int> pinned(std::vector{21});
    const DeviceArray<int> copy(std::vector{21});
    double_it<<<1, 1>>>(CONTROL(pinned.data(), copy.data()));
    synchronize();
    CHECK(pinned[0] == 42);
}

CLAIM("pinned.kernel-cannot-reach-pageable",
      .says = "The GPU cannot access pageable memory directly.",
      .sources = {tutorial::basics("cudaMallocHost() or cudaHostAlloc()"),
                  tutorial::memory_model("3.内存数据拷贝和锁页内存")},
      .kind = Kind::fault, .variables = one_queue(),
      .errata = {{.when = {attribute(cudaDevAttrPageableMemoryAccess) == 1},
                  .kind = ErratumKind::documentation,
                  .correction = "Where cudaDevAttrPageableMemoryAccess is 1, as with HMM or on "
                                "Grace Hopper, a kernel can use memory from malloc as it is.",
                  .seen = {{"default", "42"}}}})
{
    std::vector<int> pageable{21};
    const PinnedArray<int> pinned(pageable);
    int* const value = CONTROL(pageable.data(), pinned.data());
    double_it<<<1, 1>>>(value);
    MUST(cudaGetLastError());
    observe("the kernel's result", cudaDeviceSynchronize());
    CHECK(*value == 21);
}
