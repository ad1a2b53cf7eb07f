#pragma once

#include "commands/report/tally.hpp"

// Sentences about a run and its results, which several views share.
namespace cuconform::report {

/// The answer in one sentence: "Nothing unexpected." or "2 results are unexpected."
std::string headline(const model::Report& report);

/// "15 claims: 12 hold, 2 refuted, 1 not run"
std::string counts(const Tally& tally);

/// What a reader should know beyond the verdict and its reason; may be empty.
std::string standing(const model::Result& result);

/// "error in a shared process, 3 times"
std::string to_string(const model::Attempt& attempt);

/// "Erratum: fault, with the cause lost-discard"
std::string title_of(const model::Erratum& erratum);

/// "Known faults of CUDA"
const char* heading_for(std::optional<model::ErratumKind> kind);

/// "When toolkit >= 13.0, these variants fail: 1025 threads: cudaErrorInvalidValue."
std::string scope_of(const model::Erratum& erratum);

/// What a summary shows of a correction.
std::string first_sentence_of(const std::string& text);

bool is_waived(const model::Result& result);

} // namespace cuconform::report
