#pragma once

#include "commands/diff/comparison.hpp"

// What each form of a diff says alike.
namespace cuconform::diff {

inline constexpr std::string_view proposals_title =
    "To live with the findings, add to your waivers";

/// The answer in one sentence: "No findings." or "2 findings."
std::string headline(const Comparison& comparison);

/// Whether the headline is good news.
bool is_clean(const Comparison& comparison);

/// "180 claims compared.", and why the new run is incomplete if it is.
std::string extent_of(const Diff& diff);

/// A diff's changes of one kind.
struct ChangeGroup {
    ChangeKind kind{};
    std::string title{};           ///< "Regressions (2)"
    std::vector<Change> changes{}; ///< those to show in full
    /// Those of which there can be hundreds, each saying little, under what they say.
    std::map<std::string, std::vector<std::string>> ids_by_gist{};
};

/// What was not checked or was left out goes under "Not compared", whatever its kind.
std::vector<ChangeGroup> groups_of(const Diff& diff);

/// "FINDING", "waived: …" and "its code changed", as far as they apply.
std::string marks_of(const Change& change);

/// A sentence for each waiver that did not do its job, each GPU that has gone, and each cause
/// for which something was not checked.
std::vector<std::string> notes_on(const Comparison& comparison);

} // namespace cuconform::diff
