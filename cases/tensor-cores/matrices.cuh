#pragma once

#include "kit/kit.hpp"

#include <cmath>
#include <limits>

// The CPU's side of each experiment. The order and the rounding of a tensor core's sums are
// unspecified, so the inputs are whole numbers, small enough that every partial sum is exact.
namespace {

using Numbers = std::vector<double>;
using Bytes = std::vector<std::uint8_t>;

/// An element type, under its name in PTX.
struct Format {
    std::string_view name;
    int bits;
    int precision;       ///< every whole number below 2^precision is exact
    int exponent_bits{}; ///< 0 for integers
};

inline Format format_named(std::string_view name)
{
    constexpr Format formats[]{{"f64", 64, 53, 11}, {"f32", 32, 24, 8}, {"tf32", 32, 11, 8},
                               {"f16", 16, 11, 5},  {"bf16", 16, 8, 8}, {"e4m3", 8, 4, 4},
                               {"e5m2", 8, 3, 5},   {"s32", 32, 31},    {"s8", 8, 7},
                               {"u8", 8, 8},        {"s4", 4, 3},       {"u4", 4, 4},
                               {"b1", 1, 1}};
    const auto* const format = std::ranges::find(formats, name, &Format::name);
    REQUIRE(format != std::end(formats));
    return *format;
}

/// Of a number that the format holds exactly, and not as a subnormal. Integers wrap.
inline std::uint64_t bits_of(double number, const Format& format)
{
    if (format.exponent_bits == 0 || number == 0) {
        return static_cast<std::uint64_t>(static_cast<std::int64_t>(number));
    }
    const int fraction_bits = format.bits - format.exponent_bits - 1;
    const int exponent = std::ilogb(number);
    const std::uint64_t sign = number < 0 ? 1 : 0;
    const std::uint64_t biased = exponent + (1 << (format.exponent_bits - 1)) - 1;
    const auto fraction = static_cast<std::uint64_t>(
        std::ldexp(std::ldexp(std::abs(number), -exponent) - 1, fraction_bits));
    return (sign << (format.bits - 1)) | (biased << fraction_bits) | fraction;
}

/// Side by side, from the lowest bit on.
inline Bytes packed(const Numbers& numbers, const Format& format)
{
    Bytes bytes(numbers.size() * format.bits / 8);
    std::size_t at = 0;
    for (const double number : numbers) {
        const std::uint64_t bits = bits_of(number, format) & (~0ULL >> (64 - format.bits));
        for (int done = 0; done < format.bits; done += 8) {
            bytes[(at + done) / 8] |= static_cast<std::uint8_t>((bits >> done) << (at % 8));
        }
        at += format.bits;
    }
    return bytes;
}

/// A sum of zero may have either sign.
inline std::size_t wrong_elements(Bytes seen, const Numbers& expected, const Format& format)
{
    const Bytes right = packed(expected, format);
    REQUIRE(seen.size() == right.size());
    const std::size_t size = format.bits / 8;
    std::size_t count = 0;
    for (std::size_t index = 0; index < expected.size(); ++index) {
        if (format.exponent_bits != 0 && expected[index] == 0) {
            seen[((index + 1) * size) - 1] &= 0x7F;
        }
        count += std::memcmp(&seen[index * size], &right[index * size], size) == 0 ? 0 : 1;
    }
    return count;
}

struct Matrix {
    int rows;
    int columns;
    Numbers elements = Numbers(rows * columns); ///< row by row

    double& at(int row, int column) { return elements[(row * columns) + column]; }
    [[nodiscard]] double at(int row, int column) const
    {
        return elements[(row * columns) + column];
    }
};

/// Whole numbers from `least` to `most`, in no pattern, and the same in every run.
inline Matrix scrambled(int rows, int columns, double least, double most, std::uint64_t seed)
{
    Matrix matrix{rows, columns};
    const auto choices = static_cast<std::uint64_t>(most - least) + 1;
    for (double& element : matrix.elements) {
        seed = (seed * 6'364'136'223'846'793'005U) + 1'442'695'040'888'963'407U;
        element = least + static_cast<double>((seed >> 30) % choices);
    }
    return matrix;
}

inline Matrix reversed(Matrix matrix)
{
    std::ranges::reverse(matrix.elements);
    return matrix;
}

/// A is m by k, B is k by n, and C and D are m by n.
struct Operation {
    int m;
    int n;
    int k;
    Format a;
    Format b;
    Format c; ///< also D's
};

/// The inputs, and the D that they should give.
struct Problem {
    Matrix a;
    Matrix b;
    Matrix c;
    Matrix d = c;
};

template <class Multiply = std::multiplies<>>
Problem solved(Problem problem, Multiply multiply = {})
{
    problem.d = problem.c;
    for (int row = 0; row < problem.d.rows; ++row) {
        for (int column = 0; column < problem.d.columns; ++column) {
            for (int term = 0; term < problem.a.columns; ++term) {
                problem.d.at(row, column) +=
                    multiply(problem.a.at(row, term), problem.b.at(term, column));
            }
        }
    }
    return problem;
}

/// The factors are as large as their formats and an exact sum allow.
inline Problem exact_problem(const Operation& operation)
{
    const auto [m, n, k, a, b, c] = operation;
    const double room = std::floor(std::sqrt(std::ldexp(1, c.precision - 1) / k));
    const auto most = [room](const Format& format) {
        return std::min(room, std::ldexp(1, format.precision) - 1);
    };
    const auto least = [&](const Format& format) {
        const bool is_unsigned = format.precision == format.bits;
        return is_unsigned ? 0 : -most(format) - (format.exponent_bits == 0 ? 1 : 0);
    };
    const double largest_product = most(a) * most(b);
    return solved({scrambled(m, k, least(a), most(a), 1), scrambled(k, n, least(b), most(b), 2),
                   scrambled(m, n, -largest_product, largest_product, 3)});
}

/// For s8. About half of the sums pass an end of s32: the upper in even rows, the lower in odd
/// ones. The terms of each have one sign, so that their order does not matter. D is not reduced to
/// 32 bits until it is packed, which wraps it.
[[maybe_unused]] inline Problem overflowing_problem(const Operation& operation)
{
    constexpr double largest = std::numeric_limits<int>::max();
    const auto [m, n, k, a, b, c] = operation;
    Problem problem{scrambled(m, k, 0, 127, 1), scrambled(k, n, 0, 127, 2),
                    scrambled(m, n, largest - (2 * 64 * 64 * k), largest, 3)};
    for (Matrix* const matrix : {&problem.a, &problem.c}) {
        for (int row = 1; row < m; row += 2) {
            for (int column = 0; column < matrix->columns; ++column) {
                matrix->at(row, column) *= -1;
            }
        }
    }
    return solved(problem);
}

[[maybe_unused]] inline Problem saturating_problem(const Operation& operation)
{
    Problem problem = overflowing_problem(operation);
    for (double& element : problem.d.elements) {
        element = std::clamp<double>(element, std::numeric_limits<int>::min(),
                                     std::numeric_limits<int>::max());
    }
    return problem;
}

} // namespace
