#pragma once

#include "commands/report/tally.hpp"

// What every kind of output says alike.
namespace cuconform::report {

/// The answer in one sentence: "Nothing unexpected." or "2 results are unexpected."
std::string headline(const model::Report& report);

/// Whether the headline is good news.
bool is_clean(const model::Report& report);

/// "Left out: 12 claims (fault claims need --allow-faults)." May be empty.
std::string left_out_of(const model::Report& report);

/// What a page says under its headline: what was not checked and why, what was left out, and what
/// the known refutations come to.
std::vector<std::string> notes_on(const model::Report& report);

/// "15 claims: 12 hold, 2 refuted, 1 not run"
std::string counts(const Tally& tally);

/// What a reader should know beyond the verdict and its reason; may be empty.
std::string standing(const model::Result& result);

/// "error in a shared process, 3 times"
std::string to_string(const model::Attempt& attempt);

/// "Erratum: fault, with the cause lost-discard"
std::string title_of(const model::Erratum& erratum);

/// "When toolkit >= 13.0, these variants fail: 1025 threads: cudaErrorInvalidValue."
std::string scope_of(const model::Erratum& erratum);

/// The results that `keep` accepts.
template <class Predicate>
std::vector<const model::Result*> results_where(const model::Report& report, Predicate keep)
{
    std::vector<const model::Result*> kept;
    for (const model::Result& result : report.results) {
        if (keep(result)) {
            kept.push_back(&result);
        }
    }
    return kept;
}

bool is_unexpected(const model::Result& result);
bool is_waived(const model::Result& result);
/// Refuted, and expected with no erratum to say so: a measurement, or a baseline's result.
bool is_other_refutation(const model::Result& result);
bool holds_despite_erratum(const model::Result& result);
/// Planned, and yet unsupported or inconclusive.
bool is_undecided(const model::Result& result);

} // namespace cuconform::report
