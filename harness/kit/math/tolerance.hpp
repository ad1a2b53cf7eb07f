#pragma once

#include "kit/math/true_values.hpp"

#include <cmath>

// How far a math function may be from the truth.
namespace cuconform::kit {

enum class ErrorMeasure : std::uint8_t {
    none,     ///< no bound is given
    bits,     ///< the result is fixed, down to the sign of a zero
    ulps,     ///< steps from the correctly rounded result, as the guide counts
    absolute, ///< from the true value
    relative,
};

struct ErrorLimit {
    ErrorMeasure measure{};
    double most{};
    double growth{}; ///< allows ⌊growth·|x|⌋ ulps more, which do not count as error
    ptx::Rounding rounding{};
};

inline constexpr ErrorLimit unbounded{};

constexpr ErrorLimit exactly(ptx::Rounding rounding = ptx::Rounding::rn)
{
    return {.measure = ErrorMeasure::bits, .rounding = rounding};
}

constexpr ErrorLimit ulps(int most, double growth = 0)
{
    return {ErrorMeasure::ulps, static_cast<double>(most), growth};
}

constexpr ErrorLimit absolute_error(double most)
{
    return {ErrorMeasure::absolute, most};
}

constexpr ErrorLimit relative_error(double most)
{
    return {ErrorMeasure::relative, most};
}

/// Closed at both ends. A NaN lies outside.
struct InputRange {
    double low{};
    double high{};
    bool is_of_divisor{}; ///< it holds |y|, and not x
};

/// |x| < limit
inline InputRange smaller_than(double limit)
{
    return {-std::nextafter(limit, 0.0), std::nextafter(limit, 0.0)};
}

/// One limit, or one within a range and another outside: `{ulps(9), smaller_than(8), unbounded}`.
struct Tolerance {
    Tolerance(ErrorLimit limit) : inside{limit} {}

    Tolerance(ErrorLimit within, InputRange inputs, ErrorLimit elsewhere)
        : inside{within}, outside{elsewhere}, range{inputs}, is_split{true}
    {
    }

    // NOLINTBEGIN(misc-non-private-member-variables-in-classes): kernels read them
    ErrorLimit inside;
    ErrorLimit outside;
    InputRange range;
    bool is_split{};
    // NOLINTEND(misc-non-private-member-variables-in-classes)
};

bool is_inside(const Tolerance& tolerance, const Operands& operands);

struct Deviation {
    double error{}; ///< by the limit's measure. Infinite if just one of the two is a NaN.
    bool is_misrounded{};
};

/// Where the true value lies too near a tie to tell, either neighbour is correctly rounded.
Deviation deviation_of(double seen, const TrueValue& truth, const Operands& operands,
                       ptx::RealFormat format, const ErrorLimit& limit);

/// The value's bits in the format, with one pattern for every NaN: no source fixes a payload.
std::uint64_t plain_bits(double value, ptx::RealFormat format);

} // namespace cuconform::kit
