#pragma once

#include "commands/fleet/findings.hpp"

#include <functional>

namespace cuconform::fleet {

/// An entry whose value is not the usual one.
struct Disagreement {
    Entry* entry{};
    std::string value{};
    std::string usual{};
    std::size_t peers{};
    run::Symptom symptom{};
};

struct Criteria {
    /// How a waiver would name this value.
    std::function<run::Symptom(std::string_view)> symptom{};

    /// A value of higher rank is the usual one however rare it is: most nodes can be the bad ones.
    std::function<double(std::string_view)> rank = [](std::string_view) { return 0.0; };
};

/// `groups` are by value. In a tie nothing says which side is right, so both are named. An entry
/// whose value is waived has no vote.
std::vector<Disagreement> disagreements_among(const Groups& groups, const Criteria& criteria,
                                              const Findings& findings);

} // namespace cuconform::fleet
