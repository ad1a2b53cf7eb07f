#pragma once

#include "kit/ptx/type.hpp"

#include <functional>

// Reals of every format, rounded exactly, with the host's double as the only tool.
namespace cuconform::kit::ptx {

enum class Rounding : std::uint8_t { rn, rz, rm, rp };

inline constexpr std::array roundings{Rounding::rn, Rounding::rz, Rounding::rm, Rounding::rp};

/// "rn"
std::string to_string(Rounding rounding);

struct RealFormat {
    int exponent_bits{};
    int fraction_bits{};
};

/// Of the type, or of each half of a pair.
RealFormat format_of(Type type);
unsigned width_of(RealFormat format);
double smallest_normal(RealFormat format);

/// The value of the low bits.
double value_of(Exact bits, RealFormat format);

/// The bits of the value, rounded to the format.
Bits bits_of(double value, RealFormat format, Rounding rounding = Rounding::rn);

/// The bits of what one operation on doubles gives, as if it were exact and then rounded once.
Bits rounded_once(const std::function<double()>& operation, RealFormat format, Rounding rounding);

/// The value rounded to a whole number.
double whole(double value, Rounding rounding);

/// The same bits, but with all ones for each NaN, whose payload the ISA does not fix.
Bits with_plain_nans(Bits bits, Type type);
bool has_nan(Bits bits, Type type);

} // namespace cuconform::kit::ptx
