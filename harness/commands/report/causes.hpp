#pragma once

#include "model/report.hpp"

#include <span>

namespace cuconform::report {

/// One root of known refutations. It points into a report, which must outlive it.
struct Cause {
    std::optional<model::ErratumKind> kind{};    ///< the gravest of its errata's
    std::vector<const model::Result*> results{}; ///< one of that kind comes first
};

/// The erratum that foretold this refutation; null if none did.
const model::Erratum* erratum_of(const model::Result& result);

/// The causes of the refutations that errata foretold: faults first, and those of no kind last.
std::vector<Cause> causes_of(const model::Report& report);

/// The stretches of one kind, in their order.
std::vector<std::span<const Cause>> split_by_kind(std::span<const Cause> causes);

} // namespace cuconform::report
