#include "kit/kit.hpp"

#include <atomic>

namespace {

/// Each thread moves the value from the far end of the grid to a place that is not its own either.
__global__ void reverse_and_rotate(const int* from, int* to)
{
    const unsigned count = gridDim.x * blockDim.x;
    const unsigned index = (blockIdx.x * blockDim.x) + threadIdx.x;
    to[(index + (count / 2)) % count] = from[count - 1 - index];
}

/// Each thread asks the heap for a few more bytes than the last, and fills them with its number.
__global__ void allocate_and_fill(std::size_t least, char** blocks)
{
    const std::size_t bytes = least + threadIdx.x;
    blocks[threadIdx.x] = static_cast<char*>(malloc(bytes));
    if (blocks[threadIdx.x] != nullptr) {
        memset(blocks[threadIdx.x], static_cast<int>(threadIdx.x), bytes);
    }
}

/// Each thread takes the block of another, reads its last byte, and frees it.
__global__ void read_and_free(std::size_t least, char** blocks, int* last_bytes)
{
    const unsigned other = blockDim.x - 1 - threadIdx.x;
    last_bytes[other] = blocks[other] == nullptr ? -1 : blocks[other][least + other - 1];
    free(blocks[other]);
}

struct HeapRound {
    std::vector<char*> blocks{};
    std::vector<int> last_bytes{};
};

/// One kernel allocates, and the next frees.
HeapRound use_heap(unsigned threads, std::size_t least)
{
    const DeviceArray<char*> blocks(threads);
    const DeviceArray<int> last_bytes(threads);
    allocate_and_fill<<<1, threads>>>(least, blocks);
    read_and_free<<<1, threads>>>(least, blocks, last_bytes);
    return {blocks.read(), last_bytes.read()};
}

std::size_t heap_size()
{
    return OUTPUT_OF(std::size_t, cudaDeviceGetLimit(&out, cudaLimitMallocHeapSize));
}

enum class Fence : std::uint8_t { block, device, system };

struct Mailbox {
    volatile int letter;
    alignas(256) volatile int flag;
};

constexpr int last_letter = 100;

__device__ void fence_at(Fence scope)
{
    if (scope == Fence::block) {
        __threadfence_block();
    } else if (scope == Fence::device) {
        __threadfence();
    } else {
        __threadfence_system();
    }
}

/// The first thread posts letters and flags each. The last, if there is another, counts how often
/// it finds a flag ahead of its letter.
__global__ void post_and_watch(Fence scope, bool flags_early, Mailbox* box, int* surprises)
{
    const unsigned thread = (blockIdx.x * blockDim.x) + threadIdx.x;
    if (thread == 0) {
        for (int number = 1; number <= last_letter; ++number) {
            if (flags_early) {
                box->flag = number;
                spin_microseconds(20);
            }
            box->letter = number;
            fence_at(scope);
            box->flag = number;
        }
    } else if (thread == (gridDim.x * blockDim.x) - 1) {
        spin_until([&] {
            const int flag = box->flag;
            fence_at(scope);
            *surprises += box->letter < flag ? 1 : 0;
            return flag == last_letter;
        });
    }
}

int surprises_on_device(Fence scope, int blocks, int threads)
{
    const DeviceValue<Mailbox> box;
    const DeviceValue<int> surprises;
    const bool flags_early = CONTROL(false, true);
    post_and_watch<<<blocks, threads>>>(scope, flags_early, box, surprises);
    return surprises.read();
}

} // namespace

CLAIM("memory.global-open-to-grid",
      .says = "Any thread of a grid can read and write any location of global memory.",
      .sources = {tutorial::basics("global memory：全局存储器"),
                  tutorial::memory_model("1.内存模型")},
      .remark = "Any location that the program has allocated.", .quick = true)
{
    constexpr int count = 1024 * 256;
    std::vector<int> values = ramp(count);
    const DeviceArray<int> from(values);
    const DeviceArray<int> to(count);
    reverse_and_rotate<<<CONTROL(1024, 512), 256>>>(from, to);
    std::ranges::reverse(values);
    std::ranges::rotate(values, values.begin() + (count / 2));
    CHECK(mismatches(to.read(), values) == 0);
}

CLAIM("memory.global-is-largest", .says = "Global memory makes up most of the GPU's memory.",
      .sources = {tutorial::basics("global memory：全局存储器"),
                  tutorial::memory_model("1.内存模型")},
      .remark = "Most is read as more than 90% of global, L2, constant and shared memory and "
                "registers together.")
{
    cudaDeviceProp gpu{};
    MUST(cudaGetDeviceProperties(&gpu, 0));
    const double per_multiprocessor =
        gpu.sharedMemPerMultiprocessor + (4 * gpu.regsPerMultiprocessor);
    const double all = gpu.totalGlobalMem + gpu.l2CacheSize + gpu.totalConstMem +
                       (gpu.multiProcessorCount * per_multiprocessor);
    const std::size_t space = CONTROL(gpu.totalGlobalMem, gpu.totalConstMem);
    CHECK(space / all > 0.9);
}

CLAIM("memory.heap-blocks-are-aligned",
      .says = "malloc in a kernel gives each thread a block of its own, aligned to 16 bytes.",
      .sources = {guide("Dynamic Global Memory Allocation and Operations")})
{
    std::vector<char*> blocks = use_heap(64, CONTROL(std::size_t{1}, 2 * heap_size())).blocks;
    std::ranges::sort(blocks);
    const bool has_twins = std::ranges::adjacent_find(blocks) != blocks.end();
    CHECK(has_twins == false);
    const auto is_usable = [](const char* block) {
        return block != nullptr && reinterpret_cast<std::uintptr_t>(block) % 16 == 0;
    };
    CHECK(std::ranges::count_if(blocks, is_usable) == 64);
}

CLAIM("memory.heap-outlives-the-kernel",
      .says = "What a thread gets from malloc, another thread can read and free in a later kernel.",
      .sources = {guide("Dynamic Global Memory Allocation and Operations")})
{
    CHECK(use_heap(64, CONTROL(std::size_t{100}, 2 * heap_size())).last_bytes == ramp(64, 0));
}

CLAIM("memory.heap-does-not-grow",
      .says = "malloc in a kernel returns null for more than the heap holds, and free "
              "ignores that.",
      .sources = {guide("Dynamic Global Memory Allocation and Operations"),
                  guide("Heap Memory Allocation")})
{
    const void* const block = use_heap(1, CONTROL(2 * heap_size(), std::size_t{1})).blocks.front();
    CHECK(block == nullptr);
}

CLAIM("memory.fence-in-a-block",
      .says = "No thread of the block sees a write after __threadfence_block ahead of one "
              "before it.",
      .sources = {guide("Memory Fence Functions")})
{
    CHECK(surprises_on_device(Fence::block, 1, 64) == 0);
}

CLAIM("memory.fence-across-the-device",
      .says = "No thread of another block sees a write after __threadfence ahead of one before it.",
      .sources = {guide("Memory Fence Functions")}, .quick = true)
{
    CHECK(surprises_on_device(Fence::device, 2, 1) == 0);
}

CLAIM("memory.fence-for-the-host",
      .says = "The host never sees a write after __threadfence_system ahead of one before it.",
      .sources = {guide("Memory Fence Functions")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1})
{
    const PinnedArray<Mailbox> pinned(1);
    Mailbox* const box = pinned;
    const bool flags_early = CONTROL(false, true);
    post_and_watch<<<1, 1>>>(Fence::system, flags_early, box, nullptr);
    int surprises = 0;
    while (cudaStreamQuery(nullptr) == cudaErrorNotReady) {
        const int flag = box->flag;
        std::atomic_thread_fence(std::memory_order_seq_cst);
        surprises += box->letter < flag ? 1 : 0;
    }
    synchronize();
    CHECK(surprises == 0);
}
