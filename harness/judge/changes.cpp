#include "judge/changes.hpp"

#include "judge/symptoms.hpp"
#include "model/doubt.hpp"
#include "model/quantities.hpp"

#include <algorithm>
#include <cmath>

namespace cuconform::judge {
namespace {

using namespace model;

/// One machine's timings move by several percent from run to run, more than within a run.
constexpr double timing_tolerance = 0.10;

constexpr const char* not_observed = "(not observed)";

/// A measurement that cannot decide, or a gate that expired, contradicts nothing.
bool is_silent(const Result& result)
{
    return result.outcome.verdict == Verdict::inconclusive && !is_broken(result);
}

/// Whether the machine's speed alone can lie between the two verdicts.
bool differ_by_timing(const Result& before, const Result& after)
{
    return std::ranges::all_of(std::array{&before, &after}, [](const Result* result) {
        const Verdict verdict = result->outcome.verdict;
        return result->claim.kind == Kind::measured &&
               (is_decided(verdict) || verdict == Verdict::inconclusive);
    });
}

int badness_of(const Result& result)
{
    if (result.outcome.verdict == Verdict::holds) {
        return 0;
    }
    if (result.outcome.verdict == Verdict::error) {
        return 3;
    }
    return is_broken(result) ? 2 : 1;
}

ChangeKind kind_of_new_verdict(const Result& before, const Result& after)
{
    const int old_badness = badness_of(before);
    const int new_badness = badness_of(after);
    const bool is_vague =
        (is_silent(before) || is_silent(after)) && !is_broken(before) && !is_broken(after);
    if (is_vague || old_badness == new_badness) {
        return ChangeKind::verdict;
    }
    return new_badness > old_badness ? ChangeKind::regression : ChangeKind::fix;
}

/// What a variant saw, at the checks that failed in it or else in its `twin` from the other run.
std::string seen_in(const Variant& variant, const Variant& twin)
{
    if (variant.verdict == Verdict::refuted) {
        return failure_of(variant).value.value_or("");
    }
    const auto failed = std::ranges::find(twin.checks, false, &Check::passed);
    if (variant.verdict == Verdict::holds && failed != twin.checks.end()) {
        const auto passed = std::ranges::find(variant.checks, failed->expected, &Check::expected);
        if (passed != variant.checks.end()) {
            return passed->seen;
        }
    }
    return std::string{name_of(variant.verdict)} +
           (variant.reason.empty() ? "" : ": " + variant.reason);
}

/// Gathers the changes of one claim.
class Comparer {
public:
    Comparer(const Result& before, const Result& after, Strictness strictness)
        : before_{&before},
          after_{&after},
          strictness_{strictness},
          code_changed_{before.claim.code != after.claim.code}
    {
    }

    std::vector<Change> changes() &&
    {
        compare_verdicts();
        list_lone_variants();
        compare_observations();
        compare_measurements();
        if (code_changed_ && changes_.empty()) {
            change_of(ChangeKind::edited);
        }
        return std::move(changes_);
    }

private:
    Change& change_of(ChangeKind kind)
    {
        const auto known = std::ranges::find(changes_, kind, &Change::kind);
        return known != changes_.end()
                   ? *known
                   : changes_.emplace_back(Change{.kind = kind,
                                                  .id = after_->claim.id,
                                                  .statement = after_->claim.statement,
                                                  .code_changed = code_changed_});
    }

    void add(ChangeKind kind, Difference difference, bool is_finding)
    {
        Change& change = change_of(kind);
        change.details.push_back(std::move(difference));
        change.finding = change.finding || is_finding;
    }

    void compare_verdicts()
    {
        const Verdict was = before_->outcome.verdict;
        const Verdict is = after_->outcome.verdict;
        const bool is_timing = differ_by_timing(*before_, *after_);
        ChangeKind kind = is_timing ? ChangeKind::timing : kind_of_new_verdict(*before_, *after_);
        if (label(*before_) != label(*after_)) {
            const bool got_slower = was == Verdict::holds && is == Verdict::refuted;
            add(kind, {"verdict", summary_of(*before_), summary_of(*after_)},
                is_timing ? strictness_.strict_timings && got_slower
                          : kind == ChangeKind::regression);
        } else if (!is_timing) {
            kind = was == is && is == Verdict::refuted ? ChangeKind::failure : ChangeKind::verdict;
            if (was == is && is == Verdict::error && summary_of(*before_) != summary_of(*after_)) {
                add(kind, {"verdict", summary_of(*before_), summary_of(*after_)}, false);
            }
        }
        for (const Variant& now : after_->outcome.variants) {
            const auto& variants = before_->outcome.variants;
            const auto then = std::ranges::find(variants, now.name, &Variant::name);
            if (then != variants.end()) {
                compare_variant(kind, *then, now);
            }
        }
    }

    /// A toolkit or a GPU can decide which variants there are, so these are shown and not judged.
    void list_lone_variants()
    {
        constexpr const char* absent = "absent";
        if (!is_decided(before_->outcome.verdict) || !is_decided(after_->outcome.verdict)) {
            return;
        }
        std::map<std::string, Difference> by_name;
        for (const Variant& then : before_->outcome.variants) {
            by_name[then.name] = {then.name, std::string{name_of(then.verdict)}, absent};
        }
        for (const Variant& now : after_->outcome.variants) {
            if (by_name.erase(now.name) == 0) {
                by_name[now.name] = {now.name, absent, std::string{name_of(now.verdict)}};
            }
        }
        for (auto& [name, difference] : by_name) {
            add(ChangeKind::verdict, std::move(difference), false);
        }
    }

    void compare_variant(ChangeKind kind, const Variant& then, const Variant& now)
    {
        Difference difference{now.name, seen_in(then, now), seen_in(now, then)};
        const bool broke = then.verdict == Verdict::holds && now.verdict == Verdict::refuted;
        if (then.verdict != now.verdict) {
            const bool counts = kind == ChangeKind::timing ? strictness_.strict_timings
                                                           : kind == ChangeKind::failure;
            add(kind, std::move(difference), broke && counts);
        } else if (now.verdict == Verdict::refuted && difference.before != difference.after &&
                   !has_unsteady_value(before_->claim, now.name) &&
                   !has_unsteady_value(after_->claim, now.name)) {
            add(kind, std::move(difference), kind == ChangeKind::failure && strictness_.same_model);
        }
    }

    void compare_observations()
    {
        std::map<std::string, Difference> by_name;
        for (const auto& [name, value] : before_->outcome.observations) {
            by_name[name] = {name, value, not_observed};
        }
        for (const auto& [name, value] : after_->outcome.observations) {
            by_name.try_emplace(name, Difference{name, not_observed}).first->second.after = value;
        }
        // An experiment that stopped early did not get to observe.
        const bool both_ran_through = ran_through(before_->outcome) && ran_through(after_->outcome);
        for (auto& [name, difference] : by_name) {
            const bool is_on_both_sides = before_->outcome.observations.contains(name) &&
                                          after_->outcome.observations.contains(name);
            if (is_on_both_sides ? difference.before != difference.after : both_ran_through) {
                add(ChangeKind::observation, std::move(difference),
                    strictness_.same_model && (is_on_both_sides || !code_changed_));
            }
        }
    }

    void compare_measurements()
    {
        for (const Measurement& now : after_->outcome.measurements) {
            const auto& measurements = before_->outcome.measurements;
            const auto then = std::ranges::find(measurements, now.name, &Measurement::name);
            if (then == measurements.end() || then->unit != now.unit) {
                continue;
            }
            const bool rose = lies_above(now, *then);
            if (rose || lies_above(*then, now)) {
                add(ChangeKind::timing, {now.name, to_string(*then), to_string(now)},
                    strictness_.strict_timings && is_worse(now.unit, rose));
            }
        }
    }

    static std::string summary_of(const Result& result)
    {
        const Outcome& outcome = result.outcome;
        return label(result) + (outcome.reason.empty() ? "" : " (" + outcome.reason + ")");
    }

    static bool lies_above(const Measurement& upper, const Measurement& lower)
    {
        return upper.low > lower.high + (std::abs(lower.high) * timing_tolerance);
    }

    /// A rate should not fall and a time should not rise. A ratio is judged by its claim's
    /// verdict. Anything else should stay as it was.
    static bool is_worse(const std::string& unit, bool rose)
    {
        constexpr std::array<std::string_view, 5> times{"cycles", "s", "ms", "µs", "ns"};
        if (unit.ends_with("/s")) {
            return !rose;
        }
        return unit != "×" && (rose || std::ranges::count(times, unit) == 0);
    }

    const Result* before_;
    const Result* after_;
    Strictness strictness_;
    bool code_changed_;
    std::vector<Change> changes_;
};

} // namespace

std::vector<Change> changes_between(const Result& before, const Result& after,
                                    Strictness strictness)
{
    return Comparer{before, after, strictness}.changes();
}

} // namespace cuconform::judge
