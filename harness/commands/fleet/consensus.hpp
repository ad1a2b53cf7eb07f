#pragma once

#include "commands/fleet/ledger.hpp"

#include <functional>

namespace cuconform::fleet {

/// An entry whose value is not the usual one.
struct Dissent {
    Entry* entry{};
    std::string value{};
    std::string usual{};
    std::size_t peers{};
    run::Symptom symptom{};
};

struct Question {
    /// How a waiver would name this value.
    std::function<run::Symptom(std::string_view)> symptom{};

    /// A value of higher merit is the usual one however rare it is: most nodes can be the bad ones.
    std::function<double(std::string_view)> merit = [](std::string_view) { return 0.0; };
};

/// `camps` are by value. In a tie nothing says which side is right, so both dissent. An entry whose
/// value is waived has no vote.
std::vector<Dissent> dissents_among(const Camps& camps, const Question& question,
                                    const Ledger& ledger);

} // namespace cuconform::fleet
