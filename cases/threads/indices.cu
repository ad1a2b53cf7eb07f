#include "kit/kit.hpp"

namespace {

struct Extremes {
    unsigned lowest_block_reversed; // as ~index, so that zeroed memory is a fair start
    unsigned lowest_thread_reversed;
    unsigned highest_block;
    unsigned highest_thread;
};

__global__ void find_extremes(Extremes* seen)
{
    atomicMax(&seen->lowest_block_reversed, ~blockIdx.x);
    atomicMax(&seen->lowest_thread_reversed, ~threadIdx.x);
    atomicMax(&seen->highest_block, blockIdx.x);
    atomicMax(&seen->highest_thread, threadIdx.x);
}

__global__ void count_holders(int* holders, unsigned indices)
{
    const unsigned index = (blockIdx.x * blockDim.x) + threadIdx.x;
    if (index < indices) {
        atomicAdd(&holders[index], 1);
    }
}

__global__ void count_visits(int* visits, unsigned width, unsigned height)
{
    const unsigned column = (blockIdx.x * blockDim.x) + threadIdx.x;
    const unsigned row = (blockIdx.y * blockDim.y) + threadIdx.y;
    if (column < width && row < height) {
        atomicAdd(&visits[(row * width) + column], 1);
    }
}

enum class Order : std::uint8_t { xyz, zyx };

/// Stores each thread's lane, as the hardware has it, at the thread's position in that order.
__global__ void store_lanes(Order order, unsigned* lanes)
{
    unsigned lane = 0;
    asm("mov.u32 %0, %%laneid;" : "=r"(lane));
    const unsigned xyz = threadIdx.x + (blockDim.x * (threadIdx.y + (blockDim.y * threadIdx.z)));
    const unsigned zyx = threadIdx.z + (blockDim.z * (threadIdx.y + (blockDim.y * threadIdx.x)));
    lanes[order == Order::xyz ? xyz : zyx] = lane;
}

} // namespace

CLAIM("threads.index-ranges",
      .says = "blockIdx runs from 0 to gridDim-1, and threadIdx from 0 to blockDim-1.",
      .sources = {tutorial::basics("add 1.0")})
{
    const DeviceValue<Extremes> extremes;
    find_extremes<<<70'000, CONTROL(33, 32)>>>(extremes);
    const Extremes seen = extremes.read();
    CHECK(~seen.lowest_block_reversed == 0);
    CHECK(seen.highest_block == 69'999);
    CHECK(~seen.lowest_thread_reversed == 0);
    CHECK(seen.highest_thread == 32);
}

CLAIM("threads.global-index-unique",
      .says = "blockIdx * blockDim + threadIdx numbers every thread exactly once.",
      .sources = {tutorial::basics("add 1.0"), tutorial::notes("索引计算")},
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "The formula is 32-bit arithmetic, and a grid may have more "
                                "threads than that counts, so the index wraps and two threads "
                                "share a number. Cast blockIdx.x to size_t before multiplying.",
                  .seen = {{"more than 2^32 threads", "[2, 2, 2, 2]"}}}})
{
    variant("1000 blocks of 96", [] {
        const DeviceArray<int> holders(96'000);
        count_holders<<<1000, 96>>>(holders, 96'000);
        CHECK(mismatches(holders.read(), std::vector(96'000, 1)) == 0);
    });
    variant("more than 2^32 threads", [] {
        unsupported_unless(device_attribute(cudaDevAttrMultiProcessorCount) >= 40,
                           "40 multiprocessors, to finish so many threads within the time allowed");
        const DeviceArray<int> holders(4);
        count_holders<<<(1U << 22U) + 1, 1024>>>(holders, 4);
        CHECK(holders.read() == std::vector(4, 1));
    });
}

CLAIM("threads.global-index-2d",
      .says = "The same formula on x and y covers a 2-D domain exactly once, whatever the shape of "
              "the blocks and the grid.",
      .sources = {tutorial::notes("索引计算")})
{
    const auto check_covers = [](dim3 block, unsigned width, unsigned height) {
        const dim3 grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
        const DeviceArray<int> visits(std::size_t{width} * height);
        count_visits<<<dim3(grid.x, CONTROL(grid.y, 1U)), block>>>(visits, width, height);
        CHECK(mismatches(visits.read(), std::vector(visits.size(), 1)) == 0);
    };
    variant("blocks that overhang both edges", [&] { check_covers({16, 8}, 100, 37); });
    variant("rows that split warps", [&] { check_covers({7, 13}, 100, 37); });
    variant("blocks of one column", [&] { check_covers({1, 1024}, 3, 2500); });
    variant("65,535 blocks in y", [&] { check_covers({2, 2}, 2, 2 * 65'535); });
    variant("more blocks in x than 16 bits count", [&] { check_covers({2, 2}, 2 * 70'000, 2); });
}

CLAIM("threads.x-varies-fastest", .says = "Threads are laid out x first, then y, then z.",
      .sources = {tutorial::notes("线程模型")},
      .remark = "The layout shows in how a block's threads fill the lanes of a warp.")
{
    for (const dim3 block : {dim3(4, 4, 2), dim3(2, 3, 5)}) {
        variant(text(block.x, " by ", block.y, " by ", block.z), [&] {
            const DeviceArray<unsigned> lanes(block.x * block.y * block.z);
            store_lanes<<<1, block>>>(CONTROL(Order::xyz, Order::zyx), lanes);
            CHECK(lanes.read() == ramp(lanes.size(), 0U));
        });
    }
}

CLAIM("threads.builtin-types",
      .says = "gridDim and blockDim are dim3; blockIdx and threadIdx are uint3.",
      .sources = {tutorial::basics("CUDA线程的组织")}, .kind = Kind::compile)
{
    const auto has_type = [](const char* variable, const char* type) {
        return compile(text("template <class T> __device__ void is(const T*) {}\n",
                            "__global__ void kernel() { is<", type, ">((decltype(", variable,
                            ")*)nullptr); }"),
                       {"-ptx"})
                   .answer == Nvcc::accepts;
    };
    REQUIRE(has_type("gridDim", "uint3") != has_type("gridDim", "dim3"));
    CHECK(has_type(CONTROL("gridDim", "blockIdx"), "dim3"));
    CHECK(has_type("blockDim", "dim3"));
    CHECK(has_type("blockIdx", "uint3"));
    CHECK(has_type("threadIdx", "uint3"));
}
