#include "commands/fleet/reruns.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::fleet {
namespace {

using namespace model;

/// The earliest first.
using History = std::vector<const Digest*>;

struct Sourced {
    const Answer* answer{};
    const Digest* run{};
};

using LatestAnswers = std::map<std::string_view, Sourced>;

/// Of two runs of one second, the worse counts as the later.
bool ran_before(const Digest* left, const Digest* right)
{
    const auto moment = [](const Digest* run) {
        return std::tuple{
            std::string_view{run->started}, !run->problem.empty(),
            std::ranges::count(*run->answers, AnswerState::unexpected, &Answer::state)};
    };
    if (left->started != right->started) {
        return left->started < right->started;
    }
    return std::pair{moment(left), right->member.report} <
           std::pair{moment(right), left->member.report};
}

/// With the driver unchanged, another toolkit's success does not mend this one's failure.
bool makes_up_for(const Digest& later, const Digest& without_gpu)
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
    for (const Digest* run : of_host) {
        const Member* owner = &run->member;
        if (!has_gpu(*run) && owner->gpu_uuid.empty()) {
            const auto later = std::ranges::find_if(
                of_host, [&](const Digest* other) { return makes_up_for(*other, *run); });
            owner = later != of_host.end() ? &(*later)->member : owner;
        }
        histories[{owner->gpu_uuid, owner->toolkit}].push_back(run);
    }
    return histories;
}

/// Whether it is too old, or of another setup, to vouch for the GPU as it is now.
bool is_outdated(const Digest& run, const Digest& current)
{
    const auto then = day_of(run);
    const auto now = day_of(current);
    return ran_before(&run, &current) &&
           (run.traits != current.traits || (then && now && *now - *then > longest_span));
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
    for (const Digest* run : history) {
        for (const Answer* answer : *run->answers) {
            Sourced& known = latest[answer->claim];
            if (known.answer == nullptr || displaces(*answer, *known.answer)) {
                known = {answer, run};
            }
        }
    }
    return latest;
}

/// An outdated run's failures stand until their claims are run again. What it passed is no
/// evidence any more, though it was asked for.
LatestAnswers latest_answers(const History& history, const History& in_force, Pool& pool)
{
    LatestAnswers latest = overlay_of(in_force);
    if (in_force.size() == history.size()) {
        return latest;
    }
    for (const auto& [claim, from] : overlay_of(history)) {
        const Answer& answer = *from.answer;
        const auto asks = [&](const Digest* run) { return asks_for(run->options, answer); };
        if (answer.state == AnswerState::unexpected) {
            latest[claim] = from;
        } else if (answer.state != AnswerState::left_out && std::ranges::none_of(in_force, asks)) {
            const Answer lapsed{.claim = answer.claim,
                                .state = AnswerState::skipped,
                                .text = "its last run is too old, or of another setup",
                                .is_quick = answer.is_quick};
            latest.try_emplace(claim, Sourced{&*pool.answers.insert(lapsed).first, from.run});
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
const Digest* unfinished_run(const History& history, const LatestAnswers& latest)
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

void gather_readings(const History& history, const LatestAnswers& latest, Digest& digest)
{
    digest.readings.clear();
    for (const Digest* run : history) {
        for (const auto& reading : run->readings) {
            const auto from = latest.find(reading.first->claim);
            if (from != latest.end() && from->second.run == run) {
                digest.readings.push_back(reading);
            }
        }
    }
}

Entry entry_of_history(const History& history, Pool& pool, std::vector<Gap>& gaps)
{
    const Digest* current = history.back();
    for (const Digest* run : history) {
        current = has_gpu(*run) ? run : current;
    }
    Entry entry{.digest = *current};
    std::ranges::copy_if(history, std::back_inserter(entry.runs),
                         [&](const Digest* run) { return !is_outdated(*run, *current); });
    const LatestAnswers latest = latest_answers(history, entry.runs, pool);

    Answers answers;
    std::map<const Digest*, std::pair<int, int>> shares; // of the failures, and of all answers
    for (const auto& [claim, from] : latest) {
        answers.push_back(from.answer);
        auto& [failures, all] = shares[from.run];
        failures += from.answer->state == AnswerState::unexpected ? 1 : 0;
        all += from.answer->state != AnswerState::left_out ? 1 : 0;
    }
    Digest& digest = entry.digest;
    const Digest* unfinished = unfinished_run(history, latest);
    digest.problem = unfinished != nullptr ? unfinished->problem : "";
    if (unfinished == nullptr && std::ranges::none_of(answers, is_evidence)) {
        digest.problem = "no claim was decided";
    }
    digest.answers = &*pool.conducts.insert(std::move(answers)).first;
    gather_readings(entry.runs, latest, digest);

    const Digest* worth_opening = current;
    for (const Digest* run : history) {
        worth_opening = shares[run] > shares[worth_opening] ? run : worth_opening;
        if (shares[run].second == 0 && run != current && run != unfinished) {
            gaps.push_back({GapKind::duplicate, run->member.report,
                            fmt::format("it adds nothing to {}, of the same GPU on {}",
                                        current->member.report, current->member.host)});
        }
    }
    digest.member.report = worth_opening->member.report;
    digest.started = worth_opening->started;
    return entry;
}

} // namespace

std::vector<Entry> entries_from(const std::vector<Digest>& runs, Pool& pool, std::vector<Gap>& gaps)
{
    std::map<std::string_view, History> by_host;
    for (const Digest& run : runs) {
        by_host[run.member.host].push_back(&run);
    }
    std::vector<Entry> entries;
    for (auto& [host, of_host] : by_host) {
        std::ranges::sort(of_host, ran_before);
        int gpu_count = 0;
        for (const Digest* run : of_host) {
            gpu_count = run->gpu_count > 0 ? run->gpu_count : gpu_count;
        }
        for (const auto& [key, history] : histories_of(of_host)) {
            entries.emplace_back(entry_of_history(history, pool, gaps)).digest.gpu_count =
                gpu_count;
        }
    }
    return entries;
}

} // namespace cuconform::fleet
