#pragma once

#include "base/view/document.hpp"
#include "model/report.hpp"

// The results of a run that need a word.
namespace cuconform::report {

/// Of the results that `keep` accepts. The terminal gives their evidence, if asked to.
view::Block results_section(const model::Report& report, const char* anchor, const char* title,
                            bool (*keep)(const model::Result&), bool has_evidence = false);

/// Known refutations, by cause.
struct KnownRefutations {
    view::Block faults{};
    view::Blocks others{};
};

KnownRefutations known_refutations_of(const model::Report& report);

/// "5 known refutations, with 3 causes: 1 fault, 2 wrong documents." Empty if there is none.
std::string known_sentence(const model::Report& report);

} // namespace cuconform::report
