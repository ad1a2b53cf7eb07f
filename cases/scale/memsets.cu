#include "climb.cuh"

namespace {

constexpr unsigned char byte = 0xA5;
constexpr unsigned short half = 0xB4A5;
constexpr unsigned whole = 0xD2C3'B4A5;

Mover setting(std::size_t unit, Mover mover)
{
    constexpr std::array<Word, 3> words{0x0101'0101'0101'0101ULL * byte,
                                        0x0001'0001'0001'0001ULL * half,
                                        0x0000'0001'0000'0001ULL * whole};
    mover.unit = unit;
    mover.repeated = words.at(unit / 2);
    return mover;
}

CUdeviceptr start(const Transfer& t)
{
    return driver_address(t.destination);
}

cudaPitchedPtr block(const Transfer& t)
{
    return {t.destination, t.to_pitch, t.width, t.rows};
}

Movers setters()
{
    return {
        setting(1, {MOVER(1, cudaMemset, t.destination, byte, t.width)}),
        setting(1, {MOVER(1, cudaMemsetAsync, t.destination, byte, t.width, t.stream)}),
        setting(1, {MOVER(2, cudaMemset2D, t.destination, t.to_pitch, byte, t.width, t.height)}),
        setting(1, {MOVER(2, cudaMemset2DAsync, t.destination, t.to_pitch, byte, t.width, t.height,
                          t.stream)}),
        setting(1, {MOVER(3, cudaMemset3D, block(t), byte,
                          make_cudaExtent(t.width, t.height, t.depth))}),
        setting(1, {MOVER(3, cudaMemset3DAsync, block(t), byte,
                          make_cudaExtent(t.width, t.height, t.depth), t.stream)}),
        setting(1, {MOVER(1, cuMemsetD8, start(t), byte, t.width)}),
        setting(1, {MOVER(1, cuMemsetD8Async, start(t), byte, t.width, t.stream)}),
        setting(2, {MOVER(1, cuMemsetD16, start(t), half, t.width / 2)}),
        setting(2, {MOVER(1, cuMemsetD16Async, start(t), half, t.width / 2, t.stream)}),
        setting(4, {MOVER(1, cuMemsetD32, start(t), whole, t.width / 4)}),
        setting(4, {MOVER(1, cuMemsetD32Async, start(t), whole, t.width / 4, t.stream)}),
        setting(1, {MOVER(2, cuMemsetD2D8, start(t), t.to_pitch, byte, t.width, t.height)}),
        setting(1, {MOVER(2, cuMemsetD2D8Async, start(t), t.to_pitch, byte, t.width, t.height,
                          t.stream)}),
        setting(2, {MOVER(2, cuMemsetD2D16, start(t), t.to_pitch, half, t.width / 2, t.height)}),
        setting(2, {MOVER(2, cuMemsetD2D16Async, start(t), t.to_pitch, half, t.width / 2, t.height,
                          t.stream)}),
        setting(4, {MOVER(2, cuMemsetD2D32, start(t), t.to_pitch, whole, t.width / 4, t.height)}),
        setting(4, {MOVER(2, cuMemsetD2D32Async, start(t), t.to_pitch, whole, t.width / 4, t.height,
                          t.stream)}),
    };
}

void check_memsets(const Movers& movers, const Ladder& ladder, std::size_t pieces = 0)
{
    const LargeMemory memory = large_memory(Residence::device, room_for(ladder));
    fill(memory, false);
    climb(movers, ladder, memory, memory, pieces);
}

} // namespace

TABLE(.sources = {reference_section("Memory Management")},
      .about = functions_of(setters(), Residence::device, Residence::device),
      .remark =
          "Every byte is checked, and 4 KiB of guard bytes on each side. Sizes and offsets lie "
          "at, below and above powers of two, and at primes between.");

ROW("scale.memset.any-size", check_memsets(setters(), small_ladder, 1024),
    .says =
        "A memset sets just its bytes, at any size, offset and shape up to 12 MiB, and a thousand "
        "times in a row.");
ROW("scale.memset.large",
    check_memsets(setters(), {.bottom = 16 * MiB, .top = (4 * GiB) + (64 * MiB)}),
    .says = "A memset sets just its bytes, at sizes past 4 GiB.");
ROW("scale.memset.large-at-every-size",
    check_memsets(setters(), {.bottom = 256 * KiB, .top = 5 * GiB, .dense_until = 5 * GiB}),
    .says = "A memset sets just its bytes at, below and above every power of two up to 4 GiB.",
    .thorough = true);
