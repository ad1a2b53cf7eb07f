#include "mma.cuh"
#include "wmma.cuh"

namespace {

using Square = Tile<16, 16, 16, signed char, int>;

template <bool saturates>
__global__ void multiply_with_satf(Operands operands)
{
    auto sum = load_sum<Square::C>(operands.c);
    wmma::mma_sync(sum, load_factor<Square::A<>>(operands.a), load_factor<Square::B<>>(operands.b),
                   sum, saturates);
    store_sum(operands.d, sum);
}

__global__ void transpose(std::uint32_t* pairs, int times)
{
    for (int time = 0; time < times; ++time) {
        asm volatile("movmatrix.sync.aligned.m8n8.trans.b16 %0, %0;" : "+r"(pairs[threadIdx.x]));
    }
}

Problem differing_bits(const Operation& operation)
{
    return solved(exact_problem(operation), [](double a, double b) { return a == b ? 0 : 1; });
}

} // namespace

TABLE(.sources = {guide("Element Types and Matrix Sizes"), guide("Warp Matrix Functions")});
ROW("tensor-cores.wmma.signed-bytes", (check_three_shapes<signed char, int>("s8", "s32")),
    .says = "wmma::mma_sync gives A * B + C for signed bytes, in each shape and layout.");
ROW("tensor-cores.wmma.unsigned-bytes", (check_three_shapes<unsigned char, int>("u8", "s32")),
    .says = "wmma::mma_sync gives A * B + C for unsigned bytes, in each shape and layout.");

CLAIM("tensor-cores.wmma.satf-for-integers",
      .says =
          "An integer sum of wmma::mma_sync that overflows stops at the end of int's range with "
          "satf, and wraps without it.",
      .sources = {ptx_isa("Warp-level Matrix Multiply-and-Accumulate Instruction: wmma.mma")},
      .remark = "satf is read as PTX's .satfinite, since the guide explains it only for floats.")
{
    const Operation bytes = operation_of<Square>("s8", "s32");
    variant("with",
            [&] { check_wmma(multiply_with_satf<true>, bytes, saturating_problem(bytes)); });
    variant("without",
            [&] { check_wmma(multiply_with_satf<false>, bytes, overflowing_problem(bytes)); });
}

TABLE(.sources = {ptx_isa("Multiply-and-Accumulate Instruction: mma")});
ROW("tensor-cores.mma.f16-m16n8k8",
    check_mma({MMA("m16n8k8.row.col.f32.f16.f16.f32", A2, B1, C4),
               MMA("m16n8k8.row.col.f16.f16.f16.f16", A2, B1, C2)}),
    .says = "mma.m16n8k8 gives A * B + C for f16, from and to the documented fragments.",
    .sources = {ptx_isa("Matrix Fragments for mma.m16n8k8")});
ROW("tensor-cores.mma.bytes-m8n8k16",
    check_mma({MMA("m8n8k16.row.col.s32.s8.s8.s32", A1, B1, C2),
               MMA("m8n8k16.row.col.s32.s8.u8.s32", A1, B1, C2),
               MMA("m8n8k16.row.col.s32.u8.s8.s32", A1, B1, C2),
               MMA("m8n8k16.row.col.s32.u8.u8.s32", A1, B1, C2)}),
    .says = "mma.m8n8k16 gives A * B + C for each pairing of s8 and u8, from and to the documented "
            "fragments.",
    .sources = {ptx_isa("Matrix Fragments for mma.m8n8k16")});
ROW("tensor-cores.mma.nibbles-m8n8k32",
    check_mma({MMA("m8n8k32.row.col.s32.s4.u4.s32", A1, B1, C2),
               MMA("m8n8k32.row.col.s32.u4.s4.s32", A1, B1, C2)}),
    .says = "mma.m8n8k32 gives A * B + C for s4 and u4, from and to the documented fragments.",
    .sources = {ptx_isa("Matrix Fragments for mma.m8n8k32")});
ROW("tensor-cores.mma.bits-xor",
    check_mma({MMA("m8n8k128.row.col.s32.b1.b1.s32.xor.popc", A1, B1, C2)}, differing_bits),
    .says = "mma.xor.popc adds to C the number of places in which a row of A and a column of B "
            "differ.",
    .sources = {ptx_isa("Matrix Fragments for mma.m8n8k128")});
ROW("tensor-cores.mma.satfinite",
    check_mma({MMA("m8n8k16.row.col.satfinite.s32.s8.s8.s32", A1, B1, C2)}, saturating_problem),
    .says = "With .satfinite, an integer sum of mma that overflows stops at the end of s32's "
            "range.");
ROW("tensor-cores.mma.wraps",
    check_mma({MMA("m8n8k16.row.col.s32.s8.s8.s32", A1, B1, C2)}, overflowing_problem),
    .says = "Without .satfinite, an integer sum of mma that overflows wraps.");

TABLE(.sources = {ptx_isa("Warp-level matrix load instruction: ldmatrix")});
ROW("tensor-cores.ldmatrix.plain",
    check_moves(Direction::load, Order::plain,
                MOVE("ldmatrix.sync.aligned.m8n8.x1.shared.b16 {%0}, [%4];"),
                MOVE("ldmatrix.sync.aligned.m8n8.x2.shared.b16 {%0, %1}, [%4];"),
                MOVE("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];")),
    .says =
        "ldmatrix loads each matrix from the rows that eight lanes point at, and gives each row "
        "to four lanes.");
ROW("tensor-cores.ldmatrix.transposed",
    check_moves(Direction::load, Order::transposed,
                MOVE("ldmatrix.sync.aligned.m8n8.x1.trans.shared.b16 {%0}, [%4];"),
                MOVE("ldmatrix.sync.aligned.m8n8.x2.trans.shared.b16 {%0, %1}, [%4];"),
                MOVE("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];")),
    .says = "ldmatrix.trans takes what the lanes point at as the columns of each matrix.");

CLAIM("tensor-cores.movmatrix",
      .says = "movmatrix transposes a matrix of 8 by 8 that the lanes of a warp hold.",
      .sources = {ptx_isa("Warp-level matrix transpose instruction: movmatrix")},
      .remark = "Four lanes are read as holding a row, of the result as of the source.")
{
    const std::vector elements = ramp<std::uint16_t>(64, 1000);
    std::vector<std::uint16_t> transposed(64);
    for (int index = 0; index < 64; ++index) {
        transposed[index] = elements[(index % 8 * 8) + (index / 8)];
    }
    const DeviceArray<std::uint16_t> matrix{elements};
    transpose<<<1, lanes>>>(reinterpret_cast<std::uint32_t*>(matrix.data()), CONTROL(1, 2));
    CHECK(mismatches(matrix.read(), transposed) == 0);
}
