#pragma once

#include "model/comparison.hpp"

namespace cuconform::judge {

/// What decides whether a change is a finding, beyond the two results.
struct Strictness {
    bool same_model{}; ///< other GPU models may rightly observe other things
    bool strict_timings{};
};

/// How one claim's result changed. Swapping the results mirrors all but `finding`.
std::vector<model::Change> changes_between(const model::Result& before, const model::Result& after,
                                           Strictness strictness);

} // namespace cuconform::judge
