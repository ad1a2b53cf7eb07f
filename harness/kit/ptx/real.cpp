#include "kit/ptx/real.hpp"

#include <algorithm>
#include <bit>
#include <cfenv>
#include <cmath>
#include <limits>

namespace cuconform::kit::ptx {
namespace {

constexpr int double_fraction_bits = 52;

int bias_of(RealFormat format)
{
    return (1 << (format.exponent_bits - 1)) - 1;
}

Bits infinity_of(RealFormat format)
{
    return ((Bits{1} << format.exponent_bits) - 1) << format.fraction_bits;
}

bool is_nan(Bits bits, RealFormat format)
{
    return low_bits(bits, width_of(format) - 1) > infinity_of(format);
}

/// The call is through a std::function, so the compiler cannot move its arithmetic past the modes.
double on_host(const std::function<double()>& operation, Rounding rounding)
{
    constexpr std::array modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    std::fesetround(modes.at(static_cast<std::size_t>(rounding)));
    const volatile double result = operation();
    std::fesetround(FE_TONEAREST);
    return result;
}

} // namespace

std::string to_string(Rounding rounding)
{
    return std::array{"rn", "rz", "rm", "rp"}.at(static_cast<std::size_t>(rounding));
}

RealFormat format_of(Type type)
{
    switch (type) {
    case Type::f16:
    case Type::f16x2:
        return {5, 10};
    case Type::bf16:
    case Type::bf16x2:
        return {8, 7};
    case Type::f32:
        return {8, 23};
    default:
        return {11, double_fraction_bits};
    }
}

unsigned width_of(RealFormat format)
{
    return static_cast<unsigned>(1 + format.exponent_bits + format.fraction_bits);
}

double smallest_normal(RealFormat format)
{
    return std::ldexp(1.0, 1 - bias_of(format));
}

double value_of(Exact bits, RealFormat format)
{
    const Bits size = low_bits(bits, width_of(format) - 1);
    const int exponent = static_cast<int>(size >> format.fraction_bits);
    const Bits one = Bits{1} << format.fraction_bits;
    double value = std::ldexp(static_cast<double>((size % one) + (exponent == 0 ? 0 : one)),
                              std::max(exponent, 1) - bias_of(format) - format.fraction_bits);
    if (size >= infinity_of(format)) {
        value = size == infinity_of(format) ? HUGE_VAL : std::numeric_limits<double>::quiet_NaN();
    }
    return (bits >> (width_of(format) - 1) & 1) != 0 ? -value : value;
}

Bits bits_of(double value, RealFormat format, Rounding rounding)
{
    const Bits sign = std::signbit(value) ? Bits{1} << (width_of(format) - 1) : 0;
    const Bits infinity = infinity_of(format);
    if (!std::isfinite(value)) {
        return sign | infinity | (std::isnan(value) ? Bits{1} << (format.fraction_bits - 1) : 0);
    }
    const int lowest = 1 - bias_of(format);
    const int exponent = value == 0 ? lowest : std::max(std::ilogb(value), lowest);
    const double steps = whole(std::ldexp(value, format.fraction_bits - exponent), rounding);
    const Bits size = (static_cast<Bits>(exponent - lowest) << format.fraction_bits) +
                      static_cast<Bits>(std::abs(steps));
    const bool may_overflow =
        rounding == Rounding::rn || rounding == (sign == 0 ? Rounding::rp : Rounding::rm);
    return sign | std::min(size, may_overflow ? infinity : infinity - 1);
}

Bits rounded_once(const std::function<double()>& operation, RealFormat format, Rounding rounding)
{
    double result = on_host(operation, rounding);
    if (format.fraction_bits < double_fraction_bits) {
        // Of two neighbours, the odd one rounds to a narrower format as all between them do.
        const double below = on_host(operation, Rounding::rm);
        const double above = on_host(operation, Rounding::rp);
        if (below < above) {
            result = std::bit_cast<Bits>(below) % 2 == 1 ? below : above;
        }
    }
    return bits_of(result, format, rounding);
}

double whole(double value, Rounding rounding)
{
    switch (rounding) {
    case Rounding::rn:
        return std::nearbyint(value);
    case Rounding::rz:
        return std::trunc(value);
    case Rounding::rm:
        return std::floor(value);
    default:
        return std::ceil(value);
    }
}

Bits with_plain_nans(Bits bits, Type type)
{
    const RealFormat format = format_of(type);
    for (unsigned at = 0; is_real(type) && at < width_of(type); at += width_of(format)) {
        if (is_nan(bits >> at, format)) {
            bits |= low_bits(-1, width_of(format)) << at;
        }
    }
    return bits;
}

bool has_nan(Bits bits, Type type)
{
    const RealFormat format = format_of(type);
    return is_real(type) && (is_nan(bits, format) || (width_of(type) > width_of(format) &&
                                                      is_nan(bits >> width_of(format), format)));
}

} // namespace cuconform::kit::ptx
