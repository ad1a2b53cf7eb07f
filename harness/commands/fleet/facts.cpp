#include "commands/fleet/facts.hpp"

#include "commands/fleet/votes.hpp"

#include <fmt/format.h>

#include <cmath>
#include <sstream>

namespace cuconform::fleet {
namespace {

using namespace model;

/// Its value, which may be `unknown`.
using Reader = std::function<std::string(const Digest&)>;

/// In proportion to the bandwidth of "Gen 5 x16". Each generation doubles it.
double merit_of_link(std::string_view link)
{
    std::istringstream text{std::string{link}};
    std::string word;
    int generation = 0;
    char times = 0;
    int lanes = 0;
    text >> word >> generation >> times >> lanes;
    return std::ldexp(lanes, generation);
}

Question question_about(FleetFact fact, const std::string& name)
{
    const std::string prefix = fact == FleetFact::attributes ? name + '=' : "";
    Question question{[fact, prefix](std::string_view value) {
        return symptom_of_fact(fact, prefix + std::string{value});
    }};
    if (fact == FleetFact::pcie_link) {
        question.merit = merit_of_link;
    } else if (fact == FleetFact::gpu_count) {
        question.merit = [](std::string_view count) { return std::stod(std::string{count}); };
    }
    return question;
}

void compare_fact(const Peers& peers, FleetFact fact, const std::string& name, const Reader& read,
                  Ledger& ledger)
{
    std::map<std::string, Peers> by_value;
    for (Entry* entry : peers) {
        by_value[read(entry->digest)].push_back(entry);
    }
    Camps camps{by_value.begin(), by_value.end()};
    camps.erase(unknown);
    const Question question = question_about(fact, name);
    const bool is_driver = fact == FleetFact::driver;
    for (const Dissent& dissent : dissents_among(camps, question, ledger)) {
        ledger.deviate(*dissent.entry,
                       {is_driver ? DeviationKind::driver : DeviationKind::fact, "",
                        is_driver ? "" : name, dissent.value, dissent.usual, dissent.peers},
                       dissent.symptom);
    }
    // The GPUs that were tested are counted too, so an unknown count is no loss.
    if (!by_value.contains(unknown) || fact == FleetFact::gpu_count) {
        return;
    }
    std::set<std::string_view> knowing_toolkits; // each has attributes of its own
    for (const auto& [value, entries] : camps) {
        for (const Entry* entry : entries) {
            knowing_toolkits.insert(entry->digest.member.toolkit);
        }
    }
    for (Entry* entry : by_value.at(unknown)) {
        if (knowing_toolkits.contains(entry->digest.member.toolkit)) {
            ledger.doubt(*entry, {"fact", name, "it is unknown, though peers tell it"},
                         question.symptom(unknown));
        }
    }
}

void compare_trait(const Peers& peers, FleetFact fact, std::string Traits::* trait, Ledger& ledger)
{
    compare_fact(
        peers, fact, std::string{name_of(fact)},
        [&](const Digest& digest) { return digest.traits->*trait; }, ledger);
}

void compare_attributes(const Peers& peers, Ledger& ledger)
{
    std::set<const Traits*> kinds;
    std::set<std::string> names;
    for (const Entry* entry : peers) {
        if (kinds.insert(entry->digest.traits).second) {
            for (const auto& [name, value] : entry->digest.traits->attributes) {
                names.insert(name);
            }
        }
    }
    for (const std::string& name : names) {
        const auto read = [&](const Digest& digest) -> std::string {
            const auto found = digest.traits->attributes.find(name);
            return found != digest.traits->attributes.end() ? found->second : unknown;
        };
        compare_fact(peers, FleetFact::attributes, name, read, ledger);
    }
}

void doubt_other_builds(const Peers& all, Ledger& ledger)
{
    Camps camps;
    for (Entry* entry : all) {
        camps[entry->digest.traits->cuconform].push_back(entry);
    }
    for (const Dissent& dissent :
         dissents_among(camps, question_about(FleetFact::cuconform, ""), ledger)) {
        ledger.doubt(
            *dissent.entry,
            {"node", dissent.entry->digest.member.host,
             fmt::format("it ran cuconform {}, and others ran {}", dissent.value, dissent.usual)},
            dissent.symptom);
    }
}

void doubt_old_reports(const Peers& all, Ledger& ledger)
{
    constexpr std::size_t date_length = 10;
    std::optional<std::chrono::sys_days> newest;
    std::string newest_date;
    for (const Entry* entry : all) {
        if (const auto day = day_of(entry->digest); day > newest) {
            newest = day;
            newest_date = entry->digest.started.substr(0, date_length);
        }
    }
    if (!newest) {
        return;
    }
    const std::string too_old = fmt::format("it ran over {} days before the newest report, of {}",
                                            longest_span.count(), newest_date);
    for (Entry* entry : all) {
        const auto day = day_of(entry->digest);
        if (!day || *newest - *day > longest_span) {
            ledger.doubt(
                *entry,
                {"node", entry->digest.member.host, day ? too_old : "its report has no date"},
                symptom_of_fact(FleetFact::started,
                                day ? entry->digest.started.substr(0, date_length) : unknown));
        }
    }
}

} // namespace

run::Symptom symptom_of_fact(FleetFact fact, std::string_view seen)
{
    return {.fact = std::string{name_of(fact)}, .seen = {std::string{seen}}};
}

void compare_facts(const Peers& of_model, Ledger& ledger)
{
    compare_trait(of_model, FleetFact::architecture, &Traits::architecture, ledger);
    compare_trait(of_model, FleetFact::pcie_link, &Traits::pcie_link, ledger);
    compare_trait(of_model, FleetFact::driver, &Traits::driver, ledger);
    // These two go with the driver, and one difference should be told once.
    for (const auto& [driver, peers] : split_by(of_model, &Member::driver)) {
        compare_trait(peers, FleetFact::driver_cuda, &Traits::driver_cuda, ledger);
        compare_trait(peers, FleetFact::kernel_module, &Traits::kernel_module, ledger);
    }
    const auto read_count = [](const Digest& digest) {
        return digest.gpu_count > 0 ? std::to_string(digest.gpu_count) : unknown;
    };
    compare_fact(of_model, FleetFact::gpu_count, "gpu_count", read_count, ledger);
    compare_attributes(of_model, ledger);
}

void compare_origins(const Peers& all, Ledger& ledger)
{
    doubt_other_builds(all, ledger);
    doubt_old_reports(all, ledger);
}

} // namespace cuconform::fleet
