#include "wmma.cuh"

namespace {

using Square = Tile<16, 16, 16, half, float>;

constexpr int rounds = 3;
constexpr int filling = 5;

__global__ void accumulate_in_place(Operands operands)
{
    const auto a = load_factor<Square::A<>>(operands.a);
    const auto b = load_factor<Square::B<>>(operands.b);
    auto sum = load_sum<Square::C>(operands.c);
    for (int round = 0; round < rounds; ++round) {
        wmma::mma_sync(sum, a, b, sum);
    }
    store_sum(operands.d, sum);
}

__global__ void multiply_by_filled(Operands operands)
{
    Square::B<> b;
    Square::C sum;
    wmma::fill_fragment(b, __int2half_rn(filling));
    wmma::fill_fragment(sum, -filling);
    wmma::mma_sync(sum, load_factor<Square::A<>>(operands.a), b, sum);
    store_sum(operands.d, sum);
}

__global__ void negate_a_and_halve_d(Operands operands)
{
    auto a = load_factor<Square::A<>>(operands.a);
    auto sum = load_sum<Square::C>(operands.c);
    for (half& element : a.x) {
        element = __hneg(element);
    }
    wmma::mma_sync(sum, a, load_factor<Square::B<>>(operands.b), sum);
    for (float& element : sum.x) {
        element /= 2;
    }
    store_sum(operands.d, sum);
}

/// The warp copies a square matrix that has no gaps.
template <class Element>
__device__ void copy_square(void* to, const void* from)
{
    for (unsigned index = threadIdx.x; index < 16 * 16; index += 32) {
        static_cast<Element*>(to)[index] = static_cast<const Element*>(from)[index];
    }
    __syncwarp();
}

__global__ void multiply_in_shared_memory(Operands operands)
{
    __shared__ __align__(32) half factors[2][16 * 16];
    __shared__ __align__(32) float sums[2][16 * 16];
    Operands shared = operands;
    shared.a.address = factors[0];
    shared.b.address = factors[1];
    shared.c.address = sums[0];
    shared.d.address = sums[1];
    copy_square<half>(shared.a.address, operands.a.address);
    copy_square<half>(shared.b.address, operands.b.address);
    copy_square<float>(shared.c.address, operands.c.address);
    multiply_in<Square, wmma::row_major, wmma::col_major>(shared);
    __syncwarp();
    copy_square<float>(operands.d.address, shared.d.address);
}

Operation square()
{
    return operation_of<Square>("f16", "f32");
}

/// Leaves room in a float for several products.
Problem small_problem()
{
    return exact_problem(operation_of<Square>("f16", "f16"));
}

} // namespace

TABLE(.sources = {guide("Element Types and Matrix Sizes"), guide("Warp Matrix Functions")});
ROW("tensor-cores.wmma.half-to-float", (check_three_shapes<half, float>("f16", "f32")),
    .says = "wmma::mma_sync gives A * B + C for halves with a float accumulator, in each shape and "
            "layout.");
ROW("tensor-cores.wmma.half-to-half", (check_three_shapes<half, half>("f16", "f16")),
    .says = "wmma::mma_sync gives A * B + C for halves with a half accumulator, in each shape and "
            "layout.");

CLAIM("tensor-cores.wmma.leading-dimension",
      .says =
          "wmma's loads and stores find the rows or columns of a matrix ldm elements apart, and "
          "leave what lies between them alone.",
      .sources = {guide("Warp Matrix Functions")})
{
    for (const int gap : {32, 224}) {
        variant(text("gaps of ", gap, " bytes"), [&] { check_layouts<Square>("f16", "f32", gap); });
    }
}

CLAIM("tensor-cores.wmma.in-place",
      .says = "wmma::mma_sync can add a product to an accumulator in place.",
      .sources = {guide("Warp Matrix Functions")}, .quick = true)
{
    const auto in_each_round = [](double a, double b) { return rounds * a * b; };
    check_wmma(accumulate_in_place, square(), solved(small_problem(), in_each_round));
}

CLAIM("tensor-cores.wmma.fill",
      .says = "wmma::fill_fragment gives every element of a factor or an accumulator one value.",
      .sources = {guide("Warp Matrix Functions")})
{
    Problem problem = small_problem();
    std::ranges::fill(problem.b.elements, filling);
    std::ranges::fill(problem.c.elements, -filling);
    check_wmma(multiply_by_filled, square(), solved(problem));
}

CLAIM("tensor-cores.wmma.element-wise",
      .says = "What every lane does to each element of its wmma fragment is done to each element "
              "of the matrix.",
      .sources = {guide("Warp Matrix Functions")})
{
    Problem problem = solved(small_problem(), [](double a, double b) { return -a * b; });
    for (double& element : problem.d.elements) {
        element /= 2;
    }
    check_wmma(negate_a_and_halve_d, square(), problem);
}

CLAIM("tensor-cores.wmma.shared-memory",
      .says = "wmma fragments can be loaded from shared memory and stored to it.",
      .sources = {guide("Warp Matrix Functions"),
                  ptx_isa("Warp-level Matrix Load Instruction: wmma.load")})
{
    check_wmma(multiply_in_shared_memory, square(), exact_problem(square()));
}

CLAIM("tensor-cores.wmma.satf-for-floats",
      .says = "wmma::mma_sync takes satf for a floating-point accumulator, to keep it finite.",
      .sources = {guide("Warp Matrix Functions")}, .kind = Kind::compile,
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "Only the integer forms of mma_sync have that parameter, though "
                                "the guide explains it by infinities and NaNs. PTX dropped the "
                                "floating-point form in version 6.5.",
                  .seen = {{"default", "rejected"}}}})
{
    CHECK(try_compiling({.code = R"(#include <mma.h>
using namespace nvcuda::wmma;
__device__ void add_product(fragment<accumulator, 16, 16, 16, float>& sum,
                            const fragment<matrix_a, 16, 16, 16, half, row_major>& a,
                            const fragment<matrix_b, 16, 16, 16, half, col_major>& b)
{
    mma_sync(@);
})",
                         .construct = "sum, a, b, sum, true",
                         .control = "sum, a, b, sum",
                         .diagnostic = "no instance of overloaded function",
                         .flags = {"-ptx", "-arch=sm_75"}}) == Nvcc::accepts);
}
