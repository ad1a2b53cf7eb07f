#pragma once

#include "commands/report/causes.hpp"

// What every kind of output says of known refutations.
namespace cuconform::report {

/// The causes of one kind.
struct CauseGroup {
    std::optional<model::ErratumKind> kind{};
    std::string title{};
    std::vector<Cause> causes{};
};

/// Faults first. They point into the report.
std::vector<CauseGroup> cause_groups_of(const model::Report& report);

/// "125 known refutations, with 98 causes: 12 faults, 50 wrong documents, 36 implied promises."
std::string causes_sentence(const model::Report& report);

/// Of its correction.
std::string first_sentence_of(const Cause& cause);

/// "Also a.b, c.d." Empty if one claim alone has the cause.
std::string others_with(const Cause& cause);

} // namespace cuconform::report
