#include "kit/kit.hpp"

namespace {

using Bytes = std::vector<unsigned char>;

__device__ unsigned char symbol[8];

// The runtime's C functions take a symbol as an untyped address. Its C++ overloads would do too,
// but the claims are about these.
const void* const symbol_address = symbol;

__global__ void fill_symbol()
{
    symbol[threadIdx.x] = 10 + threadIdx.x;
}

__global__ void read_symbol(unsigned char* copy)
{
    copy[threadIdx.x] = symbol[threadIdx.x];
}

/// Sets the symbol to 10, 11, … 17 without a symbol copy.
void reset_symbol()
{
    fill_symbol<<<1, sizeof symbol>>>();
    synchronize();
}

Bytes symbol_as_kernels_see_it()
{
    const DeviceArray<unsigned char> copy(sizeof symbol);
    read_symbol<<<1, sizeof symbol>>>(copy);
    return copy.read();
}

Compilation program_that_prints_defaults()
{
    return build_program(R"(#include <cstdio>
static cudaError_t show(size_t offset, cudaMemcpyKind kind)
{
    printf("%zu, %s\n", offset, kind == cudaMemcpyHostToDevice   ? "host to device"
                                : kind == cudaMemcpyDeviceToHost ? "device to host" : "another");
    return cudaSuccess;
}
cudaError_t cudaMemcpyToSymbol(const void*, const void*, size_t, size_t at, cudaMemcpyKind kind)
{
    return show(at, kind);
}
cudaError_t cudaMemcpyFromSymbol(void*, const void*, size_t, size_t at, cudaMemcpyKind kind)
{
    return show(at, kind);
}
int main()
{
    const void* const symbol = nullptr;
    cudaMemcpyToSymbol(symbol, nullptr, 0);
    cudaMemcpyFromSymbol(nullptr, symbol, 0);
})");
}

} // namespace

CLAIM("symbols.partial-copy",
      .says = "A symbol copy moves only the bytes asked for, however long the host array is.",
      .sources = {tutorial::basics("示例代码"), reference("cudaMemcpyToSymbol"),
                  reference("cudaMemcpyFromSymbol")})
{
    variant("to the symbol", [] {
        reset_symbol();
        const Bytes host{1, 2, 3, 4, 5, 6, 7, 8, 9, 10};
        MUST(cudaMemcpyToSymbol(symbol_address, host.data(), 3));
        CHECK(symbol_as_kernels_see_it() == Bytes{1, 2, 3, 13, 14, 15, 16, 17});
    });
    variant("from the symbol", [] {
        reset_symbol();
        Bytes host(10);
        MUST(cudaMemcpyFromSymbol(host.data(), symbol_address, 3));
        CHECK(host == Bytes{10, 11, 12, 0, 0, 0, 0, 0, 0, 0});
    });
}

CLAIM("symbols.offset-copy",
      .says = "A symbol copy's offset selects a byte position inside the symbol, in both "
              "directions.",
      .sources = {tutorial::basics("示例代码"), reference("cudaMemcpyToSymbol"),
                  reference("cudaMemcpyFromSymbol")})
{
    variant("to the symbol", [] {
        reset_symbol();
        const Bytes host{1, 2};
        MUST(cudaMemcpyToSymbol(symbol_address, host.data(), 2, 3));
        CHECK(symbol_as_kernels_see_it() == Bytes{10, 11, 12, 1, 2, 15, 16, 17});
    });
    variant("from the symbol", [] {
        reset_symbol();
        Bytes host(3);
        MUST(cudaMemcpyFromSymbol(host.data(), symbol_address, 3, 5));
        CHECK(host == Bytes{15, 16, 17});
    });
}

CLAIM(
    "symbols.copy-defaults",
    .says = "A symbol copy's offset defaults to 0, and its direction to host-to-device (to) or "
            "device-to-host (from).",
    .sources = {tutorial::basics("cudaMemcpyToSymbol()"),
                tutorial::basics("cudaMemcpyFromSymbol()")},
    .about = {"cudaMemcpyToSymbol", "cudaMemcpyFromSymbol"},
    .remark = "No copy tells these directions from cudaMemcpyDefault, so a program also defines "
              "the two functions itself, and prints what the header passes them.",
    .compiles = [] { program_that_prints_defaults(); })
{
    reset_symbol();
    const Bytes sent{1, 2};
    Bytes received(3);
    CHECK_SUCCEEDS(cudaMemcpyToSymbol(symbol_address, sent.data(), 2));
    CHECK_SUCCEEDS(cudaMemcpyFromSymbol(received.data(), symbol_address, 3));
    CHECK(received == Bytes{1, 2, 12});
    variant("as declared", [] {
        CHECK(run_program(program_that_prints_defaults()).lines ==
              Lines{"0, host to device", "0, device to host"});
    });
}

CLAIM("symbols.copy-from", .says = "cudaMemcpyFromSymbol reads back what a kernel wrote.",
      .sources = {tutorial::basics("cudaMemcpyFromSymbol()"), reference("cudaMemcpyFromSymbol")},
      .quick = true)
{
    reset_symbol();
    Bytes host(sizeof symbol);
    MUST(cudaMemcpyFromSymbol(host.data(), symbol_address, sizeof symbol));
    CHECK(host == Bytes{10, 11, 12, 13, 14, 15, 16, 17});
}

CLAIM("symbols.copy-waits-for-kernel",
      .says = "cudaMemcpyFromSymbol after a default-stream launch sees the kernel's result with no "
              "synchronize.",
      .sources = {tutorial::basics("global memory：全局存储器")}, .about = {"cudaMemcpyFromSymbol"})
{
    Bytes host(2);
    MUST(cudaMemcpyToSymbol(symbol_address, host.data(), 2));
    const Gate gate;
    fill_symbol<<<1, sizeof symbol>>>();
    CHECK(gate.while_closed([&] { MUST(cudaMemcpyFromSymbol(host.data(), symbol_address, 2)); },
                            little_patience) == Call::blocks);
    CHECK(host == Bytes{10, 11});
}
