#pragma once

#include "model/report.hpp"

// Most of a claim's code is helpers that its neighbours use too. A stored report holds each
// paragraph of them once.
namespace cuconform::model {

struct SharedCode {
    std::vector<std::string> paragraphs{};
    std::vector<std::vector<int>> of_claims{}; ///< what comes before each claim's own code
};

/// Leaves each claim with its own code alone.
SharedCode take_helpers_from(std::vector<Result>& results);

/// Throws InputError for a paragraph that is not there, or for more code than any report has.
void give_helpers_to(std::vector<Result>& results, const SharedCode& shared);

} // namespace cuconform::model
