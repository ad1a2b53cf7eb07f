#include "commands/fleet/aggregator.hpp"

#include "commands/fleet/facts.hpp"
#include "commands/fleet/reruns.hpp"
#include "commands/fleet/rules.hpp"

#include <algorithm>

namespace cuconform::fleet {
namespace {

using namespace model;

void apply_rules(const Peers& all, Standard standard, Findings& findings)
{
    for (const std::string_view fact : names_of(FleetFact{})) {
        for (const Entry* entry : all) {
            findings.note_examined(*entry, {.fact = std::string{fact}});
        }
    }
    compare_origins(all, findings);
    check_coverage(all, standard, findings);
    for (Entry* entry : all) {
        uphold_objections(*entry, findings);
    }
    for (const auto& [gpu, of_model] : split_by(all, &Member::gpu)) {
        if (gpu != none) {
            compare_facts(of_model, standard, findings);
            compare_speeds(of_model, findings);
        }
        for (const auto& [toolkit, peers] : split_by(of_model, &Member::toolkit)) {
            compare_claims(peers, standard, findings);
        }
    }
}

Standing standing_among_peers(const Entry& entry)
{
    if (!entry.summary.problem.empty()) {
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
        const Member& member = entry.summary.member;
        const Standing standing = standing_among_peers(entry);
        Behaviour& behaviour =
            groups[{member.gpu, member.driver, member.toolkit}][{entry.summary.answers, standing}];
        if (behaviour.gpus++ == 0) {
            behaviour.unexpected = claims_in(*entry.summary.answers, AnswerState::unexpected);
            behaviour.standing = standing;
        }
        if (behaviour.hosts.empty() || behaviour.hosts.back() != member.host) {
            behaviour.hosts.push_back(member.host);
        }
    }
    std::vector<Setup> setups;
    for (auto& [name, behaviours] : groups) {
        Setup& setup = setups.emplace_back(Setup{name[0], name[1], name[2]});
        for (auto& [key, behaviour] : behaviours) {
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
    std::set<const Answers*> answer_lists;
    std::set<std::string> ids;
    for (const Entry& entry : entries) {
        if (answer_lists.insert(entry.summary.answers).second) {
            std::ranges::move(claims_in(*entry.summary.answers, AnswerState::as_expected),
                              std::inserter(ids, ids.end()));
        }
    }
    return {ids.begin(), ids.end()};
}

void add_to_fleet(Fleet& fleet, Entry& entry)
{
    const RunSummary& summary = entry.summary;
    const bool has_failure =
        std::ranges::count(*summary.answers, AnswerState::unexpected, &Answer::state) > 0;
    fleet.unexpected += has_failure ? 1U : 0U;
    if (!has_failure && standing_among_peers(entry) <= Standing::fine) {
        fleet.sound.push_back(summary.member);
    }
    const bool is_unfit = has_failure || standing_among_peers(entry) >= Standing::worse;
    if (is_unfit && (fleet.drain.empty() || fleet.drain.back() != summary.member.host)) {
        fleet.drain.push_back(summary.member.host); // entries come host by host
    }
    if (!summary.problem.empty()) {
        fleet.gaps.push_back({GapKind::incomplete, to_string(summary.member), summary.problem});
    }
    if (!entry.deviations.empty()) {
        std::ranges::sort(entry.deviations, {}, [](const Deviation& one) {
            return std::tie(one.kind, one.claim, one.name);
        });
        fleet.outliers.push_back({summary.member, std::move(entry.deviations)});
    }
}

} // namespace

void Aggregator::add(model::Report& report, const std::string& file)
{
    std::unique_lock lock{*mutex_};
    waivers_.excuse(report);
    lock.unlock();
    const std::vector<Answer> answers = answers_in(report, strict_timings_);
    lock.lock();
    runs_.push_back(summarize(report, answers, file, pool_));
    if (referee_) {
        runs_.back().objections = referee_(report);
    }
}

Fleet Aggregator::fleet(std::vector<Gap> gaps) &&
{
    std::vector<Entry> entries = entries_from(runs_, pool_, gaps);
    Peers all;
    std::ranges::transform(entries, std::back_inserter(all), [](Entry& entry) { return &entry; });
    Findings findings{std::move(waivers_)};
    apply_rules(all, referee_ ? Standard::baseline : Standard::peers, findings);

    Fleet fleet{.reports = entries.size(),
                .hosts = split_by(all, &Member::host).size(),
                .gaps = std::move(gaps),
                .setups = setups_of(entries),
                .claims = claims_answered_by(entries)};
    for (Entry& entry : entries) {
        add_to_fleet(fleet, entry);
    }
    findings.write_to(fleet);
    std::ranges::sort(fleet.gaps, {},
                      [](const Gap& gap) { return std::tie(gap.kind, gap.name, gap.reason); });
    return fleet;
}

} // namespace cuconform::fleet
