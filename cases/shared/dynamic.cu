#include "kit/kit.hpp"

namespace {

struct Aliasing {
    bool same_address;
    int read_through_second;
};

enum class Second : std::uint8_t { is_extern, is_static };

__global__ void write_first_read_second(Second kind, int value, Aliasing* result)
{
    extern __shared__ int first[];
    extern __shared__ int extern_second[];
    __shared__ int static_second[5];
    int* const second = kind == Second::is_extern ? extern_second : static_second;
    if (threadIdx.x == 0) {
        static_second[2] = 0;
        first[2] = value;
    }
    __syncthreads();
    if (threadIdx.x == 1) {
        int* volatile address_of_first = first; // or the compiler answers, and assumes they differ
        *result = {address_of_first == second, second[2]};
    }
}

/// Fills all that the launch gave, and reports how much that was and whether it held the values.
__global__ void fill_dynamic(unsigned* bytes_usable)
{
    extern __shared__ unsigned char bytes[];
    unsigned size = 0;
    asm("mov.u32 %0, %%dynamic_smem_size;" : "=r"(size));
    for (unsigned index = threadIdx.x; index < size; index += blockDim.x) {
        bytes[index] = index % 251;
    }
    __syncthreads();
    unsigned intact = 0;
    for (unsigned index = blockDim.x - 1 - threadIdx.x; index < size; index += blockDim.x) {
        intact += bytes[index] == index % 251 ? 1 : 0;
    }
    atomicAdd(bytes_usable, intact);
}

/// 0 if the launch is refused. `limit` is the kernel's maximum dynamic shared size.
std::size_t usable_bytes(std::size_t asked, std::size_t limit = 48 * KiB)
{
    MUST(cudaFuncSetAttribute(reinterpret_cast<const void*>(fill_dynamic),
                              cudaFuncAttributeMaxDynamicSharedMemorySize,
                              static_cast<int>(limit)));
    const DeviceValue<unsigned> usable;
    fill_dynamic<<<1, 256, asked>>>(usable);
    static_cast<void>(cudaGetLastError());
    return usable.read();
}

std::size_t most_by_opting_in()
{
    return device_attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin);
}

} // namespace

CLAIM("shared.extern-arrays-alias", .says = "Two extern __shared__ arrays are the same memory.",
      .sources = {tutorial::memory_model("2.内存实例")})
{
    const DeviceValue<Aliasing> result;
    const Second second = CONTROL(Second::is_extern, Second::is_static);
    write_first_read_second<<<1, 2, 5 * sizeof(int)>>>(second, 102, result);
    const Aliasing seen = result.read();
    CHECK(seen.same_address);
    CHECK(seen.read_through_second == 102);
}

CLAIM("shared.dynamic-size-from-launch",
      .says = "An extern __shared__ array gets its size from the launch's third parameter.",
      .sources = {tutorial::basics("shared memory: 共享内存"),
                  tutorial::memory_model("2.内存实例")})
{
    for (const std::size_t bytes : {std::size_t{20}, KiB, 40 * KiB}) {
        variant(size_name(bytes), [&] { CHECK(usable_bytes(CONTROL(bytes, bytes / 2)) == bytes); });
    }
}

CLAIM("shared.dynamic-only-1d", .says = "Only one-dimensional arrays can be dynamic shared memory.",
      .sources = {tutorial::basics("shared memory: 共享内存")}, .kind = Kind::compile,
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "Only the first dimension has to be left open: extern __shared__ "
                                "int tile[][8] is legal, and gets its rows from the launch.",
                  .seen = {{"default", "accepted"}}}})
{
    CHECK(try_compiling({.code = "extern __shared__ int tile[]@;\n"
                                 "__global__ void kernel(void** out) { *out = &tile[1]; }",
                         .construct = "[8]",
                         .control = "",
                         .diagnostic = "error"}) == Nvcc::rejects);
}

CLAIM("shared.capacity-configurable",
      .says = "Shared capacity can be configured, for example to 32, 48 or 64 KiB.",
      .sources = {tutorial::basics("shared memory: 共享内存")}, .about = {"cudaFuncSetAttribute"})
{
    for (const std::size_t capacity : {32 * KiB, 48 * KiB, 64 * KiB}) {
        variant(size_name(capacity), [&] {
            unsupported_unless(capacity <= most_by_opting_in(), "that much shared memory");
            CHECK(usable_bytes(capacity, capacity) == capacity);
            CHECK(usable_bytes(capacity + 1, capacity) == 0);
        });
    }
}

CLAIM("shared.capacity-48-kib", .says = "A block has 48 KiB of shared memory.",
      .sources = {tutorial::memory_model("1.内存模型")},
      .remark = "The author had an RTX 2080 Ti, which also allows 64 KiB to a kernel that asks.",
      .errata = {{.when = {attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin) > 48 * 1024},
                  .kind = ErratumKind::documentation,
                  .correction = "48 KiB is only the default. A kernel that sets "
                                "cudaFuncAttributeMaxDynamicSharedMemorySize can have up to "
                                "cudaDevAttrMaxSharedMemoryPerBlockOptin, which is several times "
                                "as much on data-centre GPUs.",
                  .seen = {{"at most"}}}})
{
    variant("by default", [] {
        CHECK(device_attribute(cudaDevAttrMaxSharedMemoryPerBlock) == 48 * 1024);
        CHECK(usable_bytes(48 * KiB) == 48 * KiB);
    });
    variant("at most",
            [] { CHECK(usable_bytes(most_by_opting_in(), most_by_opting_in()) == 48 * KiB); });
}
