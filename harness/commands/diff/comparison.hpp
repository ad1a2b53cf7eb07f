#pragma once

#include "commands/run/waiver.hpp"
#include "model/report.hpp"

namespace cuconform::diff {

/// One value that differs between two runs.
struct Difference {
    std::string name{};
    std::string before{};
    std::string after{};
    bool operator==(const Difference&) const = default;
};

/// In the order in which a diff shows them.
enum class ChangeKind : std::uint8_t {
    regression,
    fix,
    observation,
    failure, ///< refuted on both sides, but not alike
    lost,
    added,
    verdict, ///< neither better nor worse, or of a variant alone
    timing,
    edited, ///< the case's code changed, and nothing else
    not_compared,
};

constexpr auto names_of(ChangeKind /*tag*/)
{
    return std::to_array<std::string_view>({"regression", "fix", "observation", "failure", "lost",
                                            "added", "verdict", "timing", "edited",
                                            "not-compared"});
}

/// One kind of change in one claim.
struct Change {
    ChangeKind kind{};
    std::string id{};
    std::string statement{};
    std::vector<Difference> details{};
    model::Standing standing = model::Standing::fine; ///< `worse` is a finding
    std::string cause{};                              ///< if it is unchecked or left out
    run::Symptom symptom{}; ///< what a waiver must name; it has no claim if none can
    bool code_changed{};
    std::string waiver{}; ///< the reason for which it is fine after all
    model::Verdict was = model::Verdict::not_run;
    model::Verdict is = model::Verdict::not_run;
    std::vector<Difference> bad_values{}; ///< the details that show something wrong or slow
    bool is_blocked{};                    ///< a call now waits where it should not
    bool was_finding{};                   ///< until --for set it aside
    bool operator==(const Change&) const = default;
};

inline bool is_worse(const Change& change)
{
    return change.standing == model::Standing::worse;
}

/// The one that stands for a change that has any details.
inline const Difference& main_detail_of(const Change& change)
{
    return (change.bad_values.empty() ? change.details : change.bad_values).at(0);
}

/// Whether a detail of this name is of the claim as a whole, so that the name adds nothing.
inline bool is_of_whole_claim(const std::string& name)
{
    return name == model::default_variant || name == "verdict";
}

/// Whether the old setup could not run the claim at all, and the new one can.
inline bool is_newly_supported(const Change& change)
{
    return change.was == model::Verdict::unsupported && model::is_decided(change.is) &&
           change.standing == model::Standing::fine;
}

/// A GPU whose diff is that of another, but for these.
struct AlikeGpu {
    std::string host{};
    std::string gpu_uuid{};
    std::vector<Difference> environment{};
    std::vector<Change> timings{};
    bool operator==(const AlikeGpu&) const = default;
};

/// What changed from one run to another.
struct Diff {
    model::Environment before{};
    model::Environment after{};
    std::vector<Difference> environment{};
    std::optional<model::Problem> problem{}; ///< a run is incomplete, or tested no GPU
    int compared{};
    int confirmed{};               ///< of those, how many the new run had an answer for
    std::vector<Change> changes{}; ///< by kind, then by id
    std::map<std::string, std::vector<model::Plot>> cost_plots{}; ///< by id; only for the page
    std::vector<AlikeGpu> alike{};
    bool operator==(const Diff&) const = default;
};

/// What changed from one set of runs to another.
struct Comparison {
    std::vector<Diff> diffs{};
    std::vector<model::Environment> only_before{}; ///< each is a finding: its GPU has gone
    std::vector<model::Environment> only_after{};
    model::Account unpaired{}; ///< the other GPUs, toolkits and drivers that only the old side has
    std::vector<run::WaiverUse> waivers{};
    std::vector<run::Waiver> proposals{};         ///< they would excuse the findings
    std::map<std::string, model::Claim> claims{}; ///< those that changed, as far as they are known
    std::string caveat{};                         ///< what the runs cannot tell
    std::string program{};                        ///< what --for found
    bool shows_all{}; ///< every change, also on the terminal and in Markdown
};

/// Takes the claim's words, if it changed and has none yet. A baseline keeps only its id and kind.
void learn(Comparison& comparison, const model::Claim& claim);

std::size_t findings_in(const Comparison& comparison);

/// Each claim that changed or could not be compared, and the run for the rest.
model::Account account_of(const Diff& diff);

/// The GPUs, toolkits and drivers that are on one side only.
model::Account account_of_unpaired(const Comparison& comparison);

/// Both of those.
model::Account account_of(const Comparison& comparison);

/// Whether nothing went unchecked.
bool is_conclusive(const Comparison& comparison);

} // namespace cuconform::diff
