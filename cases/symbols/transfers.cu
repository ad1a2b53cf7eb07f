#include "kit/kit.hpp"

namespace {

__device__ int global_table[4];

__constant__ int constant_table[4];

// The C functions take a symbol as an untyped address. An array would select the C++ overloads.
const void* const global_symbol = global_table;

const void* const constant_symbol = constant_table;

__global__ void number_table()
{
    global_table[threadIdx.x] = static_cast<int>(10 + threadIdx.x);
}

__global__ void read_table(bool is_constant, int* seen)
{
    seen[threadIdx.x] = is_constant ? constant_table[threadIdx.x] : global_table[threadIdx.x];
}

/// Sets the global table to 10, 11, 12, 13 without a symbol copy.
void reset_table()
{
    number_table<<<1, 4>>>();
    synchronize();
}

std::vector<int> table_in_kernels(const void* symbol = global_symbol)
{
    const DeviceArray<int> seen(4);
    read_table<<<1, 4>>>(symbol == constant_symbol, seen);
    return seen.read();
}

/// Copies one int between `memory` and the start of a symbol.
using SymbolCopy = std::function<cudaError_t(const void* symbol, int* memory, cudaMemcpyKind kind)>;

void with_copies_to_symbol(const std::function<void(const SymbolCopy&)>& check)
{
    variant("cudaMemcpyToSymbol", [&] {
        check([](const void* symbol, const int* memory, cudaMemcpyKind kind) {
            return cleared(cudaMemcpyToSymbol(symbol, memory, sizeof(int), 0, kind));
        });
    });
    variant("cudaMemcpyToSymbolAsync", [&] {
        const Stream stream;
        check([&](const void* symbol, const int* memory, cudaMemcpyKind kind) {
            return cleared(cudaMemcpyToSymbolAsync(symbol, memory, sizeof(int), 0, kind, stream));
        });
    });
}

void with_copies_from_symbol(const std::function<void(const SymbolCopy&)>& check)
{
    variant("cudaMemcpyFromSymbol", [&] {
        check([](const void* symbol, int* memory, cudaMemcpyKind kind) {
            return cleared(cudaMemcpyFromSymbol(memory, symbol, sizeof(int), 0, kind));
        });
    });
    variant("cudaMemcpyFromSymbolAsync", [&] {
        const Stream stream;
        check([&](const void* symbol, int* memory, cudaMemcpyKind kind) {
            return cleared(cudaMemcpyFromSymbolAsync(memory, symbol, sizeof(int), 0, kind, stream));
        });
    });
}

/// All four symbol copies must work with this memory and kind.
template <Space space>
void check_symbol_copies(cudaMemcpyKind kind)
{
    with_copies_to_symbol([&](const SymbolCopy& copy) {
        const Array<int, space> source(std::vector{7});
        reset_table();
        CHECK(copy(global_symbol, source, kind) == cudaSuccess);
        CHECK(table_in_kernels() == std::vector{7, 11, 12, 13});
    });
    with_copies_from_symbol([&](const SymbolCopy& copy) {
        const Array<int, space> target(1);
        reset_table();
        CHECK(copy(global_symbol, target, kind) == cudaSuccess);
        CHECK(target.read() == std::vector{10});
    });
}

/// Makes a variant of each host address that programs mistake for a symbol.
void with_non_symbols(const std::function<void(const void*)>& check)
{
    const int on_host = 0;
    variant("a host variable", [&] { check(&on_host); });
    variant("a variable's name", [&] { check("global_table"); });
}

constexpr std::array non_symbols{"a host variable", "a variable's name", "null",
                                 "allocated device memory", "a kernel"};

/// Prints what cudaGetSymbolAddress answers for each of those, in that order.
void print_addresses_of_non_symbols()
{
    int on_host = 0;
    const DeviceValue<int> allocated;
    const std::array<const void*, non_symbols.size()> symbols{
        &on_host, "global_table", nullptr, allocated.data(),
        reinterpret_cast<const void*>(number_table)};
    for (const void* symbol : symbols) {
        void* address = &on_host;
        const cudaError_t result = cleared(cudaGetSymbolAddress(&address, symbol));
        std::puts(text(result, address == &on_host ? ", output kept" : ", output changed").c_str());
        std::fflush(stdout);
    }
}

} // namespace

CLAIM("symbols.async-copy-to",
      .says = "cudaMemcpyToSymbolAsync writes count bytes at a byte offset into a __device__ or "
              "__constant__ variable, and leaves the rest alone.",
      .sources = {reference("cudaMemcpyToSymbolAsync")})
{
    const Stream stream;
    const auto check = [&](const void* symbol) {
        std::vector expected = table_in_kernels(symbol);
        expected[1] = ~expected[1];
        expected[2] = ~expected[2];
        const std::vector sent{expected[1], expected[2], ~expected[3]};
        MUST(cudaMemcpyToSymbolAsync(symbol, sent.data(), 8, 4, cudaMemcpyHostToDevice, stream));
        CHECK(table_in_kernels(symbol) == expected);
    };
    variant("__device__", [&] { check(global_symbol); });
    variant("__constant__", [&] { check(constant_symbol); });
}

CLAIM("symbols.async-copy-from",
      .says = "cudaMemcpyFromSymbolAsync reads count bytes from a byte offset into a __device__ or "
              "__constant__ variable.",
      .sources = {reference("cudaMemcpyFromSymbolAsync")})
{
    const Stream stream;
    const auto check = [&](const void* symbol) {
        const PinnedArray<int> target(3);
        MUST(cudaMemcpyToSymbol(symbol, ramp(4).data(), 4 * sizeof(int)));
        MUST(cudaMemcpyFromSymbolAsync(target, symbol, 8, 4, cudaMemcpyDeviceToHost, stream));
        CHECK(target.read() == std::vector{2, 3, 0});
    };
    variant("__device__", [&] { check(global_symbol); });
    variant("__constant__", [&] { check(constant_symbol); });
}

CLAIM("symbols.async-copy-is-queued",
      .says = "An Async symbol copy with pinned or device memory returns at once, and takes its "
              "turn in the stream.",
      .sources = {reference_section("API synchronization behavior"),
                  reference("cudaMemcpyToSymbolAsync"), reference("cudaMemcpyFromSymbolAsync")})
{
    const auto check = [](const auto& values, cudaMemcpyKind there, cudaMemcpyKind back) {
        const Stream stream{cudaStreamNonBlocking};
        const auto round_trip = [&] {
            MUST(cudaMemcpyToSymbolAsync(global_symbol, values, sizeof(int), 0, there, stream));
            MUST(
                cudaMemcpyFromSymbolAsync(values + 1, global_symbol, sizeof(int), 0, back, stream));
            appending(values + 1, 8).queue(stream);
        };
        round_trip(); // the first use loads the variable
        synchronize();
        const Gate gate{stream};
        storing(values, 7).queue(stream);
        CHECK(gate.while_closed(round_trip) == Call::returns);
        CHECK(values.read() == std::vector{7, 78});
    };
    variant("pinned",
            [&] { check(PinnedArray<int>(2), cudaMemcpyHostToDevice, cudaMemcpyDeviceToHost); });
    variant("device", [&] {
        check(DeviceArray<int>(2), cudaMemcpyDeviceToDevice, cudaMemcpyDeviceToDevice);
    });
}

CLAIM("symbols.copy-within-device",
      .says = "With cudaMemcpyDeviceToDevice, the other end of a symbol copy is device memory.",
      .sources = {reference("cudaMemcpyToSymbol"), reference("cudaMemcpyToSymbolAsync"),
                  reference("cudaMemcpyFromSymbol"), reference("cudaMemcpyFromSymbolAsync")})
{
    check_symbol_copies<Space::device>(cudaMemcpyDeviceToDevice);
}

CLAIM("symbols.copy-within-device-does-not-wait",
      .says = "A symbol copy within the device returns without waiting for earlier work, even "
              "without Async.",
      .sources = {reference_section("API synchronization behavior"),
                  reference("cudaMemcpyToSymbol"), reference("cudaMemcpyFromSymbol")})
{
    const DeviceArray<int> values(2);
    const auto round_trip = [&] {
        constexpr cudaMemcpyKind kind = cudaMemcpyDeviceToDevice;
        MUST(cudaMemcpyToSymbol(global_symbol, values, sizeof(int), 0, kind));
        MUST(cudaMemcpyFromSymbol(values + 1, global_symbol, sizeof(int), 0, kind));
    };
    round_trip(); // the first use loads the variable
    synchronize();
    const Gate gate;
    storing(values, 7).queue();
    CHECK(gate.while_closed(round_trip) == Call::returns);
    CHECK(values.read() == std::vector{7, 7});
}

CLAIM("symbols.copy-default-infers-direction",
      .says = "A symbol copy with cudaMemcpyDefault infers where its other end lies.",
      .sources = {reference("cudaMemcpyToSymbol"), reference("cudaMemcpyToSymbolAsync"),
                  reference("cudaMemcpyFromSymbol"), reference("cudaMemcpyFromSymbolAsync")},
      .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1})
{
    variant("pinned", [] { check_symbol_copies<Space::pinned>(cudaMemcpyDefault); });
    variant("device", [] { check_symbol_copies<Space::device>(cudaMemcpyDefault); });
}

CLAIM("symbols.copy-refuses-direction",
      .says = "A symbol copy returns cudaErrorInvalidMemcpyDirection for a kind that puts the "
              "symbol on the host.",
      .sources = {reference("cudaMemcpyToSymbol"), reference("cudaMemcpyToSymbolAsync"),
                  reference("cudaMemcpyFromSymbol"), reference("cudaMemcpyFromSymbolAsync")},
      .remark = "The reference allows three kinds for each, and lists this code for a bad kind.")
{
    const PinnedArray<int> host(1);
    const DeviceArray<int> device(1);
    with_copies_to_symbol([&](const SymbolCopy& copy) {
        CHECK(copy(global_symbol, host, cudaMemcpyHostToHost) == cudaErrorInvalidMemcpyDirection);
        CHECK(copy(global_symbol, device, cudaMemcpyDeviceToHost) ==
              cudaErrorInvalidMemcpyDirection);
    });
    with_copies_from_symbol([&](const SymbolCopy& copy) {
        CHECK(copy(global_symbol, host, cudaMemcpyHostToHost) == cudaErrorInvalidMemcpyDirection);
        CHECK(copy(global_symbol, device, cudaMemcpyHostToDevice) ==
              cudaErrorInvalidMemcpyDirection);
    });
}

CLAIM("symbols.copy-refuses-non-symbol",
      .says = "A symbol copy returns cudaErrorInvalidSymbol for a host variable, and for a device "
              "variable's name as a string.",
      .sources = {reference("cudaMemcpyToSymbol"), reference("cudaMemcpyToSymbolAsync"),
                  reference("cudaMemcpyFromSymbol"), reference("cudaMemcpyFromSymbolAsync")})
{
    const DeviceArray<int> device(1);
    const auto check = [&](const SymbolCopy& copy) {
        with_non_symbols([&](const void* symbol) {
            CHECK(copy(symbol, device, cudaMemcpyDeviceToDevice) == cudaErrorInvalidSymbol);
        });
    };
    with_copies_to_symbol(check);
    with_copies_from_symbol(check);
}

CLAIM("symbols.address-of-non-symbol",
      .says = "For anything but a variable in global or constant memory, cudaGetSymbolAddress "
              "returns cudaErrorInvalidSymbol and leaves its output as it was.",
      .sources = {reference("cudaGetSymbolAddress")}, .kind = Kind::own_process,
      .variables = one_queue(),
      .errata = {{.when = {toolkit < "13.0"},
                  .kind = ErratumKind::fault,
                  .cause = "device-pointer-as-symbol",
                  .correction = "cudaGetSymbolAddress crashes the process when given a pointer "
                                "from cudaMalloc. Toolkit 13 returns the documented code.",
                  .seen = {{"default", "SIGSEGV"}}}},
      .shares_gpu = true)
{
    const ChildRun run = run_in_child([] { print_addresses_of_non_symbols(); });
    CHECK(run.ending == "exit 0");
    for (std::size_t index = 0; index < run.lines.size(); ++index) {
        variant(non_symbols.at(index),
                [&] { CHECK(run.lines[index] == "cudaErrorInvalidSymbol, output kept"); });
    }
    if (run.lines.size() < non_symbols.size()) {
        observe("the process ends at", non_symbols.at(run.lines.size()));
    }
}

CLAIM("symbols.size-of-non-symbol",
      .says = "For a host variable, and for a device variable's name as a string, "
              "cudaGetSymbolSize returns cudaErrorInvalidSymbol and leaves its output as it was.",
      .sources = {reference("cudaGetSymbolSize")})
{
    with_non_symbols([](const void* symbol) {
        std::size_t size = 77;
        CHECK_FAILS(cudaGetSymbolSize(&size, symbol), cudaErrorInvalidSymbol);
        CHECK(size == 77);
    });
}

CLAIM("symbols.address-works-in-kernels",
      .says = "The address from cudaGetSymbolAddress is a __device__ variable's own: what a kernel "
              "stores through it, others find under the variable's name.",
      .sources = {reference("cudaGetSymbolAddress")})
{
    reset_table();
    void* address = nullptr;
    MUST(cudaGetSymbolAddress(&address, global_symbol));
    REQUIRE(address != nullptr);
    storing(static_cast<int*>(address), 7).queue();
    CHECK(table_in_kernels() == std::vector{7, 11, 12, 13});
    observe("memory type", memory_type_of(address));
}
