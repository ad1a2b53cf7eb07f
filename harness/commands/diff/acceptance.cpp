#include "commands/diff/acceptance.hpp"

#include "commands/diff/changes.hpp"
#include "commands/report/reruns.hpp"
#include "commands/run/symptoms.hpp"
#include "model/doubt.hpp"
#include "model/timings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::diff {
namespace {

using namespace model;

struct Vote {
    const NamedRun* run{};
    const Result* result{};
};

double to_four_digits(double value)
{
    return std::stod(fmt::format("{:.4g}", value));
}

/// Just what a diff compares.
Result without_bulk(const Result& full)
{
    const bool needs_reason =
        !is_decided(full.outcome.verdict) && full.outcome.verdict != Verdict::not_run;
    Result result{.claim = {.id = full.claim.id,
                            .kind = full.claim.kind,
                            .quick = full.claim.quick,
                            .thorough = full.claim.thorough},
                  .outcome = {.verdict = full.outcome.verdict,
                              .reason = needs_reason ? full.outcome.reason : "",
                              .observations = full.outcome.observations},
                  .planned = full.planned,
                  .expected = !is_broken(full), // a waiver has a date, and a baseline has none
                  .flaky = full.flaky,
                  .code_digest = digest_of_code(full)};
    for (const Variant& variant : full.outcome.variants) {
        Variant& kept =
            result.outcome.variants.emplace_back(Variant{variant.name, variant.verdict});
        kept.reason = variant.verdict == Verdict::inconclusive ? variant.reason : "";
        if (variant.verdict == Verdict::refuted && !has_unsteady_value(full, variant)) {
            kept.checks = {{.seen = failure_of(variant).value.value_or("")}};
        }
    }
    for (const Measurement& each : full.outcome.measurements) {
        result.outcome.measurements.push_back({each.name, each.unit, to_four_digits(each.value),
                                               to_four_digits(each.low), to_four_digits(each.high),
                                               each.samples});
    }
    return result;
}

/// Empty if the one could stand for the other.
std::string disagreement_of(const Vote& one, const Vote& other)
{
    const Circumstances alike{.same_model = true,
                              .same_toolkit = true,
                              .fewer_gpus = one.run->report->environment.gpu_count !=
                                            other.run->report->environment.gpu_count};
    for (const auto& [first, second] : {std::pair{one, other}, {other, one}}) {
        for (const Change& change : changes_between(*first.result, *second.result, alike)) {
            // No run was measured again, and the median sets a slow one aside.
            const bool is_cost =
                change.kind == ChangeKind::timing && records_costs(one.result->claim);
            if (is_worse(change) && !is_cost) {
                const auto& [what, before, after] = change.details.front();
                return fmt::format("{} is {} in {}, and {} in {}", what, before, first.run->name,
                                   after, second.run->name);
            }
        }
    }
    return "";
}

/// Takes the runs' median of each measurement, and widens its interval to hold them all.
void take_in(Result& result, const std::vector<Vote>& votes)
{
    for (Measurement& own : result.outcome.measurements) {
        std::vector<double> values;
        for (const Vote& vote : votes) {
            const auto& theirs = vote.result->outcome.measurements;
            if (const auto twin = std::ranges::find(theirs, own.name, &Measurement::name);
                twin != theirs.end()) {
                own.low = std::min(own.low, twin->low);
                own.high = std::max(own.high, twin->high);
                values.push_back(twin->value);
            }
        }
        std::ranges::sort(values);
        own.value = (values[(values.size() - 1) / 2] + values[values.size() / 2]) / 2;
    }
}

/// Gives `result` the answer of the votes, and accounts for it.
Item settle(Result& result, std::vector<Vote> votes)
{
    Item item{Standing::fine, "claim", result.claim.id};
    const auto is_doubtful = [](const Vote& vote) {
        return !is_broken(*vote.result) &&
               !doubt_in(vote.result->claim, vote.result->outcome).empty();
    };
    if (std::ranges::all_of(votes, is_doubtful)) {
        const bool is_excused = !result.planned || !result.waiver.empty();
        item.standing = is_excused ? Standing::left_out : Standing::unchecked;
        item.cause = votes.empty() ? "not run" : doubt_in(result.claim, result.outcome);
        return item;
    }
    std::erase_if(votes, is_doubtful);
    // The run that saw the most GPUs could try the most.
    const Vote chosen = std::ranges::max(
        votes, {}, [](const Vote& vote) { return vote.run->report->environment.gpu_count; });
    result = *chosen.result;
    take_in(result, votes);
    for (const Vote& vote : votes) {
        if (std::string how = disagreement_of(chosen, vote); !how.empty()) {
            return {Standing::worse, item.kind, item.name, std::move(how)};
        }
    }
    return item;
}

Acceptance accept_setup(const std::vector<const NamedRun*>& runs)
{
    const NamedRun& widest = *std::ranges::max(
        runs, {}, [](const NamedRun* run) { return run->report->environment.gpu_count; });
    Acceptance acceptance{.baseline = *widest.report};
    Report& baseline = acceptance.baseline;
    std::map<std::string, std::vector<Vote>> votes;
    for (const NamedRun* run : runs) {
        const Report& report = *run->report;
        if (!report.complete || report.problem) {
            acceptance.account.push_back(
                {Standing::incomplete, "run", run->name,
                 report.problem ? report.problem->cause : "it is incomplete"});
        }
        report::fill_in(baseline, report);
        for (const Result& result : report.results) {
            if (result.outcome.verdict != Verdict::not_run) {
                votes[result.claim.id].push_back({run, &result});
            }
        }
    }
    for (Result& result : baseline.results) {
        acceptance.account.push_back(settle(result, votes[result.claim.id]));
        result = without_bulk(result);
    }
    if (std::ranges::none_of(baseline.results, is_answer)) {
        acceptance.account.push_back(
            {Standing::unchecked, "run", widest.name, "no claim was decided"});
    }
    const Options& options = baseline.options;
    baseline = {.is_baseline = true,
                .complete = true,
                .options = {.patterns = options.patterns,
                            .excluded = options.excluded,
                            .suites = options.suites,
                            .quick = options.quick,
                            .thorough = options.thorough,
                            .no_gpu = options.no_gpu,
                            .allow_faults = options.allow_faults,
                            .unused = options.unused},
                .environment = anonymous(baseline.environment),
                .results = std::move(baseline.results)};
    return acceptance;
}

} // namespace

std::vector<Acceptance> accept(std::span<const NamedRun> runs)
{
    std::map<std::string, std::vector<const NamedRun*>> by_setup;
    for (const NamedRun& run : runs) {
        by_setup[folder_of(anonymous(run.report->environment))].push_back(&run);
    }
    std::vector<Acceptance> acceptances;
    acceptances.reserve(by_setup.size());
    for (const auto& [setup, its_runs] : by_setup) {
        acceptances.push_back(accept_setup(its_runs));
    }
    return acceptances;
}

} // namespace cuconform::diff
