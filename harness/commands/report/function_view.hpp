#pragma once

#include "commands/report/site.hpp"

namespace cuconform::report {

std::string anchor_of_function(const std::string& name);

/// For each function that a claim is about: NVIDIA's entry, its errata, where setups differ, and
/// its claims. It points into the report and the proof.
view::Block functions_section(const model::Report& report, const model::Proof* proof,
                              const Links& links);

} // namespace cuconform::report
