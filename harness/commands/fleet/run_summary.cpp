#include "commands/fleet/run_summary.hpp"

#include "commands/run/clock.hpp"
#include "commands/run/symptoms.hpp"
#include "model/doubt.hpp"
#include "model/timings.hpp"

#include <algorithm>

namespace cuconform::fleet {
namespace {

using namespace model;

bool tells_speed(const Measurement& measurement)
{
    // One sample is too noisy to name a node by, and a yardstick says nothing of its GPU.
    return is_bandwidth(measurement) || (is_time(measurement) && measurement.value > 0 &&
                                         measurement.samples != 1 && !is_yardstick(measurement));
}

bool is_a_timing(const Claim& claim, Verdict verdict, bool strict_timings)
{
    return claim.kind == Kind::measured && !strict_timings &&
           (is_decided(verdict) || verdict == Verdict::inconclusive);
}

/// Two refutations differ if they fail in different ways.
std::string verdict_with_failures(const Result& result)
{
    std::string text = label(result);
    if (result.outcome.verdict == Verdict::refuted && result.claim.kind != Kind::measured &&
        result.erratum != ErratumStatus::matches) {
        for (const Failure& failure : failures_of(result.outcome)) {
            text += "; " + to_string(failure);
        }
    }
    return text;
}

std::map<Detail, std::string> details_in(const Result& result, bool strict_timings)
{
    std::map<Detail, std::string> details;
    for (const Variant& variant : result.outcome.variants) {
        std::string& value = details[{DeviationKind::variant, variant.name}];
        if (is_a_timing(result.claim, variant.verdict, strict_timings)) {
            value = "measured";
        } else if (variant.verdict != Verdict::unsupported ||
                   !variant.reason.ends_with(second_gpu)) {
            value = name_of(variant.verdict);
        }
    }
    for (const auto& [name, value] : result.outcome.observations) {
        details[{DeviationKind::observation, name}] = value.empty() ? "empty" : value;
    }
    for (const Measurement& measurement : result.outcome.measurements) {
        if (is_bandwidth(measurement)) {
            details[{DeviationKind::measurement, measurement.name}] = "measured";
        }
    }
    return details;
}

Answer answer_in(const Result& result, int visible_gpus, bool strict_timings)
{
    const Claim& claim = result.claim;
    const Verdict verdict = result.outcome.verdict;
    Answer answer{.claim = claim.id,
                  .is_decided = is_decided(verdict) || is_a_timing(claim, verdict, false),
                  .is_quick = claim.quick,
                  .needs_gpu = needs_gpu(claim),
                  .needs_neighbour =
                      std::ranges::count(claim.needs, "gpu_count", &Condition::subject) > 0};
    const auto take_for = [&](AnswerState state, std::string text) {
        answer.state = state;
        answer.text = std::move(text);
    };
    if (result.expected && !result.waiver.empty()) {
        take_for(AnswerState::waived, result.waiver);
    } else if (!result.expected || is_broken(result)) {
        take_for(AnswerState::unexpected, verdict_with_failures(result));
    } else if (verdict == Verdict::not_run) {
        take_for(result.planned ? AnswerState::skipped : AnswerState::left_out,
                 result.outcome.reason.empty() ? "it was not run" : result.outcome.reason);
    } else if (std::string doubt = doubt_in(claim, result.outcome); !doubt.empty()) {
        take_for(AnswerState::doubtful, std::move(doubt));
    } else if (verdict == Verdict::unsupported && answer.needs_neighbour && visible_gpus == 1) {
        take_for(AnswerState::lacks_second_gpu, "no second GPU was in sight");
    } else {
        take_for(AnswerState::as_expected, is_a_timing(claim, verdict, strict_timings)
                                               ? "measured"
                                               : verdict_with_failures(result));
        answer.details = details_in(result, strict_timings);
    }
    if (answer.state == AnswerState::unexpected || answer.state == AnswerState::doubtful) {
        run::Symptom symptom = run::symptom_of(result);
        answer.seen = std::move(symptom.seen);
        answer.needs_seen = symptom.needs_seen;
    }
    return answer;
}

/// It tells where a board sits, or who made it.
bool rightly_differs(std::string_view attribute)
{
    return std::ranges::any_of(std::array{"Pci", "NumaId", "BoardGroupID"}, [&](const char* part) {
        return attribute.find(part) != std::string_view::npos;
    });
}

Traits traits_in(const Environment& where)
{
    Traits traits{.architecture = where.architecture,
                  .driver = where.driver,
                  .driver_cuda = where.driver_cuda,
                  .kernel_module = where.kernel_module,
                  .pcie_link = where.pcie_link,
                  .cuconform = where.cuconform_version + " at " + where.cuconform_commit};
    for (const auto& [name, value] : where.attributes) {
        if (!rightly_differs(name)) {
            traits.attributes[name] = std::to_string(value);
        }
    }
    return traits;
}

} // namespace

std::vector<Answer> answers_in(const Report& report, bool strict_timings)
{
    std::vector<Answer> answers;
    answers.reserve(report.results.size());
    for (const Result& result : report.results) {
        answers.push_back(answer_in(result, report.environment.gpu_count, strict_timings));
    }
    return answers;
}

RunSummary summarize(const Report& report, const std::vector<Answer>& its_answers,
                     const std::string& file, InternPool& pool)
{
    const Environment& where = report.environment;
    RunSummary summary{
        .member = {where.host, where.gpu, where.gpu_uuid, where.driver, where.toolkit, file},
        .started = report.started,
        .day = run::day_of(report.started),
        .options = report.options,
        .gpu_count = report.options.devices.empty() ? where.gpu_count : 0, // --device hides GPUs
        .traits = &*pool.traits.insert(traits_in(where)).first};
    if (report.problem && !report.problem->cause.empty()) {
        summary.problem = report.problem->cause;
    } else if (report.problem || !report.complete) {
        summary.problem = "the run did not finish";
    }
    Answers answers;
    for (const Result& result : report.results) {
        const Answer& answer = *pool.answers.insert(its_answers.at(answers.size())).first;
        answers.push_back(&answer);
        for (const Measurement& measurement : result.outcome.measurements) {
            if (answer.state == AnswerState::as_expected && tells_speed(measurement)) {
                summary.readings.emplace_back(
                    &*pool.metrics.insert({answer.claim, measurement.name, measurement.unit}).first,
                    measurement.value);
            }
        }
    }
    std::ranges::sort(answers, {}, &Answer::claim);
    summary.answers = &*pool.answer_lists.insert(std::move(answers)).first;
    return summary;
}

bool has_run(const Answer* answer)
{
    return answer->state > AnswerState::lacks_second_gpu;
}

bool asks_for(const Options& options, const Answer& answer)
{
    return is_selected(options, Claim{.id = answer.claim, .quick = answer.is_quick});
}

bool has_gpu(const RunSummary& summary)
{
    return summary.member.gpu != none;
}

} // namespace cuconform::fleet
