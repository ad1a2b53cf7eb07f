#include "commands/diff/harms.hpp"

#include "commands/diff/bits.hpp"
#include "commands/diff/folding.hpp"
#include "model/conditions.hpp"
#include "model/digests.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::diff {
namespace {

using namespace model;

/// The erratum that explains the change in the new setup; null if none does.
const Erratum* erratum_for(const Claim& claim, const Change& change, const Environment& setup)
{
    const auto foretells = [&](const Failure& failure) {
        return std::ranges::any_of(change.details, [&](const Difference& detail) {
            return detail.name == failure.variant &&
                   failure.value.value_or(detail.after) == detail.after;
        });
    };
    const auto erratum = std::ranges::find_if(claim.errata, [&](const Erratum& each) {
        return !first_unmet(each.when, setup) &&
               (change.was == Verdict::unsupported || std::ranges::any_of(each.seen, foretells));
    });
    return change.is == Verdict::refuted && erratum != claim.errata.end() ? &*erratum : nullptr;
}

bool mentions(const std::string& text, std::initializer_list<std::string_view> words)
{
    return std::ranges::any_of(words,
                               [&](auto word) { return text.find(word) != std::string::npos; });
}

HarmKind kind_of_harm(const Claim& claim, const Change& change, const Erratum* erratum)
{
    const auto starts_with = [](std::string_view start) {
        return [start](const Difference& value) { return value.after.starts_with(start); };
    };
    const std::vector<Difference>& values = change.bad_values;
    if (change.kind == ChangeKind::timing) {
        return HarmKind::slower;
    }
    if (change.is == Verdict::error || change.is_blocked ||
        std::ranges::any_of(values, starts_with("SIG")) ||
        (erratum != nullptr && mentions(erratum->correction, {" hang", " crash"}))) {
        return HarmKind::crash;
    }
    if (values.empty() && (change.is != Verdict::refuted || change.was == Verdict::refuted)) {
        return HarmKind::untested;
    }
    if (claim.kind == Kind::compile || records_declarations(claim)) {
        return HarmKind::build;
    }
    // What nobody has explained is taken for the worst. Error codes, at least, are not silent.
    const bool are_codes =
        !values.empty() && (std::ranges::all_of(values, starts_with("cudaError")) ||
                            std::ranges::all_of(values, starts_with("CUDA_ERROR")));
    const bool is_fault = erratum != nullptr ? erratum->kind == ErratumKind::fault
                                             : change.kind != ChangeKind::observation;
    return is_fault && !are_codes ? HarmKind::wrong_result : HarmKind::value;
}

std::string meaning_of(const Claim& claim, const Change& change, const Erratum* erratum,
                       HarmKind kind)
{
    if (kind == HarmKind::untested) {
        return fmt::format("This can no longer be tested, since it is {}.",
                           change.details.front().after);
    }
    if (erratum != nullptr) {
        return erratum->correction;
    }
    if (records_declarations(claim)) {
        return "Functions or fields of the headers are gone, or have another form.";
    }
    if (kind == HarmKind::slower) {
        return "This takes more time or memory than before.";
    }
    return (change.kind == ChangeKind::observation
                ? "Something that no document promises has changed, beside this: "
                : "This is no longer true: ") +
           (claim.statement.empty() ? claim.id : claim.statement);
}

template <class Item>
void add_once(std::vector<Item>& items, const Item& item)
{
    if (std::ranges::count(items, item) == 0) {
        items.push_back(item);
    }
}

class HarmGatherer {
public:
    void take(const Claim& claim, const Change& change, const Diff& diff)
    {
        const Erratum* const erratum = erratum_for(claim, change, diff.after);
        const bool is_new_fault =
            is_newly_supported(change) && erratum != nullptr && erratum->kind == ErratumKind::fault;
        if (!is_worse(change) && !is_new_fault) {
            return;
        }
        if (change.kind == ChangeKind::observation && records_bits(claim)) {
            take_changed_bits(change, diff);
            return;
        }
        const HarmKind kind =
            is_new_fault ? HarmKind::new_fault : kind_of_harm(claim, change, erratum);
        const std::string meaning = meaning_of(claim, change, erratum, kind);
        Key key{kind, erratum == nullptr || erratum->cause.empty() ? claim.id : erratum->cause};
        if (records_declarations(claim) || kind == HarmKind::untested) {
            key.second = meaning;
        }
        // A claim's changes come gravest first, and what it observed is one more sign of that.
        const Key& first_key = key_by_id_.try_emplace(claim.id, key).first->second;
        key = change.kind == ChangeKind::observation ? first_key : key;
        Harm& harm = harms_.try_emplace(key, Harm{key.first, meaning}).first->second;
        add_once(harm.ids, claim.id);
        for (const std::string& function : claim.functions) {
            add_once(harm.functions, function);
        }
        for (const Difference& value : change.bad_values) {
            add_once(harm.values, value);
        }
        if (kind == HarmKind::crash && change.bad_values.empty()) {
            add_once(harm.values, change.details.front());
        }
        std::ranges::move(hosts_of(diff), std::inserter(harm.hosts, harm.hosts.end()));
    }

    std::vector<Harm> harms() &&
    {
        std::vector<Harm> all;
        all.reserve(harms_.size());
        for (auto& [key, harm] : harms_) {
            all.push_back(std::move(harm));
        }
        return all;
    }

private:
    using Key = std::pair<HarmKind, std::string>;

    void take_changed_bits(const Change& change, const Diff& diff)
    {
        Harm& harm = harms_[{HarmKind::bits, ""}];
        harm.kind = HarmKind::bits;
        add_once(harm.ids, change.id);
        add_once(harm.functions, function_of(change.details.front()));
        harm.meaning =
            fmt::format("Exact comparisons can fail, since these functions changed their bits: {}.",
                        fmt::join(harm.functions, ", "));
        std::ranges::move(hosts_of(diff), std::inserter(harm.hosts, harm.hosts.end()));
    }

    std::map<Key, Harm> harms_;
    std::map<std::string, Key> key_by_id_;
};

} // namespace

std::vector<Harm> harms_in(const Comparison& comparison)
{
    HarmGatherer gatherer;
    for (const Diff& diff : comparison.diffs) {
        for (const Change& change : diff.changes) {
            const auto known = comparison.claims.find(change.id);
            const Claim bare{.id = change.id, .statement = change.statement};
            gatherer.take(known == comparison.claims.end() ? bare : known->second, change, diff);
        }
    }
    return std::move(gatherer).harms();
}

Gains gains_in(const Comparison& comparison)
{
    std::set<std::string> fixed;
    std::set<std::string> supported;
    for (const Diff& diff : comparison.diffs) {
        for (const Change& change : diff.changes) {
            if (is_newly_supported(change)) {
                supported.insert(change.id);
            } else if (change.kind == ChangeKind::fix && change.standing != Standing::left_out) {
                fixed.insert(change.id);
            }
        }
    }
    return {{fixed.begin(), fixed.end()}, supported.size()};
}

} // namespace cuconform::diff
