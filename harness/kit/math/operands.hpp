#pragma once

#include "kit/ptx/real.hpp"

#include <vector>

namespace cuconform::kit {

/// The arguments of one call of a math function. A double holds a value of every format exactly.
struct Operands {
    double x{};
    double y{};
    double z{};
    double w{};
};

/// Which of them a function takes. In `x_and_whole_y`, y is an exponent.
enum class Takes : std::uint8_t { x, xy, xyz, xyzw, x_and_whole_y };

/// "x = 0x1.8p+1 (3), y = …"
std::string describe_operands(const Operands& operands, Takes takes);

/// Every value of a format of 16 bits, for a function of one argument. Otherwise a seeded set, the
/// same on every host. It is dense near zero, overflow, whole numbers, ties, multiples of π/2 and
/// the zeros of Bessel functions, and where arguments cancel.
const std::vector<Operands>& operands_for(Takes takes, ptx::RealFormat format);

/// Stirs the bits of a word, one to one.
std::uint64_t stirred(std::uint64_t word);

} // namespace cuconform::kit
