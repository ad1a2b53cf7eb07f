#include "commands/fleet/facts.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"
#include "commands/fleet/consensus.hpp"
#include "commands/fleet/rules.hpp"
#include "commands/run/clock.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cuconform::fleet {
namespace {

using namespace model;

/// Its value, which may be `unknown`.
using Reader = std::function<std::string(const RunSummary&)>;

/// In proportion to the bandwidth of "Gen 5 x16". Each generation doubles it.
double rank_of_link(std::string_view link)
{
    static const os::Pattern shape{"([0-9]+) *x([0-9]+)"};
    const auto match = shape.find_in(std::string{link});
    return match ? std::ldexp(number_in(match->at(2)), number_in(match->at(1))) : 0;
}

Criteria criteria_for(FleetFact fact, const std::string& name)
{
    const std::string prefix = fact == FleetFact::attributes ? name + '=' : "";
    Criteria criteria{[fact, prefix](std::string_view value) {
        return symptom_of_fact(fact, prefix + std::string{value});
    }};
    if (fact == FleetFact::pcie_link) {
        criteria.rank = rank_of_link;
    } else if (fact == FleetFact::gpu_count) {
        criteria.rank = [](std::string_view count) { return std::stod(std::string{count}); };
    }
    return criteria;
}

void compare_fact(const Peers& peers, FleetFact fact, const std::string& name, const Reader& read,
                  Findings& findings)
{
    std::map<std::string, Peers> by_value;
    for (Entry* entry : peers) { // NOLINT(misc-const-correctness): it is stored as it is
        by_value[read(entry->summary)].push_back(entry);
    }
    Groups groups{by_value.begin(), by_value.end()};
    groups.erase(unknown);
    const Criteria criteria = criteria_for(fact, name);
    const bool is_driver = fact == FleetFact::driver;
    for (const Disagreement& disagreement : disagreements_among(groups, criteria, findings)) {
        findings.add_deviation(*disagreement.entry,
                               {is_driver ? DeviationKind::driver : DeviationKind::fact, "",
                                is_driver ? "" : name, disagreement.value, disagreement.usual,
                                disagreement.peers},
                               disagreement.symptom);
    }
    // The GPUs that were tested are counted too, so an unknown count is no loss.
    if (!by_value.contains(unknown) || fact == FleetFact::gpu_count) {
        return;
    }
    std::set<std::string_view> knowing_toolkits; // each has attributes of its own
    for (const auto& [value, entries] : groups) {
        for (const Entry* entry : entries) {
            knowing_toolkits.insert(entry->summary.member.toolkit);
        }
    }
    for (Entry* entry : by_value.at(unknown)) {
        if (knowing_toolkits.contains(entry->summary.member.toolkit)) {
            findings.add_doubt(*entry, {"fact", name, "it is unknown, though peers tell it"},
                               criteria.symptom(unknown));
        }
    }
}

void compare_trait(const Peers& peers, FleetFact fact, std::string Traits::* trait,
                   Findings& findings)
{
    compare_fact(
        peers, fact, std::string{name_of(fact)},
        [&](const RunSummary& summary) { return summary.traits->*trait; }, findings);
}

void compare_attributes(const Peers& peers, Findings& findings)
{
    std::set<const Traits*> kinds;
    std::set<std::string> names;
    for (const Entry* entry : peers) {
        if (kinds.insert(entry->summary.traits).second) {
            for (const auto& [name, value] : entry->summary.traits->attributes) {
                names.insert(name);
            }
        }
    }
    for (const std::string& name : names) {
        const auto read = [&](const RunSummary& summary) -> std::string {
            const auto found = summary.traits->attributes.find(name);
            return found != summary.traits->attributes.end() ? found->second : unknown;
        };
        compare_fact(peers, FleetFact::attributes, name, read, findings);
    }
}

void doubt_other_builds(const Peers& all, Findings& findings)
{
    Groups groups;
    for (Entry* entry : all) { // NOLINT(misc-const-correctness): it is stored as it is
        groups[entry->summary.traits->cuconform].push_back(entry);
    }
    for (const Disagreement& disagreement :
         disagreements_among(groups, criteria_for(FleetFact::cuconform, ""), findings)) {
        findings.add_doubt(*disagreement.entry,
                           {"node", disagreement.entry->summary.member.host,
                            fmt::format("it ran cuconform {}, and others ran {}",
                                        disagreement.value, disagreement.usual)},
                           disagreement.symptom);
    }
}

void doubt_old_reports(const Peers& all, Findings& findings)
{
    std::optional<std::chrono::sys_days> newest;
    for (const Entry* entry : all) {
        newest = std::max(newest, entry->summary.day);
    }
    if (!newest) {
        return;
    }
    const std::string too_old = fmt::format("it ran over {} days before the newest report, of {}",
                                            longest_span.count(), run::date_of(*newest));
    for (Entry* entry : all) {
        const auto& day = entry->summary.day;
        if (!day || *newest - *day > longest_span) {
            findings.add_doubt(
                *entry,
                {"node", entry->summary.member.host, day ? too_old : "its report has no date"},
                symptom_of_fact(FleetFact::started, day ? run::date_of(*day) : unknown));
        }
    }
}

} // namespace

run::Symptom symptom_of_fact(FleetFact fact, std::string_view seen)
{
    return {.fact = std::string{name_of(fact)}, .seen = {std::string{seen}}};
}

void compare_facts(const Peers& of_model, Standard standard, Findings& findings)
{
    compare_trait(of_model, FleetFact::architecture, &Traits::architecture, findings);
    compare_trait(of_model, FleetFact::pcie_link, &Traits::pcie_link, findings);
    if (standard == Standard::peers) { // else a rollout may be under way
        compare_trait(of_model, FleetFact::driver, &Traits::driver, findings);
    }
    // These two go with the driver, and one difference should be told once.
    for (const auto& [driver, peers] : split_by(of_model, &Member::driver)) {
        compare_trait(peers, FleetFact::driver_cuda, &Traits::driver_cuda, findings);
        compare_trait(peers, FleetFact::kernel_module, &Traits::kernel_module, findings);
    }
    const auto read_count = [](const RunSummary& summary) {
        return summary.gpu_count > 0 ? std::to_string(summary.gpu_count) : unknown;
    };
    compare_fact(of_model, FleetFact::gpu_count, "gpu_count", read_count, findings);
    compare_attributes(of_model, findings);
}

void compare_origins(const Peers& all, Findings& findings)
{
    doubt_other_builds(all, findings);
    doubt_old_reports(all, findings);
}

} // namespace cuconform::fleet
