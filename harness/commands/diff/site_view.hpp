#pragma once

#include "commands/diff/comparison.hpp"
#include "commands/report/site.hpp"

namespace cuconform::diff {

/// From one setup of a site to a newer one.
struct Step {
    std::string page{};
    const model::Report* before{};
    const model::Report* after{};
    Comparison comparison{};
};

std::string step_page(const Step& step, const report::Site& site);

/// The front page: each step's answer, and the runs.
std::string index_page(const std::vector<Step>& steps, const report::Site& site);

} // namespace cuconform::diff
