#include "commands/diff/referee.hpp"

#include "commands/diff/compare.hpp"
#include "commands/report/files.hpp"

#include <algorithm>

namespace cuconform::diff {
namespace {

using namespace model;

run::Objection objection_to(const Change& change)
{
    const Difference& shown = main_detail_of(change);
    return {.symptom = change.symptom.claim.empty()
                           ? run::Symptom{change.id, "", {"not-compared"}, true}
                           : change.symptom,
            .doubt = change.cause,
            .name = is_of_whole_claim(shown.name) ? "" : shown.name,
            .before = shown.before,
            .after = shown.after,
            .is_timing = change.kind == ChangeKind::timing};
}

std::vector<run::Objection> objections_to(const Report& run, Runs& baseline, bool strict_timings)
{
    if (!run.complete) { // the merge names it anyway
        return {};
    }
    if (std::ranges::none_of(baseline.outlines(), [&](const Report& old) {
            return old.environment.gpu == run.environment.gpu;
        })) {
        return {{.doubt = "the baseline has no run of its GPU model"}};
    }
    Runs runs{std::span{&run, 1}};
    const Comparison comparison =
        compare(baseline, runs, {.strict_timings = strict_timings, .extent = Extent::one_host});
    const Diff& diff = comparison.diffs.at(0);
    std::vector<run::Objection> objections;
    if (diff.problem || diff.confirmed == 0) {
        objections.push_back({.doubt = diff.problem
                                           ? diff.problem->cause
                                           : "no claim could be compared with the baseline"});
    }
    for (const Change& change : diff.changes) {
        if (change.standing > Standing::fine) {
            objections.push_back(objection_to(change));
        }
    }
    return objections;
}

} // namespace

run::Referee referee_with(Runs baseline, bool strict_timings)
{
    return [runs = std::make_shared<Runs>(std::move(baseline)), strict_timings](const Report& run) {
        return objections_to(run, *runs, strict_timings);
    };
}

run::Referee referee_for(const std::filesystem::path& baseline, bool strict_timings)
{
    return referee_with(Runs::in_files(report::report_files_in(baseline)), strict_timings);
}

} // namespace cuconform::diff
