#include "commands/fleet/reruns.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::fleet {
namespace {

using namespace model;

/// The earliest first.
using History = std::vector<const RunSummary*>;

struct AnswerOfRun {
    const Answer* answer{};
    const RunSummary* run{};
};

using LatestAnswers = std::map<std::string_view, AnswerOfRun>;

/// Of two runs of one second, the worse counts as the later.
bool ran_before(const RunSummary* left, const RunSummary* right)
{
    const auto badness = [](const RunSummary* run) {
        return std::pair{
            !run->problem.empty(),
            std::ranges::count(*run->answers, AnswerState::unexpected, &Answer::state)};
    };
    if (left->started != right->started) {
        return left->started < right->started;
    }
    return std::pair{badness(left), right->member.report} <
           std::pair{badness(right), left->member.report};
}

/// With the driver unchanged, another toolkit's success does not mend this one's failure.
bool makes_up_for(const RunSummary& later, const RunSummary& without_gpu)
{
    const Member& old = without_gpu.member;
    return has_gpu(later) && later.started > without_gpu.started &&
           (later.member.toolkit == old.toolkit || without_gpu.options.no_gpu ||
            old.driver == unknown || later.member.driver != old.driver);
}

/// The runs of one host, by GPU and toolkit. One that found no GPU joins a later one that did.
std::map<std::array<std::string_view, 2>, History> histories_of(const History& of_host)
{
    std::map<std::array<std::string_view, 2>, History> histories;
    for (const RunSummary* run : of_host) {
        const Member* owner = &run->member;
        if (!has_gpu(*run) && owner->gpu_uuid.empty()) {
            const auto later = std::ranges::find_if(
                of_host, [&](const RunSummary* other) { return makes_up_for(*other, *run); });
            owner = later != of_host.end() ? &(*later)->member : owner;
        }
        histories[{owner->gpu_uuid, owner->toolkit}].push_back(run);
    }
    return histories;
}

/// Whether it is too old, or of another setup, to vouch for the GPU as it is now.
bool is_outdated(const RunSummary& run, const RunSummary& current)
{
    return ran_before(&run, &current) &&
           (run.traits != current.traits ||
            (run.day && current.day && *current.day - *run.day > longest_span));
}

/// Only a result takes the place of a failure, and only a run that of a result.
bool displaces(const Answer& later, const Answer& earlier)
{
    if (earlier.state == AnswerState::unexpected) {
        return later.state == AnswerState::unexpected ||
               (later.state > AnswerState::doubtful && later.is_decided);
    }
    return has_run(&later) || later.state >= earlier.state;
}

LatestAnswers overlay_of(const History& history)
{
    LatestAnswers latest;
    for (const RunSummary* run : history) {
        for (const Answer* answer : *run->answers) {
            // They come sorted, and most GPUs have one run.
            AnswerOfRun& known = latest.try_emplace(latest.end(), answer->claim)->second;
            if (known.answer == nullptr || displaces(*answer, *known.answer)) {
                known = {answer, run};
            }
        }
    }
    return latest;
}

/// An outdated run's failures stand until their claims are run again. What it passed is no
/// evidence any more, though it was asked for.
LatestAnswers latest_answers(const History& history, const History& in_force, InternPool& pool)
{
    LatestAnswers latest = overlay_of(in_force);
    if (in_force.size() == history.size()) {
        return latest;
    }
    for (const auto& [claim, from] : overlay_of(history)) {
        const Answer& answer = *from.answer;
        const auto asks = [&](const RunSummary* run) { return asks_for(run->options, answer); };
        if (answer.state == AnswerState::unexpected) {
            latest[claim] = from;
        } else if (answer.state != AnswerState::left_out && std::ranges::none_of(in_force, asks)) {
            const Answer lapsed{.claim = answer.claim,
                                .state = AnswerState::skipped,
                                .text = "its last run is too old, or of another setup",
                                .is_quick = answer.is_quick};
            latest.try_emplace(claim, AnswerOfRun{&*pool.answers.insert(lapsed).first, from.run});
        }
    }
    return latest;
}

/// A run that only crashed is a finding, and not an empty run.
bool is_evidence(const Answer* answer)
{
    return answer->is_decided || answer->state == AnswerState::unexpected;
}

/// That of the last run, or of one whose claims no other run has made up for.
const RunSummary* unfinished_run(const History& history, const LatestAnswers& latest)
{
    if (!history.back()->problem.empty()) {
        return history.back();
    }
    for (const auto& [claim, from] : latest) {
        if (from.answer->state == AnswerState::skipped && !from.run->problem.empty()) {
            return from.run;
        }
    }
    return nullptr;
}

void gather_readings(const History& history, const LatestAnswers& latest, RunSummary& summary)
{
    summary.readings.clear();
    for (const RunSummary* run : history) {
        for (const auto& reading : run->readings) {
            const auto from = latest.find(reading.first->claim);
            if (from != latest.end() && from->second.run == run) {
                summary.readings.push_back(reading);
            }
        }
    }
}

/// Those that are of no one answer are the current run's.
std::vector<run::Objection> standing_objections(const History& history, const LatestAnswers& latest,
                                                const RunSummary* current)
{
    std::vector<run::Objection> objections;
    for (const RunSummary* run : history) {
        std::ranges::copy_if(run->objections, std::back_inserter(objections),
                             [&](const run::Objection& objection) {
                                 const auto from = latest.find(objection.symptom.claim);
                                 return run == (from != latest.end() ? from->second.run : current);
                             });
    }
    return objections;
}

Entry entry_of_history(const History& history, InternPool& pool, std::vector<Gap>& gaps)
{
    const RunSummary* current = history.back();
    for (const RunSummary* run : history) {
        current = has_gpu(*run) ? run : current;
    }
    Entry entry{.summary = *current};
    std::ranges::copy_if(history, std::back_inserter(entry.runs),
                         [&](const RunSummary* run) { return !is_outdated(*run, *current); });
    const LatestAnswers latest = latest_answers(history, entry.runs, pool);

    Answers answers;
    std::map<const RunSummary*, std::pair<int, int>> shares; // of the failures, and of all answers
    for (const auto& [claim, from] : latest) {
        answers.push_back(from.answer);
        auto& [failures, all] = shares[from.run];
        failures += from.answer->state == AnswerState::unexpected ? 1 : 0;
        all += from.answer->state != AnswerState::left_out ? 1 : 0;
    }
    RunSummary& summary = entry.summary;
    const RunSummary* unfinished = unfinished_run(history, latest);
    summary.problem = unfinished != nullptr ? unfinished->problem : "";
    if (unfinished == nullptr && std::ranges::none_of(answers, is_evidence)) {
        summary.problem = "no claim was decided";
    }
    summary.answers = &*pool.answer_lists.insert(std::move(answers)).first;
    gather_readings(entry.runs, latest, summary);
    summary.objections = standing_objections(history, latest, current);

    const RunSummary* worth_opening = current;
    for (const RunSummary* run : history) {
        worth_opening = shares[run] > shares[worth_opening] ? run : worth_opening;
        if (shares[run].second == 0 && run != current && run != unfinished) {
            gaps.push_back({GapKind::duplicate, run->member.report,
                            fmt::format("it adds nothing to {}, of the same GPU on {}",
                                        current->member.report, current->member.host)});
        }
    }
    summary.member.report = worth_opening->member.report;
    summary.day = worth_opening->day;
    return entry;
}

} // namespace

std::vector<Entry> entries_from(const std::vector<RunSummary>& runs, InternPool& pool,
                                std::vector<Gap>& gaps)
{
    std::map<std::string_view, History> by_host;
    for (const RunSummary& run : runs) {
        by_host[run.member.host].push_back(&run);
    }
    std::vector<Entry> entries;
    for (auto& [host, of_host] : by_host) {
        std::ranges::sort(of_host, ran_before);
        int gpu_count = 0;
        for (const RunSummary* run : of_host) {
            gpu_count = run->gpu_count > 0 ? run->gpu_count : gpu_count;
        }
        for (const auto& [key, history] : histories_of(of_host)) {
            entries.emplace_back(entry_of_history(history, pool, gaps)).summary.gpu_count =
                gpu_count;
        }
    }
    return entries;
}

} // namespace cuconform::fleet
