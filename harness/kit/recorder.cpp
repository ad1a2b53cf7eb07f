#include "kit/recorder.hpp"

#include "kit/describe.hpp"
#include "kit/hooks.hpp"

#include <algorithm>

namespace cuconform::kit {
namespace {

using model::Verdict;

constexpr std::ptrdiff_t most_checks_kept_per_result = 8;
constexpr std::size_t longest_evidence = 4000;

Recorder* current_recorder = nullptr;

void conclude(model::Outcome& outcome)
{
    const auto worst = std::ranges::max_element(outcome.variants, {}, &model::Variant::verdict);
    outcome.verdict = worst->verdict;
    if (worst->verdict == Verdict::holds) {
        return;
    }
    outcome.reason =
        worst->name == model::default_variant ? worst->reason : worst->name + ": " + worst->reason;
    const auto alike =
        std::ranges::count(outcome.variants, worst->verdict, &model::Variant::verdict);
    if (alike > 1) {
        outcome.reason += text(" (and ", alike - 1, " more)");
    }
}

} // namespace

model::Outcome Recorder::record(Setting setting, const std::function<void()>& body)
{
    Recorder recorder{setting};
    current_recorder = &recorder;
    recorder.run_open(std::string{model::default_variant}, body);
    current_recorder = nullptr;
    conclude(recorder.outcome_);
    return std::move(recorder.outcome_);
}

Recorder& Recorder::current()
{
    if (current_recorder == nullptr) {
        throw std::logic_error{"this part of the kit works only in a claim's own process"};
    }
    return *current_recorder;
}

bool Recorder::exists()
{
    return current_recorder != nullptr;
}

void Recorder::run_variant(const std::string& name, const std::function<void()>& body)
{
    const std::string full_name = qualified(name);
    if (detail::hooks().is_skipped(full_name.c_str())) {
        const std::scoped_lock lock{mutex_};
        open_.back().has_children = true;
        return;
    }
    run_open(full_name, body);
}

void Recorder::run_open(const std::string& name, const std::function<void()>& body)
{
    {
        const std::scoped_lock lock{mutex_};
        if (!open_.empty()) {
            open_.back().has_children = true;
        }
        open_.push_back({.variant = {.name = name}});
    }
    try {
        body();
    } catch (const Undecided& undecided) {
        worsen(undecided.verdict(), undecided.what());
    } catch (const std::exception& exception) {
        fail(exception.what());
    } catch (...) { // as after a REQUIRE, which has already given its reason
        fail("an exception of unknown type was thrown");
    }
    close_variant();
}

void Recorder::worsen(Verdict verdict, const std::string& reason)
{
    const std::scoped_lock lock{mutex_};
    model::Variant& variant = open_.back().variant;
    // Half an experiment does not hold, so here a missing precondition outranks passed checks.
    if (verdict > variant.verdict ||
        (verdict == Verdict::unsupported && variant.verdict == Verdict::holds)) {
        variant.verdict = verdict;
        variant.reason = reason;
    }
}

void Recorder::close_variant()
{
    const std::scoped_lock lock{mutex_};
    OpenVariant& open = open_.back();
    model::Variant& variant = open.variant;
    if (!open.invalid_because.empty() && variant.verdict != Verdict::error) {
        variant.verdict = Verdict::inconclusive;
        variant.reason = open.invalid_because;
    }
    if (variant.verdict == Verdict::not_run && !open.has_children) {
        fail("it checks nothing");
    }
    if (variant.verdict != Verdict::not_run) {
        if (std::ranges::count(outcome_.variants, variant.name, &model::Variant::name) > 0) {
            fail("two variants have this name");
        }
        outcome_.variants.push_back(std::move(variant));
    } else if (!variant.evidence.empty()) { // only a frame around other variants
        std::ranges::move(variant.evidence, std::back_inserter(outcome_.variants.back().evidence));
    }
    open_.pop_back();
}

void Recorder::add_check(model::Check check)
{
    const std::scoped_lock lock{mutex_};
    worsen(check.passed ? Verdict::holds : Verdict::refuted,
           check.passed ? "" : text("expected ", check.expected, ", saw ", check.seen));
    model::Variant& variant = open_.back().variant;
    ++variant.checks_run;
    if (std::ranges::count(variant.checks, check.passed, &model::Check::passed) <
            most_checks_kept_per_result &&
        std::ranges::find(variant.checks, check) == variant.checks.end()) {
        variant.checks.push_back(std::move(check));
    }
}

void Recorder::add_evidence(model::Evidence evidence)
{
    const std::scoped_lock lock{mutex_};
    if (evidence.text.size() > longest_evidence) {
        evidence.text.resize(longest_evidence);
        evidence.text += "…";
    }
    open_.back().variant.evidence.push_back(std::move(evidence));
}

void Recorder::add_observation(const std::string& name, const std::string& value)
{
    const std::scoped_lock lock{mutex_};
    const auto observation = outcome_.observations.emplace(qualified(name), value).first;
    if (observation->second != value) {
        fail(text("\"", name, "\" was observed as both ", observation->second, " and ", value));
    }
}

void Recorder::add_measurement(model::Measurement measurement)
{
    const std::scoped_lock lock{mutex_};
    measurement.name = qualified(measurement.name);
    if (std::ranges::find(outcome_.measurements, measurement) == outcome_.measurements.end()) {
        outcome_.measurements.push_back(std::move(measurement));
    }
}

void Recorder::add_plot(model::Plot plot)
{
    const std::scoped_lock lock{mutex_};
    outcome_.plots.push_back(std::move(plot));
}

void Recorder::fail(const std::string& reason)
{
    worsen(Verdict::error, reason);
}

void Recorder::invalidate(const std::string& reason)
{
    const std::scoped_lock lock{mutex_};
    open_.back().invalid_because = reason;
}

std::string Recorder::qualified(const std::string& name) const
{
    return open_.size() > 1 ? open_.back().variant.name + ", " + name : name;
}

} // namespace cuconform::kit
