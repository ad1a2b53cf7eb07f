#include "commands/diff/effects.hpp"

#include "base/text/host_ranges.hpp"
#include "commands/diff/folding.hpp"

#include <algorithm>

namespace cuconform::diff {
namespace {

using namespace model;

Effect effect_of(const Change& change)
{
    if (is_worse(change)) {
        return Effect::worse;
    }
    if (change.standing != Standing::fine) {
        return Effect::not_compared;
    }
    if (is_newly_supported(change) || change.kind == ChangeKind::added) {
        return Effect::only_new;
    }
    return change.kind == ChangeKind::fix ? Effect::better : Effect::other;
}

bool reads_alike(const Change& left, const Change& right)
{
    return std::tie(left.kind, left.details, left.standing, left.cause, left.waiver) ==
           std::tie(right.kind, right.details, right.standing, right.cause, right.waiver);
}

} // namespace

ClaimsByEffect claims_by_effect(const Comparison& comparison)
{
    std::map<std::string, std::vector<SharedChange>> by_id;
    for (const Diff& diff : comparison.diffs) {
        const std::string place =
            host_ranges(hosts_of(diff)) + " with toolkit " + diff.after.toolkit;
        for (const Change& change : diff.changes) {
            std::vector<SharedChange>& known = by_id[change.id];
            const auto same = std::ranges::find_if(
                known, [&](const SharedChange& each) { return reads_alike(*each.change, change); });
            (same == known.end() ? known.emplace_back(SharedChange{&change}) : *same)
                .places.insert(place);
        }
    }
    ClaimsByEffect claims;
    for (auto& [id, changes] : by_id) {
        std::ranges::stable_sort(changes, {},
                                 [](const SharedChange& each) { return effect_of(*each.change); });
        const Change& first = *changes.front().change;
        const auto known = comparison.claims.find(id);
        claims[effect_of(first)].push_back(
            {id, known == comparison.claims.end() ? first.statement : known->second.statement,
             std::move(changes)});
    }
    return claims;
}

} // namespace cuconform::diff
