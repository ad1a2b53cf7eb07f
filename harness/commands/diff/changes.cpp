#include "commands/diff/changes.hpp"

#include "commands/diff/bits.hpp"
#include "commands/run/symptoms.hpp"
#include "model/digests.hpp"
#include "model/doubt.hpp"
#include "model/quantities.hpp"
#include "model/timings.hpp"

#include <algorithm>

namespace cuconform::diff {
namespace {

using namespace model;

constexpr const char* not_observed = "(not observed)";

/// What could not be decided contradicts nothing.
bool is_silent(const Result& result)
{
    return result.outcome.verdict == Verdict::inconclusive && !is_broken(result);
}

/// Whether the machine's speed alone can lie between the two verdicts.
bool differ_by_timing(const Result& before, const Result& after)
{
    return std::ranges::all_of(std::array{&before, &after}, [](const Result* result) {
        const Verdict verdict = result->outcome.verdict;
        return result->claim.kind == Kind::measured && !is_broken(*result) &&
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
    if (is_vague || old_badness == new_badness || (is_broken(before) && is_broken(after))) {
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
        // A baseline keeps no check that passed, but an equality tells what it saw.
        if (variant.checks.empty() && failed->expected.find_first_of("<>!") != 0 &&
            !failed->expected.empty()) {
            return failed->expected;
        }
    }
    return std::string{name_of(variant.verdict)} +
           (variant.reason.empty() ? "" : ": " + variant.reason);
}

std::string summary_of(const Result& result)
{
    const Outcome& outcome = result.outcome;
    return label(result) + (outcome.reason.empty() ? "" : " (" + outcome.reason + ")");
}

/// What each side has under each name; null where it has nothing.
template <class Part>
auto by_name(const std::vector<Part>& before, const std::vector<Part>& after)
{
    std::map<std::string, std::pair<const Part*, const Part*>> pairs;
    for (const Part& part : before) {
        pairs[part.name].first = &part;
    }
    for (const Part& part : after) {
        pairs[part.name].second = &part;
    }
    return pairs;
}

/// What one difference means for the job.
struct Ruling {
    Standing standing = Standing::fine;
    std::string cause{};
    run::Symptom symptom{};
};

Ruling finding_if(bool is_finding, const std::string& seen)
{
    return is_finding ? Ruling{Standing::worse, "", {.seen = {seen}}} : Ruling{};
}

/// Gathers the changes of one claim.
class Comparer {
public:
    Comparer(const Result& before, const Result& after, const Circumstances& circumstances)
        : before_{&before},
          after_{&after},
          given_{&circumstances},
          timings_{after.claim, before.outcome, after.outcome},
          code_changed_{digest_of_code(before) != digest_of_code(after)},
          is_timing_{differ_by_timing(before, after)},
          kind_{is_timing_ ? ChangeKind::timing : kind_of_new_verdict(before, after)}
    {
        if (kind_ == ChangeKind::verdict && before.outcome.verdict == Verdict::refuted &&
            after.outcome.verdict == Verdict::refuted) {
            kind_ = ChangeKind::failure;
        }
    }

    std::vector<Change> changes() &&
    {
        compare_verdicts();
        compare_variants();
        if (records_declarations(after_->claim)) {
            compare_declarations();
        } else if (records_bits(after_->claim)) {
            compare_bits();
        } else {
            compare_observations();
            compare_measurements();
        }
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
                                                  .code_changed = code_changed_,
                                                  .was = before_->outcome.verdict,
                                                  .is = after_->outcome.verdict,
                                                  .is_blocked = was_blocked(after_->outcome)});
    }

    void add(ChangeKind kind, Difference difference, Ruling ruling)
    {
        Change& change = change_of(kind);
        if (ruling.standing >= Standing::unchecked) {
            change.symptom.claim = change.id;
            run::merge_into(change.symptom, ruling.symptom);
        }
        if (change.details.empty() || ruling.standing > change.standing) {
            change.standing = ruling.standing;
            change.cause = std::move(ruling.cause);
        }
        const std::vector<Variant>& variants = after_->outcome.variants;
        const auto variant = std::ranges::find(variants, difference.name, &Variant::name);
        const bool is_value = kind == ChangeKind::observation || kind == ChangeKind::timing;
        if (is_value ? ruling.standing == Standing::worse
                     : variant != variants.end() && (variant->verdict == Verdict::refuted ||
                                                     variant->verdict == Verdict::error)) {
            change.bad_values.push_back(difference);
        }
        change.details.push_back(std::move(difference));
    }

    /// For what had an answer and now has none. Only a cause that was seen excuses that.
    [[nodiscard]] Ruling on_lost_answer(Verdict was, Verdict is, const std::string& reason) const
    {
        const bool lacks_gpu =
            reason.find(second_gpu) != std::string::npos || reason.starts_with("needs gpu_count");
        if (is == Verdict::unsupported && lacks_gpu && given_->fewer_gpus) {
            return {Standing::left_out, "there is no second GPU"};
        }
        run::Symptom symptom{.seen = {std::string{name_of(is)}},
                             .needs_seen = is != Verdict::unsupported};
        if (is == Verdict::inconclusive && met_contention(after_->outcome)) {
            return {Standing::unchecked, doubt_in(after_->claim, after_->outcome),
                    std::move(symptom)};
        }
        if (!given_->disturbance.empty()) {
            return {Standing::unchecked, given_->disturbance, std::move(symptom)};
        }
        if (was == Verdict::refuted && is == Verdict::unsupported) {
            return {Standing::unchecked, "now unsupported", std::move(symptom)};
        }
        return {Standing::worse, "", std::move(symptom)};
    }

    /// Only the cases that end in an empty ruling are fine.
    [[nodiscard]] Ruling on_verdict() const
    {
        const Verdict was = before_->outcome.verdict;
        const Verdict is = after_->outcome.verdict;
        std::string doubt = doubt_in(after_->claim, after_->outcome);
        const bool is_excused_block = was_blocked(after_->outcome) &&
                                      !given_->disturbance.empty() && is == Verdict::inconclusive &&
                                      !after_->flaky;
        if (is_broken(*after_) && !is_excused_block) {
            if (!is_broken(*before_) || label(*before_) != label(*after_)) {
                return {Standing::worse, "", run::symptom_of(*after_)};
            }
            return is_answer(*after_)
                       ? Ruling{}
                       : Ruling{Standing::unchecked, label(*after_) + " in both runs",
                                run::symptom_of(*after_)};
        }
        if (!doubt.empty()) {
            Ruling ruling = on_lost_answer(was, Verdict::inconclusive, doubt);
            if (ruling.standing == Standing::worse && !is_answer(*before_)) {
                ruling = {Standing::unchecked, std::move(doubt), ruling.symptom};
            }
            return ruling;
        }
        if (is == Verdict::unsupported) {
            if (was == Verdict::unsupported) {
                return {};
            }
            return on_lost_answer(was == Verdict::holds ? was : Verdict::refuted, is,
                                  after_->outcome.reason);
        }
        if (was == Verdict::holds && is == Verdict::refuted &&
            (!is_timing_ || given_->strict_timings)) {
            return {Standing::worse, "", run::symptom_of(*after_)};
        }
        return {};
    }

    void compare_verdicts()
    {
        const auto lacks_answer = [](const Result* result) {
            return !is_answer(*result) && result->outcome.verdict != Verdict::unsupported;
        };
        if (label(*before_) != label(*after_) || is_broken(*before_) != is_broken(*after_) ||
            lacks_answer(before_) || lacks_answer(after_)) {
            const bool is_same = summary_of(*before_) == summary_of(*after_) &&
                                 lacks_answer(before_) && lacks_answer(after_);
            add(is_same ? ChangeKind::not_compared : kind_,
                {"verdict", summary_of(*before_), summary_of(*after_)}, on_verdict());
        }
    }

    void compare_variants()
    {
        const bool are_decided =
            is_decided(before_->outcome.verdict) && is_decided(after_->outcome.verdict);
        for (const auto& [name, sides] :
             by_name(before_->outcome.variants, after_->outcome.variants)) {
            const auto [then, now] = sides;
            if (then != nullptr && now != nullptr) {
                compare_variant(*then, *now);
            } else if (are_decided && now != nullptr) {
                const bool is_new_failure = now->verdict == Verdict::refuted && is_broken(*after_);
                add(ChangeKind::verdict, {name, "absent", std::string{name_of(now->verdict)}},
                    finding_if(is_new_failure && kind_ == ChangeKind::failure,
                               run::value_to_waive(*after_, *now)));
            } else if (are_decided && then != nullptr) {
                // A verdict that changed says enough, and its experiment took another way.
                const bool must_stay = is_decided(then->verdict) && !code_changed_ &&
                                       given_->same_model && given_->same_toolkit &&
                                       label(*before_) == label(*after_);
                add(ChangeKind::verdict, {name, std::string{name_of(then->verdict)}, "absent"},
                    finding_if(must_stay, "absent"));
            }
        }
    }

    void compare_variant(const Variant& then, const Variant& now)
    {
        Difference difference{now.name, seen_in(then, now), seen_in(now, then)};
        const bool is_steady =
            !has_unsteady_value(*before_, then) && !has_unsteady_value(*after_, now);
        const std::string seen = run::value_to_waive(*after_, now);
        if (then.verdict == now.verdict) {
            if (now.verdict == Verdict::refuted && difference.before != difference.after &&
                is_steady) {
                add(kind_, std::move(difference),
                    finding_if(kind_ == ChangeKind::failure && given_->same_model, seen));
            }
        } else if (is_decided(then.verdict) && now.verdict == Verdict::unsupported) {
            add(kind_, std::move(difference),
                on_lost_answer(then.verdict, now.verdict, now.reason));
        } else {
            const bool counts = is_timing_ ? given_->strict_timings : kind_ == ChangeKind::failure;
            const bool is_new = then.verdict == Verdict::holds || is_broken(*after_);
            add(kind_, std::move(difference),
                finding_if(counts && is_new && now.verdict == Verdict::refuted, seen));
        }
    }

    /// An experiment that stopped early did not get to observe or measure.
    [[nodiscard]] bool got_equally_far() const
    {
        const auto stops_of = [](const Result* result) {
            std::map<std::string, Verdict> stops;
            for (const Variant& variant : result->outcome.variants) {
                if (!is_decided(variant.verdict)) {
                    stops[variant.name] = variant.verdict;
                }
            }
            return stops;
        };
        return is_decided(before_->outcome.verdict) && is_decided(after_->outcome.verdict) &&
               stops_of(before_) == stops_of(after_);
    }

    void compare_observations()
    {
        std::map<std::string, Difference> differences;
        for (const auto& [name, value] : before_->outcome.observations) {
            differences[name] = {name, value, not_observed};
        }
        for (const auto& [name, value] : after_->outcome.observations) {
            differences.try_emplace(name, Difference{name, not_observed}).first->second.after =
                value;
        }
        const bool is_mended = kind_ == ChangeKind::fix &&
                               before_->outcome.verdict == Verdict::refuted &&
                               after_->outcome.verdict == Verdict::holds;
        for (const auto& [name, difference] : differences) {
            const bool is_on_both_sides = before_->outcome.observations.contains(name) &&
                                          after_->outcome.observations.contains(name);
            if (is_on_both_sides ? difference.before != difference.after : got_equally_far()) {
                add(ChangeKind::observation, difference,
                    finding_if(given_->same_model && !is_mended &&
                                   (is_on_both_sides || !code_changed_),
                               difference.after));
            }
        }
    }

    void compare_declarations()
    {
        const auto& declared = after_->outcome.observations;
        for (const auto& [name, form] : before_->outcome.observations) {
            const auto now = declared.find(name);
            const std::string new_form = now == declared.end() ? "(gone)" : now->second;
            if (new_form != form && is_decided(after_->outcome.verdict)) {
                add(ChangeKind::observation, {name, form, new_form}, finding_if(true, new_form));
            }
        }
    }

    /// Better results break exact comparisons too.
    void compare_bits()
    {
        if (auto difference = changed_bits(before_->outcome, after_->outcome)) {
            const std::string digest = digest_in(after_->outcome).value_or(Digest{}).of_all;
            add(ChangeKind::observation, std::move(*difference),
                finding_if(given_->same_model, digest));
        }
    }

    void compare_measurement(const Measurement& then, const Measurement& now)
    {
        if (then.unit != now.unit || !timings_.differ(then, now)) {
            return;
        }
        Ruling ruling = finding_if((given_->same_model && timings_.collapsed(then, now)) ||
                                       (given_->strict_timings && timings_.got_worse(then, now)),
                                   "slower");
        if (is_bandwidth(now) ? now.value * 10 < then.value
                              : records_costs(after_->claim) && now.value > then.value * 10) {
            ruling.symptom.seen.emplace_back("over 10 times slower");
        }
        add(ChangeKind::timing, {now.name, to_string(then), to_string(now)}, std::move(ruling));
    }

    void compare_measurements()
    {
        constexpr const char* lacking = "(not measured)";
        // A claim that meets a value near its threshold stops there.
        const auto measured_all = [](const Result* result) {
            return is_answer(*result) &&
                   result->outcome.reason.find("straddles") == std::string::npos;
        };
        for (const auto& [name, sides] :
             by_name(before_->outcome.measurements, after_->outcome.measurements)) {
            const auto [then, now] = sides;
            if (then != nullptr && now != nullptr) {
                compare_measurement(*then, *now);
            } else if (!measured_all(before_) || !measured_all(after_) || code_changed_) {
                continue;
            } else if (then != nullptr && records_costs(after_->claim) && is_time(*then)) {
                add(ChangeKind::timing, {name, to_string(*then), lacking},
                    {Standing::unchecked, "a cost was not measured", {.seen = {"absent"}}});
            } else if (then != nullptr && is_bandwidth(*then)) {
                add(ChangeKind::timing, {name, to_string(*then), lacking},
                    given_->same_model ? Ruling{Standing::unchecked,
                                                "a bandwidth was not measured",
                                                {.seen = {"absent"}}}
                                       : Ruling{});
            } else if (now != nullptr && is_bandwidth(*now)) {
                add(ChangeKind::timing, {name, lacking, to_string(*now)}, {});
            }
        }
    }

    const Result* before_;
    const Result* after_;
    const Circumstances* given_;
    TimingComparison timings_;
    bool code_changed_;
    bool is_timing_;
    ChangeKind kind_; ///< of a change in the verdicts
    std::vector<Change> changes_;
};

} // namespace

std::vector<Change> changes_between(const Result& before, const Result& after,
                                    const Circumstances& circumstances)
{
    return Comparer{before, after, circumstances}.changes();
}

bool is_answer(const Result& result)
{
    const Outcome& outcome = result.outcome;
    const bool is_near_threshold =
        result.claim.kind == Kind::measured && outcome.verdict == Verdict::inconclusive;
    return (is_decided(outcome.verdict) || is_near_threshold) &&
           doubt_in(result.claim, outcome).empty();
}

} // namespace cuconform::diff
