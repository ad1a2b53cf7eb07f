#pragma once

#include "commands/diff/comparison.hpp"

#include <set>

// What the findings mean for a program, with those of one cause taken together.
namespace cuconform::diff {

/// The worst first.
enum class HarmKind : std::uint8_t {
    wrong_result,
    crash,
    build,
    bits,
    value,
    slower,
    untested,
    new_fault, ///< no finding: it is in something that the old setup lacked
};

struct Harm {
    HarmKind kind{};
    std::string meaning{}; ///< in plain words
    std::vector<std::string> ids{};
    std::vector<std::string> functions{};
    std::vector<Difference> values{};
    std::set<std::string> hosts{};
};

std::vector<Harm> harms_in(const Comparison& comparison);

/// How many claims changed for the better, or without harm. Each counts once for all GPUs.
struct Gains {
    std::vector<std::string> fixed{};
    std::size_t newly_supported{};
};

Gains gains_in(const Comparison& comparison);

} // namespace cuconform::diff
