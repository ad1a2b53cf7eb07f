#pragma once

#include "matrices.cuh"

#include <mma.h>

namespace {

namespace wmma = nvcuda::wmma;
/// Where a matrix lies in device memory.
struct Stored {
    void* address;
    unsigned stride;
    wmma::layout_t layout;
};

struct Operands {
    Stored a;
    Stored b;
    Stored c;
    Stored d;
};

struct Layouts {
    wmma::layout_t a = wmma::mem_row_major;
    wmma::layout_t b = wmma::mem_col_major;
    wmma::layout_t c = wmma::mem_row_major;
    wmma::layout_t d = wmma::mem_row_major;
    int gap_bytes = 0; ///< after each row or column
};

/// The fragments of one shape and pair of types.
template <int rows, int columns, int terms, class Factor, class Sum>
struct Tile {
    static constexpr int m = rows;
    static constexpr int n = columns;
    static constexpr int k = terms;

    template <class Layout = wmma::row_major>
    using A = wmma::fragment<wmma::matrix_a, m, n, k, Factor, Layout>;
    template <class Layout = wmma::col_major>
    using B = wmma::fragment<wmma::matrix_b, m, n, k, Factor, Layout>;
    using C = wmma::fragment<wmma::accumulator, m, n, k, Sum>;
};

template <class Fragment>
__device__ Fragment load_factor(const Stored& matrix)
{
    using Element = Fragment::storage_element_type;
    Fragment fragment;
    wmma::load_matrix_sync(fragment, static_cast<const Element*>(matrix.address), matrix.stride);
    return fragment;
}

template <class Fragment>
__device__ Fragment load_sum(const Stored& matrix)
{
    using Element = Fragment::storage_element_type;
    Fragment fragment;
    wmma::load_matrix_sync(fragment, static_cast<const Element*>(matrix.address), matrix.stride,
                           matrix.layout);
    return fragment;
}

template <class Fragment>
__device__ void store_sum(const Stored& matrix, const Fragment& fragment)
{
    using Element = Fragment::storage_element_type;
    wmma::store_matrix_sync(static_cast<Element*>(matrix.address), fragment, matrix.stride,
                            matrix.layout);
}

template <class Tile, class LayoutOfA, class LayoutOfB>
__device__ void multiply_in(const Operands& operands)
{
    typename Tile::C d;
    wmma::mma_sync(d, load_factor<typename Tile::template A<LayoutOfA>>(operands.a),
                   load_factor<typename Tile::template B<LayoutOfB>>(operands.b),
                   load_sum<typename Tile::C>(operands.c));
    store_sum(operands.d, d);
}

template <class Tile>
__global__ void multiply(Operands operands)
{
    const bool a_by_rows = operands.a.layout == wmma::mem_row_major;
    const bool b_by_rows = operands.b.layout == wmma::mem_row_major;
    if (a_by_rows && b_by_rows) {
        multiply_in<Tile, wmma::row_major, wmma::row_major>(operands);
    } else if (a_by_rows) {
        multiply_in<Tile, wmma::row_major, wmma::col_major>(operands);
    } else if (b_by_rows) {
        multiply_in<Tile, wmma::col_major, wmma::row_major>(operands);
    } else {
        multiply_in<Tile, wmma::col_major, wmma::col_major>(operands);
    }
}

/// A matrix as memory holds it. The gaps hold threes, which no load may use and no store change.
struct Laid {
    Numbers numbers;
    unsigned stride;
};

inline Laid laid_out(const Matrix& matrix, const Format& format, wmma::layout_t layout,
                     int gap_bytes)
{
    const bool by_rows = layout == wmma::mem_row_major;
    const int lines = by_rows ? matrix.rows : matrix.columns;
    const int length = by_rows ? matrix.columns : matrix.rows;
    const int size = format.bits / 8;
    const int stride = (std::max(length * size, 16) + gap_bytes) / size; // 16 bytes are the least
    Numbers numbers(lines * stride, 3);
    for (int line = 0; line < lines; ++line) {
        for (int place = 0; place < length; ++place) {
            numbers[(line * stride) + place] =
                by_rows ? matrix.at(line, place) : matrix.at(place, line);
        }
    }
    return {numbers, static_cast<unsigned>(stride)};
}

/// Runs a warp of `kernel` on the problem's A, B and C, and checks the D that it stores.
inline void check_wmma(void (*kernel)(Operands), const Operation& operation, const Problem& problem,
                       const Layouts& layouts = {})
{
    Bytes bytes;
    std::vector<std::size_t> offsets;
    const auto add = [&](const Matrix& matrix, const Format& format, wmma::layout_t layout) {
        const Laid laid = laid_out(matrix, format, layout, layouts.gap_bytes);
        offsets.push_back(bytes.size()); // a multiple of 32, as a fragment's address must be
        std::ranges::copy(packed(laid.numbers, format), std::back_inserter(bytes));
        return Stored{nullptr, laid.stride, layout};
    };
    Operands operands{add(CONTROL(problem.a, reversed(problem.a)), operation.a, layouts.a),
                      add(problem.b, operation.b, layouts.b),
                      add(problem.c, operation.c, layouts.c),
                      add(Matrix{operation.m, operation.n}, operation.c, layouts.d)};
    const DeviceArray<std::uint8_t> memory{bytes};
    operands.a.address = memory + offsets[0];
    operands.b.address = memory + offsets[1];
    operands.c.address = memory + offsets[2];
    operands.d.address = memory + offsets[3];
    kernel<<<1, 32>>>(operands);

    bytes = memory.read();
    const Bytes d(bytes.begin() + offsets[3], bytes.end());
    const Numbers expected = laid_out(problem.d, operation.c, layouts.d, layouts.gap_bytes).numbers;
    CHECK(wrong_elements(d, expected, operation.c) == 0);
}

template <class Tile>
Operation operation_of(const char* factor, const char* sum)
{
    return {Tile::m,          Tile::n, Tile::k, format_named(factor), format_named(factor),
            format_named(sum)};
}

/// C is laid out as A is, and D as B is.
template <class Tile>
void check_layouts(const char* factor, const char* sum, int gap_bytes = 0)
{
    const Operation operation = operation_of<Tile>(factor, sum);
    const Problem problem = exact_problem(operation);
    const auto name = [](wmma::layout_t layout) {
        return layout == wmma::mem_row_major ? "rows" : "columns";
    };
    for (const wmma::layout_t a : {wmma::mem_row_major, wmma::mem_col_major}) {
        for (const wmma::layout_t b : {wmma::mem_row_major, wmma::mem_col_major}) {
            variant(text("A by ", name(a), " and B by ", name(b)), [&] {
                check_wmma(multiply<Tile>, operation, problem, {a, b, a, b, gap_bytes});
            });
        }
    }
}

template <class Factor, class Sum>
void check_three_shapes(const char* factor, const char* sum)
{
    variant("16x16x16", [&] { check_layouts<Tile<16, 16, 16, Factor, Sum>>(factor, sum); });
    variant("32x8x16", [&] { check_layouts<Tile<32, 8, 16, Factor, Sum>>(factor, sum); });
    variant("8x32x16", [&] { check_layouts<Tile<8, 32, 16, Factor, Sum>>(factor, sum); });
}

} // namespace
