#pragma once

#include "model/report.hpp"

#include <span>

namespace cuconform::diff {

/// What the runs of one GPU model, driver and toolkit come to.
struct Acceptance {
    model::Report baseline{};
    model::Account account{}; ///< `worse` where runs disagree, `unchecked` where none has an answer
};

struct NamedRun {
    std::string name{};
    const model::Report* report{};
};

/// One for each setup.
std::vector<Acceptance> accept(std::span<const NamedRun> runs);

} // namespace cuconform::diff
