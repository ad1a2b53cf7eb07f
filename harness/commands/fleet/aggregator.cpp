#include "commands/fleet/census.hpp"

#include "commands/fleet/claims.hpp"
#include "commands/fleet/coverage.hpp"
#include "commands/fleet/facts.hpp"
#include "commands/fleet/reruns.hpp"
#include "commands/fleet/speeds.hpp"

#include <algorithm>

namespace cuconform::fleet {
namespace {

using namespace model;

void apply_rules(const Peers& all, Ledger& ledger)
{
    for (const std::string_view fact : names_of(FleetFact{})) {
        for (const Entry* entry : all) {
            ledger.meet(*entry, {.fact = std::string{fact}});
        }
    }
    compare_origins(all, ledger);
    check_coverage(all, ledger);
    for (const auto& [gpu, of_model] : split_by(all, &Member::gpu)) {
        if (gpu != none) {
            compare_facts(of_model, ledger);
            compare_speeds(of_model, ledger);
        }
        for (const auto& [toolkit, peers] : split_by(of_model, &Member::toolkit)) {
            compare_claims(peers, ledger);
        }
    }
}

Standing standing_among_peers(const Entry& entry)
{
    if (!entry.digest.problem.empty()) {
        return Standing::incomplete;
    }
    if (!entry.deviations.empty()) {
        return Standing::worse;
    }
    if (entry.is_in_doubt) {
        return Standing::unchecked;
    }
    return entry.has_waiver ? Standing::left_out : Standing::fine;
}

std::vector<std::string> claims_in(const Answers& answers, AnswerState state)
{
    std::vector<std::string> ids;
    for (const Answer* answer : answers) {
        if (answer->state == state) {
            ids.push_back(answer->claim);
        }
    }
    return ids;
}

std::vector<Setup> setups_of(const std::vector<Entry>& entries)
{
    using Behaviours = std::map<std::pair<const Answers*, Standing>, Behaviour>;
    std::map<std::array<std::string, 3>, Behaviours> groups;
    for (const Entry& entry : entries) {
        const Member& member = entry.digest.member;
        const Standing standing = standing_among_peers(entry);
        Behaviour& behaviour =
            groups[{member.gpu, member.driver, member.toolkit}][{entry.digest.answers, standing}];
        if (behaviour.gpus++ == 0) {
            behaviour.unexpected = claims_in(*entry.digest.answers, AnswerState::unexpected);
            behaviour.standing = standing;
        }
        if (behaviour.hosts.empty() || behaviour.hosts.back() != member.host) {
            behaviour.hosts.push_back(member.host);
        }
    }
    std::vector<Setup> setups;
    for (auto& [name, behaviours] : groups) {
        Setup& setup = setups.emplace_back(Setup{name[0], name[1], name[2]});
        for (auto& [conduct, behaviour] : behaviours) {
            setup.gpus += behaviour.gpus;
            setup.behaviours.push_back(std::move(behaviour));
        }
        std::ranges::sort(setup.behaviours, [](const Behaviour& left, const Behaviour& right) {
            return std::tie(right.gpus, left.hosts, left.unexpected, left.standing) <
                   std::tie(left.gpus, right.hosts, right.unexpected, right.standing);
        });
    }
    std::ranges::stable_sort(setups, std::greater{}, &Setup::gpus);
    return setups;
}

std::vector<std::string> claims_answered_by(const std::vector<Entry>& entries)
{
    std::set<const Answers*> conducts;
    std::set<std::string> ids;
    for (const Entry& entry : entries) {
        if (conducts.insert(entry.digest.answers).second) {
            std::ranges::move(claims_in(*entry.digest.answers, AnswerState::firm),
                              std::inserter(ids, ids.end()));
        }
    }
    return {ids.begin(), ids.end()};
}

void enter_in(Fleet& fleet, Entry& entry)
{
    const Digest& digest = entry.digest;
    const bool has_failure =
        std::ranges::count(*digest.answers, AnswerState::unexpected, &Answer::state) > 0;
    fleet.unexpected += has_failure ? 1U : 0U;
    if (!has_failure && standing_among_peers(entry) <= Standing::fine) {
        fleet.sound.push_back(digest.member);
    }
    if (!digest.problem.empty()) {
        fleet.gaps.push_back({GapKind::incomplete, to_string(digest.member), digest.problem});
    }
    if (!entry.deviations.empty()) {
        std::ranges::sort(entry.deviations, {}, [](const Deviation& one) {
            return std::tie(one.kind, one.claim, one.name);
        });
        fleet.outliers.push_back({digest.member, std::move(entry.deviations)});
    }
}

} // namespace
} // namespace cuconform::fleet

namespace cuconform::fleet {

void Census::add(model::Report& report, const std::string& file)
{
    waivers_.excuse(report);
    runs_.push_back(digest_of(report, file, strict_timings_, pool_));
}

Fleet Census::fleet(std::vector<Gap> gaps) &&
{
    std::vector<Entry> entries = entries_from(runs_, pool_, gaps);
    Peers all;
    std::ranges::transform(entries, std::back_inserter(all), [](Entry& entry) { return &entry; });
    Ledger ledger{std::move(waivers_)};
    apply_rules(all, ledger);

    Fleet fleet{.reports = entries.size(),
                .hosts = split_by(all, &Member::host).size(),
                .gaps = std::move(gaps),
                .setups = setups_of(entries),
                .claims = claims_answered_by(entries)};
    for (Entry& entry : entries) {
        enter_in(fleet, entry);
    }
    ledger.write_to(fleet);
    std::ranges::sort(fleet.gaps, {},
                      [](const Gap& gap) { return std::tie(gap.kind, gap.name, gap.reason); });
    return fleet;
}

} // namespace cuconform::fleet
