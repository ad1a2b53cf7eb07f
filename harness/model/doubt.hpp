#pragma once

#include "model/report.hpp"

// What it means when a claim, or a variant of it, is inconclusive.
namespace cuconform::model {

/// Why the outcome is no full answer; empty if it is one. A measurement that lies near its
/// threshold is an answer. Other work is told in the same words for every claim that it held up.
std::string doubt_in(const Claim& claim, const Outcome& outcome);

/// Whether other work was seen to get in the way of any part that is inconclusive.
bool met_contention(const Outcome& outcome);

/// Whether a call held up the experiment, with no other work in sight.
bool was_blocked(const Outcome& outcome);

/// A race or a measurement sees another value each time. Its erratum then gives none, and nor does
/// a baseline.
bool has_unsteady_value(const Result& result, const Variant& variant);

/// An error, a flaky claim, a blocked call or a refutation that no erratum foretold, waived or not.
bool is_broken(const Result& result);

} // namespace cuconform::model
