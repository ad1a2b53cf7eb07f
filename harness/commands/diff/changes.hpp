#pragma once

#include "commands/diff/comparison.hpp"

namespace cuconform::diff {

/// What decides whether a change is a finding, beyond the two results.
struct Circumstances {
    bool same_model{};   ///< other GPU models may rightly observe other things
    bool same_toolkit{}; ///< another may rightly have other variants
    bool strict_timings{};
    bool fewer_gpus{};         ///< the new run was asked to use fewer, or is on another machine
    std::string disturbance{}; ///< a variable of the new run that can keep claims from deciding
};

/// How one claim's result changed. Swapping the results mirrors the kinds and the details.
std::vector<Change> changes_between(const model::Result& before, const model::Result& after,
                                    const Circumstances& circumstances);

/// Whether the result says something of CUDA.
bool is_answer(const model::Result& result);

} // namespace cuconform::diff
