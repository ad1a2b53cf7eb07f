#pragma once

#include "kit/math/accuracy.hpp"

// The host's side of trying a function on every float.
namespace cuconform::kit::detail {

/// A block's floats share their sign and exponent. A launch takes a sixteenth of all, so that it
/// ends soon on a small GPU too.
inline constexpr unsigned floats_in_block = 1U << 16U;
inline constexpr unsigned blocks_in_launch = 1U << 12U;

/// Of the floats with one sign and exponent.
struct BinadeErrors {
    unsigned long long digest{};
    unsigned misrounded{};
    /// The bits of the worst error, as a float, above those of its input.
    unsigned long long inside{};
    unsigned long long outside{};
};

struct FloatSweep {
    BinadeErrors* binades{};
    unsigned first_block{};
    unsigned stride{};
    unsigned shift{}; ///< taken from the bits of the function's input, and not of the reference's
};

/// A GPU with slow doubles tries one float in 127. It has a CONTROL built in: the shift.
MathErrors sweep_every_float(const std::function<void(const FloatSweep&)>& launch);

/// "remquof" in "z = remquof(x, y, &n), z + n".
std::string first_function_in(std::string_view expression);

} // namespace cuconform::kit::detail
