#include "kit/kit.hpp"

namespace {

__device__ int in_global[3];
__constant__ int in_constant[5];

/// One of the two variables, as the runtime's C functions take it.
struct Symbol {
    const char* qualifier;
    const void* address;
    std::size_t bytes;
    bool is_constant;
};

const Symbol both[]{{"__device__", in_global, sizeof in_global, false},
                    {"__constant__", in_constant, sizeof in_constant, true}};

__global__ void read_first_element(bool of_constant, int* seen)
{
    seen[(blockIdx.x * blockDim.x) + threadIdx.x] = of_constant ? in_constant[0] : in_global[0];
}

std::vector<int> as_threads_see(const Symbol& symbol, unsigned blocks = 1, unsigned threads = 1)
{
    const DeviceArray<int> seen(blocks * threads);
    read_first_element<<<blocks, threads>>>(symbol.is_constant, seen);
    return seen.read();
}

void set(const Symbol& symbol, int value)
{
    MUST(cudaMemcpyToSymbol(symbol.address, &value, sizeof value));
}

int read_directly(const Symbol& symbol)
{
    return *static_cast<const volatile int*>(symbol.address);
}

int read_by_copy(const Symbol& symbol)
{
    return OUTPUT_OF(int, cudaMemcpyFromSymbol(&out, symbol.address, sizeof out));
}

enum class Qualifier : std::uint8_t { device, shared };

__global__ void ask_is_global(Qualifier qualifier, bool* is_global)
{
    __shared__ int in_shared[1];
    // Volatile, or the compiler answers.
    const void* volatile address = qualifier == Qualifier::device ? in_global : in_shared;
    *is_global = __isGlobal(address) != 0;
}

__device__ int counter = 100;

__global__ void take_and_increment(int* taken)
{
    *taken = counter++;
}

int next_count()
{
    const DeviceValue<int> taken;
    take_and_increment<<<1, 1>>>(taken);
    return taken.read();
}

__device__ int initialized[3] = {4, 5, 6};
__device__ int uninitialized[3];

__global__ void read_three(bool of_initialized, int* seen)
{
    seen[threadIdx.x] = (of_initialized ? initialized : uninitialized)[threadIdx.x];
}

} // namespace

CLAIM("symbols.device-variable-is-global", .says = "A __device__ variable lives in global memory.",
      .sources = {tutorial::basics("变量类型限定符"), tutorial::memory_model("2.内存实例")})
{
    const DeviceValue<bool> is_global;
    ask_is_global<<<1, 1>>>(CONTROL(Qualifier::device, Qualifier::shared), is_global);
    CHECK(is_global.read());
}

CLAIM("symbols.device-variable-context-lifetime",
      .says = "A __device__ variable keeps its value across launches, for as long as the context "
              "lives.",
      .sources = {tutorial::basics("变量类型限定符")}, .about = {"cudaDeviceReset"},
      .kind = Kind::own_process, .variables = one_queue(), .shares_gpu = true)
{
    const int first = next_count();
    variant("in the next launch", [&] { CHECK(next_count() == first + 1); });
    variant("in the next context", [] {
        MUST(cudaDeviceReset());
        CHECK(next_count() == 100);
    });
}

CLAIM("symbols.visible-to-all-threads",
      .says = "Every thread of a grid can read __device__ and __constant__ variables.",
      .sources = {tutorial::basics("变量类型限定符")})
{
    for (const Symbol& symbol : both) {
        variant(symbol.qualifier, [&] {
            set(symbol, 21);
            const std::vector seen = as_threads_see(symbol, CONTROL(500, 499), 256);
            CHECK(mismatches(seen, std::vector(500 * 256, 21)) == 0);
        });
    }
}

CLAIM("symbols.invisible-to-host-code",
      .says = "Host code that names a __device__ variable directly does not get the device's "
              "value.",
      .sources = {tutorial::basics("变量类型限定符"), tutorial::basics("cudaMemcpyToSymbol()")},
      .remark = "On the host the name stands for a placeholder, by whose address the runtime finds "
                "the real variable.")
{
    for (const Symbol& symbol : both) {
        variant(symbol.qualifier, [&] {
            set(symbol, 22);
            REQUIRE(as_threads_see(symbol) == std::vector{22});
            const int on_host = CONTROL(read_directly, read_by_copy)(symbol);
            CHECK(on_host != 22);
        });
    }
}

CLAIM("symbols.address-and-size",
      .says = "cudaGetSymbolAddress and cudaGetSymbolSize give a symbol's device address and size.",
      .sources = {tutorial::basics("变量类型限定符"), reference("cudaGetSymbolAddress"),
                  reference("cudaGetSymbolSize")})
{
    for (const Symbol& symbol : both) {
        variant(symbol.qualifier, [&] {
            void* address = nullptr;
            std::size_t bytes = 0;
            MUST(cudaGetSymbolAddress(&address, symbol.address));
            MUST(cudaGetSymbolSize(&bytes, symbol.address));
            CHECK(bytes == symbol.bytes);
            set(symbol, 0);
            MUST(cudaMemset(address, 1, sizeof(int)));
            CHECK(as_threads_see(symbol) == std::vector{0x01010101});
        });
    }
}

CLAIM("symbols.copy-to", .says = "cudaMemcpyToSymbol writes __device__ and __constant__ variables.",
      .sources = {tutorial::basics("cudaMemcpyToSymbol()"), reference("cudaMemcpyToSymbol")},
      .quick = true)
{
    for (const Symbol& symbol : both) {
        variant(symbol.qualifier, [&] {
            const int value = ~as_threads_see(symbol).front(); // new in every byte
            CHECK_SUCCEEDS(cudaMemcpyToSymbol(symbol.address, &value, sizeof value));
            CHECK(as_threads_see(symbol) == std::vector{value});
        });
    }
}

CLAIM("symbols.copy-from-constant",
      .says = "cudaMemcpyFromSymbol also reads __constant__ variables.",
      .sources = {tutorial::basics("cudaMemcpyFromSymbol()"), reference("cudaMemcpyFromSymbol")})
{
    const Symbol& constant = both[1];
    set(constant, 24);
    int value = 0;
    CHECK_SUCCEEDS(cudaMemcpyFromSymbol(&value, constant.address, sizeof value));
    CHECK(value == 24);
}

CLAIM("symbols.initializer",
      .says = "A __device__ variable can be initialized where it is defined.",
      .sources = {tutorial::basics("global memory：全局存储器")})
{
    const DeviceArray<int> seen(3);
    read_three<<<1, 3>>>(CONTROL(true, false), seen);
    CHECK(seen.read() == std::vector{4, 5, 6});
}
