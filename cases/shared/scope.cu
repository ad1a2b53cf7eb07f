#include "kit/kit.hpp"

namespace {

enum class Place : std::uint8_t { shared, local, global };

volatile __device__ unsigned in_global;

/// Every thread reads what the block's first thread wrote, `microseconds` later.
__global__ void read_own_block_number(Place place, unsigned microseconds, unsigned* seen)
{
    volatile __shared__ unsigned in_shared;
    volatile unsigned in_local = 0;
    volatile unsigned& elsewhere = place == Place::local ? in_local : in_global;
    volatile unsigned& block_number = place == Place::shared ? in_shared : elsewhere;
    if (threadIdx.x == 0) {
        block_number = blockIdx.x + 1;
    }
    __syncthreads();
    spin_microseconds(microseconds);
    seen[(threadIdx.x * gridDim.x) + blockIdx.x] = block_number;
}

std::size_t wrong_block_numbers(Place place, unsigned blocks, unsigned threads,
                                unsigned microseconds)
{
    const DeviceArray<unsigned> seen(blocks * threads);
    read_own_block_number<<<blocks, threads>>>(place, microseconds, seen);
    std::vector<unsigned> expected(seen.size());
    for (std::size_t index = 0; index < expected.size(); ++index) {
        expected[index] = (index % blocks) + 1;
    }
    return mismatches(seen.read(), expected);
}

__shared__ int at_file_scope;

/// The grid's first thread writes, and its second reads.
__global__ void use_both_scopes(int* seen)
{
    __shared__ int in_kernel;
    const unsigned thread = (blockIdx.x * blockDim.x) + threadIdx.x;
    if (threadIdx.x == 0) {
        at_file_scope = thread == 0 ? 1 : 0;
        in_kernel = thread == 0 ? 2 : 0;
    }
    __syncthreads();
    if (thread == 1) {
        seen[0] = at_file_scope;
        seen[1] = in_kernel;
    }
}

/// Block 0 reads the variable in which block 1 has put its number.
Compilation peek_through_cluster()
{
    return compile(R"(extern "C" __global__ void __cluster_dims__(2) kernel(int* seen)
{
    __shared__ int number;
    number = blockIdx.x;
    __cluster_barrier_arrive(); __cluster_barrier_wait();
    if (blockIdx.x == 0) *seen = *(int*)__cluster_map_shared_rank(&number, 1);
    __cluster_barrier_arrive(); __cluster_barrier_wait();
})",
                   {"-fatbin", "-arch=sm_90"});
}

} // namespace

CLAIM("shared.seen-by-whole-block",
      .says = "After __syncthreads every thread of a block sees the same shared values.",
      .sources = {tutorial::basics("shared memory: 共享内存"),
                  tutorial::memory_model("2.内存实例")})
{
    const Place place = CONTROL(Place::shared, Place::local);
    for (const unsigned threads : {3, 1024}) {
        variant(text(threads, " threads"),
                [&] { CHECK(wrong_block_numbers(place, 1, threads, 0) == 0); });
    }
}

CLAIM("shared.separate-per-block", .says = "Each block has its own copy of a __shared__ variable.",
      .sources = {tutorial::basics("变量类型限定符"), tutorial::memory_model("1.内存模型")},
      .remark = "The blocks linger, so that several share each multiprocessor.", .quick = true)
{
    const unsigned blocks = 4 * device_attribute(cudaDevAttrMultiProcessorCount);
    CHECK(wrong_block_numbers(CONTROL(Place::shared, Place::global), blocks, 32, 100) == 0);
}

CLAIM("shared.block-lifetime",
      .says = "A __shared__ variable keeps its value for as long as its block runs.",
      .sources = {tutorial::basics("变量类型限定符")})
{
    CHECK(wrong_block_numbers(CONTROL(Place::shared, Place::global), 8, 64, 5000) == 0);
}

CLAIM(
    "shared.closed-to-other-blocks",
    .says = "Only the threads of its own block can reach a block's shared memory.",
    .sources = {tutorial::basics("变量类型限定符")},
    .needs = {attribute(cudaDevAttrClusterLaunch) == 1},
    .remark = "Without clusters no code can even name another block's shared memory.",
    .compiles = [] { peek_through_cluster(); },
    .errata = {{.kind = ErratumKind::documentation,
                .correction = "From compute capability 9.0 the blocks of a cluster can read and "
                              "write each other's shared memory. NVIDIA calls this distributed "
                              "shared memory.",
                .seen = {{"default", "1"}}}})
{
    const DeviceValue<int> block_reached;
    MUST(run_image(peek_through_cluster(), block_reached, 2));
    CHECK(block_reached.read() == 0);
}

CLAIM("shared.address-not-constant", .says = "A __shared__ variable has no constant address.",
      .sources = {tutorial::basics("变量类型限定符")}, .kind = Kind::compile)
{
    CHECK(try_compiling(
              {.code = "@ int x;\n__global__ void kernel() { constexpr int* p = &x; *p = 1; }",
               .construct = "__shared__",
               .control = "__device__",
               .diagnostic = "must have a constant value"}) == Nvcc::rejects);
}

CLAIM("shared.file-or-kernel-scope",
      .says = "A __shared__ variable can be declared inside a kernel or at file scope.",
      .sources = {tutorial::basics("shared memory: 共享内存"),
                  tutorial::memory_model("2.内存实例")})
{
    const DeviceArray<int> seen(2);
    const int blocks = CONTROL(1, 2);
    use_both_scopes<<<blocks, 2 / blocks>>>(seen);
    CHECK(seen.read() == std::vector{1, 2});
}
