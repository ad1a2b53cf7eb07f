#include "mma.cuh"
#include "wmma.cuh"

namespace {

using Bfloats = Tile<16, 16, 16, __nv_bfloat16, float>;
using Tf32s = Tile<16, 16, 8, wmma::precision::tf32, float>;
using Doubles = Tile<8, 8, 4, double, double>;

template <class Fragment>
__device__ Fragment load_as_tf32(const Stored& matrix)
{
    auto fragment = load_factor<Fragment>(matrix);
    for (float& element : fragment.x) {
        element = wmma::__float_to_tf32(element);
    }
    return fragment;
}

__global__ void convert_and_multiply(Operands operands)
{
    auto sum = load_sum<Tf32s::C>(operands.c);
    wmma::mma_sync(sum, load_as_tf32<Tf32s::A<>>(operands.a), load_as_tf32<Tf32s::B<>>(operands.b),
                   sum);
    store_sum(operands.d, sum);
}

/// A is near the top of float's range and B near the bottom, so their products stay the same.
Problem wide_problem(const Operation& operation)
{
    Problem problem = exact_problem(operation);
    for (double& element : problem.a.elements) {
        element = std::ldexp(element, 116);
    }
    for (double& element : problem.b.elements) {
        element = std::ldexp(element, -116);
    }
    return problem;
}

enum class Rounding : std::uint8_t { nearest, towards_zero, down, up };

double rounded(std::int64_t exact, Rounding rounding)
{
    const auto nearest = static_cast<double>(exact);
    const std::int64_t excess = static_cast<std::int64_t>(nearest) - exact;
    if (rounding == Rounding::towards_zero) {
        rounding = exact > 0 ? Rounding::down : Rounding::up;
    }
    const bool is_on_the_wrong_side =
        (rounding == Rounding::down && excess > 0) || (rounding == Rounding::up && excess < 0);
    return is_on_the_wrong_side ? std::nextafter(nearest, excess > 0 ? -HUGE_VAL : HUGE_VAL)
                                : nearest;
}

/// Each row of A has one element, so each sum is rounded once, whatever its order. The products
/// have up to three bits more than a double, which makes many ties.
template <Rounding rounding>
Problem inexact_problem(const Operation& operation)
{
    constexpr double most = 1 << 28;
    const auto [m, n, k, a, b, c] = operation;
    const Matrix factors = scrambled(m, 1, -most, most, 1);
    Problem problem{Matrix{m, k}, scrambled(k, n, -most, most, 2), scrambled(m, n, -most, most, 3)};
    const auto whole = [](double number) { return static_cast<std::int64_t>(number); };
    for (int row = 0; row < m; ++row) {
        problem.a.at(row, row % k) = factors.at(row, 0);
        for (int column = 0; column < n; ++column) {
            const std::int64_t product =
                whole(factors.at(row, 0)) * whole(problem.b.at(row % k, column));
            problem.d.at(row, column) =
                rounded(product + whole(problem.c.at(row, column)), rounding);
        }
    }
    return problem;
}

void check_roundings()
{
    check_mma({MMA_F64("m8n8k4.row.col.f64.f64.f64.f64", A1, B1, C2),
               MMA_F64("m8n8k4.row.col.f64.f64.f64.f64.rn", A1, B1, C2)},
              inexact_problem<Rounding::nearest>);
    check_mma({MMA_F64("m8n8k4.row.col.f64.f64.f64.f64.rz", A1, B1, C2)},
              inexact_problem<Rounding::towards_zero>);
    check_mma({MMA_F64("m8n8k4.row.col.f64.f64.f64.f64.rm", A1, B1, C2)},
              inexact_problem<Rounding::down>);
    check_mma({MMA_F64("m8n8k4.row.col.f64.f64.f64.f64.rp", A1, B1, C2)},
              inexact_problem<Rounding::up>);
}

} // namespace

TABLE(.sources = {guide("Element Types and Matrix Sizes"), guide("Warp Matrix Functions")});
ROW("tensor-cores.wmma.bfloat16", (check_three_shapes<__nv_bfloat16, float>("bf16", "f32")),
    .says = "wmma::mma_sync gives A * B + C for bfloat16, in each shape and layout.");
ROW("tensor-cores.wmma.tf32", check_layouts<Tf32s>("tf32", "f32"),
    .says = "wmma::mma_sync gives A * B + C for tf32, in each layout.",
    .remark = "The inputs have no more bits than tf32, and are not converted.");
ROW("tensor-cores.wmma.double", check_layouts<Doubles>("f64", "f64"),
    .says = "wmma::mma_sync gives A * B + C for doubles, in each layout.");

CLAIM("tensor-cores.wmma.range-of-float",
      .says = "wmma's factors have the range of a float if they are bfloat16, or converted by "
              "__float_to_tf32.",
      .sources = {guide("Alternate Floating Point")})
{
    variant("bfloat16", [] {
        const Operation operation = operation_of<Bfloats>("bf16", "f32");
        check_wmma(multiply<Bfloats>, operation, wide_problem(operation));
    });
    variant("tf32", [] {
        const Operation operation = operation_of<Tf32s>("tf32", "f32");
        check_wmma(convert_and_multiply, operation, wide_problem(operation));
    });
}

CLAIM("tensor-cores.wmma.double-rounds-to-even",
      .says = "wmma::mma_sync rounds doubles to the nearest, and ties to the even one.",
      .sources = {guide("Double Precision")})
{
    const Operation operation = operation_of<Doubles>("f64", "f64");
    check_wmma(multiply<Doubles>, operation, inexact_problem<Rounding::nearest>(operation));
}

TABLE(.sources = {ptx_isa("Multiply-and-Accumulate Instruction: mma")});
ROW("tensor-cores.mma.f16-m16n8k16",
    check_mma({MMA("m16n8k16.row.col.f32.f16.f16.f32", A4, B2, C4),
               MMA("m16n8k16.row.col.f16.f16.f16.f16", A4, B2, C2)}),
    .says = "mma.m16n8k16 gives A * B + C for f16, from and to the documented fragments.",
    .sources = {ptx_isa("Matrix Fragments for mma.m16n8k16 with floating point type")});
ROW("tensor-cores.mma.bf16",
    check_mma({MMA("m16n8k8.row.col.f32.bf16.bf16.f32", A2, B1, C4),
               MMA("m16n8k16.row.col.f32.bf16.bf16.f32", A4, B2, C4)}),
    .says = "mma gives A * B + C for bf16 in both shapes, from and to the documented fragments.",
    .sources = {ptx_isa("Matrix Fragments for mma.m16n8k8"),
                ptx_isa("Matrix Fragments for mma.m16n8k16 with floating point type")});
ROW("tensor-cores.mma.tf32",
    check_mma({MMA("m16n8k4.row.col.f32.tf32.tf32.f32", A2, B1, C4),
               MMA("m16n8k8.row.col.f32.tf32.tf32.f32", A4, B2, C4)}),
    .says = "mma gives A * B + C for tf32 in both shapes, from and to the documented fragments.",
    .sources = {ptx_isa("Matrix Fragments for mma.m16n8k4"),
                ptx_isa("Matrix Fragments for mma.m16n8k8")});
ROW("tensor-cores.mma.bytes-m16n8",
    check_mma({MMA("m16n8k16.row.col.s32.s8.u8.s32", A2, B1, C4),
               MMA("m16n8k16.row.col.s32.u8.s8.s32", A2, B1, C4),
               MMA("m16n8k32.row.col.s32.s8.s8.s32", A4, B2, C4),
               MMA("m16n8k32.row.col.s32.u8.u8.s32", A4, B2, C4)}),
    .says =
        "mma.m16n8k16 and mma.m16n8k32 give A * B + C for s8 and u8, from and to the documented "
        "fragments.",
    .sources = {ptx_isa("Matrix Fragments for mma.m16n8k16 with integer type"),
                ptx_isa("Matrix Fragments for mma.m16n8k32")});
ROW("tensor-cores.mma.nibbles-m16n8",
    check_mma({MMA("m16n8k32.row.col.s32.u4.u4.s32", A2, B1, C4),
               MMA("m16n8k64.row.col.s32.s4.s4.s32", A4, B2, C4)}),
    .says =
        "mma.m16n8k32 and mma.m16n8k64 give A * B + C for s4 and u4, from and to the documented "
        "fragments.",
    .sources = {ptx_isa("Matrix Fragments for mma.m16n8k32"),
                ptx_isa("Matrix Fragments for mma.m16n8k64")});
ROW("tensor-cores.mma.bits-and",
    check_mma({MMA("m16n8k128.row.col.s32.b1.b1.s32.and.popc", A2, B1, C4)}),
    .says = "mma.and.popc adds to C the number of places in which both a row of A and a column of "
            "B are set.",
    .sources = {ptx_isa("Matrix Fragments for mma.m16n8k128")});
ROW("tensor-cores.mma.f64-m8n8k4",
    check_mma({MMA_F64("m8n8k4.row.col.f64.f64.f64.f64", A1, B1, C2)}),
    .says = "mma.m8n8k4 gives A * B + C for f64, from and to the documented fragments.",
    .sources = {ptx_isa("Matrix Fragments for mma.m8n8k4 with .f64 floating point type")});
ROW("tensor-cores.mma.f64-rounding", check_roundings(),
    .says = "mma rounds f64 as a fused multiply-add does, in the mode that it names, and to the "
            "nearest by default.");
