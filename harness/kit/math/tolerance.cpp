#include "kit/math/tolerance.hpp"

#include <algorithm>

namespace cuconform::kit {
namespace {

/// How many steps of the format lie between two numbers. Infinity is one past the largest.
double steps_between(double one, double other, ptx::RealFormat format)
{
    const ptx::Bits first = ptx::bits_of(std::abs(one), format);
    const ptx::Bits second = ptx::bits_of(std::abs(other), format);
    return static_cast<double>(std::signbit(one) == std::signbit(other)
                                   ? std::max(first, second) - std::min(first, second)
                                   : first + second);
}

double ulps_from(long double truth, double seen, ptx::RealFormat format)
{
    // On its way to a narrower format, the value is first rounded to a double.
    const long double slack = ptx::width_of(format) == 64 ? true_value_slack : 0x1p-50L;
    return std::min(steps_between(seen, static_cast<double>(truth * (1 - slack)), format),
                    steps_between(seen, static_cast<double>(truth * (1 + slack)), format));
}

Deviation deviation_from_fixed(double seen, double fixed, ptx::RealFormat format)
{
    if (plain_bits(seen, format) == plain_bits(fixed, format)) {
        return {};
    }
    const bool has_nan = std::isnan(seen) || std::isnan(fixed);
    return {has_nan ? HUGE_VAL : std::max(steps_between(seen, fixed, format), 1.0), true};
}

} // namespace

bool is_inside(const Tolerance& tolerance, const Operands& operands)
{
    const double value = tolerance.range.is_of_divisor ? std::abs(operands.y) : operands.x;
    return !tolerance.is_split || (tolerance.range.low <= value && value <= tolerance.range.high);
}

Deviation deviation_of(double seen, const TrueValue& truth, const Operands& operands,
                       ptx::RealFormat format, const ErrorLimit& limit)
{
    if (limit.measure == ErrorMeasure::none) {
        return {};
    }
    if (limit.measure == ErrorMeasure::bits) {
        const auto operation = [&] { return static_cast<double>(truth.of(operands)); };
        const ptx::Bits fixed = ptx::rounded_once(operation, format, limit.rounding);
        return deviation_from_fixed(seen, ptx::value_of(fixed, format), format);
    }
    const long double value = truth.of(operands);
    if (std::isnan(seen) || std::isnan(value)) {
        return deviation_from_fixed(seen, static_cast<double>(value), format);
    }
    const double steps = ulps_from(value, seen, format);
    if (steps == 0) {
        return {};
    }
    if (limit.measure == ErrorMeasure::ulps) {
        const double granted =
            limit.growth > 0 ? std::floor(limit.growth * std::abs(operands.x)) : 0;
        return {std::max(steps - granted, 0.0), true};
    }
    const long double scale = limit.measure == ErrorMeasure::relative ? std::abs(value) : 1;
    return {std::isinf(value) ? HUGE_VAL : static_cast<double>(std::abs(seen - value) / scale),
            true};
}

std::uint64_t plain_bits(double value, ptx::RealFormat format)
{
    return std::isnan(value) ? ~std::uint64_t{} : ptx::bits_of(value, format);
}

} // namespace cuconform::kit
