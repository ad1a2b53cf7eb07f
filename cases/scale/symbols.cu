#include "climb.cuh"

namespace {

/// Every process that loads this file holds the variable, so it is small.
constexpr Ladder to_symbol_size{.top = 1100 * KiB, .dense_until = 256 * KiB};

__device__ Word variable[(to_symbol_size.top + (128 * KiB)) / sizeof(Word)];

const void* symbol()
{
    return &variable;
}

Movers symbol_copiers()
{
    return {
        {MOVER(1, cudaMemcpyToSymbol, symbol(), t.source, t.width, t.to), cudaMemcpyHostToDevice},
        {MOVER(1, cudaMemcpyToSymbolAsync, symbol(), t.source, t.width, t.to, t.kind, t.stream),
         cudaMemcpyHostToDevice},
        {MOVER(1, cudaMemcpyFromSymbol, t.destination, symbol(), t.width, t.from),
         cudaMemcpyDeviceToHost},
        {MOVER(1, cudaMemcpyFromSymbolAsync, t.destination, symbol(), t.width, t.from, t.kind,
               t.stream),
         cudaMemcpyDeviceToHost},
    };
}

} // namespace

CLAIM("scale.copy.symbol",
      .says =
          "A copy from or to a symbol moves just its bytes, at any size and offset up to 1 MiB, "
          "and a thousand times in a row.",
      .sources = {reference("cudaMemcpyToSymbol"), reference("cudaMemcpyToSymbolAsync"),
                  reference("cudaMemcpyFromSymbol"), reference("cudaMemcpyFromSymbolAsync")})
{
    auto* const address =
        static_cast<std::byte*>(OUTPUT_OF(void*, cudaGetSymbolAddress(&out, symbol())));
    const LargeMemory on_device{
        Residence::device, sizeof variable, {address, [](std::byte*) {}}, address};
    const LargeMemory on_host = large_memory(Residence::pinned, room_for(to_symbol_size));
    check_both_ways(symbol_copiers(), on_host, on_device, to_symbol_size, 1024);
}
