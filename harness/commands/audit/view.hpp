#pragma once

#include "commands/audit/audit.hpp"

// What every form of an audit says alike.
namespace cuconform::audit {

/// "No findings." or "3 findings in 2 listings."
std::string headline(const Audit& audit);
bool is_clean(const Audit& audit);

/// What could not be checked, and what was left out.
std::vector<std::string> closing_lines(const Audit& audit);

/// What there was, and what it was built and run with.
std::vector<std::string> figures_of(const Audit& audit);

/// A program's standing in one word: ok, repaired, failed, expected, unknown, skipped or not-run.
std::string label(const Listing& listing);

/// "builds as written with the listings at 43, 69; runs; prints what line 157 shows"
std::string story_of(const Listing& listing);

/// "page.md:12: race: …", as editors and CI logs know to link.
std::string to_string(const Finding& finding, const std::string& page);

/// Programs, and whatever else has a finding.
bool is_examined(const Listing& listing);

struct HintGroup {
    Hint hint{};
    std::string places{}; ///< "a.md:12, 40; b.md:7"
};

/// Each hint once, however many listings it bears on.
std::vector<HintGroup> hint_groups(const Audit& audit);

} // namespace cuconform::audit
