#pragma once

#include "kit/math/operands.hpp"

#include <map>

// What math functions should give, worked out on the host.
namespace cuconform::kit {

struct TrueValue {
    Takes takes{};
    long double (*of)(const Operands&){};
};

/// Of functions that must be approximated, by their name for doubles. A long double has 11 bits
/// more than a double, or 60. The tests hold each within this share of what MPFR gives.
const std::map<std::string, TrueValue>& approximate_values();
inline constexpr long double true_value_slack = 0x1p-58L;

/// Of operations whose result IEEE 754 or C fixes. They work in doubles, and round as the host does
/// at the time.
const std::map<std::string, TrueValue>& exact_values();

/// From either list.
TrueValue true_value(const std::string& name);

} // namespace cuconform::kit
