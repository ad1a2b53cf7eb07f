#include "commands/fleet/ledger.hpp"

namespace cuconform::fleet {
namespace {

using namespace model;

/// As much as a waiver's scope can name.
Environment environment_of(const Entry& entry)
{
    const Member& member = entry.digest.member;
    return {.host = member.host,
            .architecture = entry.digest.traits->architecture,
            .driver = member.driver,
            .toolkit = member.toolkit};
}

} // namespace

void Ledger::deviate(Entry& entry, Deviation deviation, const run::Symptom& symptom)
{
    if (!excuses(entry, symptom)) {
        entry.deviations.push_back(std::move(deviation));
    }
}

void Ledger::doubt(Entry& entry, const Lack& lack, const run::Symptom& symptom)
{
    if (!excuses(entry, symptom)) {
        entry.is_in_doubt = true;
        omit(Standing::unchecked, entry, lack);
    }
}

void Ledger::leave_out(const Entry& entry, const Lack& lack)
{
    omit(Standing::left_out, entry, lack);
}

void Ledger::note_waived(Entry& entry, const run::Symptom& symptom, const std::string& reason)
{
    entry.has_waiver = true;
    leave_out(entry, {symptom.fact.empty() ? "claim" : "fact", symptom.claim + symptom.fact,
                      "waived: " + reason});
}

void Ledger::propose(const Entry& entry, const run::Symptom& symptom)
{
    Reach& reach = symptoms_[{symptom.claim, symptom.fact}];
    reach.names.insert(symptom.seen.begin(), symptom.seen.end());
    reach.hosts.insert(entry.digest.member.host);
}

void Ledger::meet(const Entry& entry, const run::Symptom& subject)
{
    if (!waivers_.uses().empty()) {
        waivers_.meet(subject, environment_of(entry));
    }
}

bool Ledger::would_excuse(const Entry& entry, const run::Symptom& symptom) const
{
    return !waivers_.uses().empty() &&
           !run::Waivers{waivers_}.excuse(symptom, environment_of(entry)).empty();
}

void Ledger::write_to(Fleet& fleet) const
{
    for (const auto& [key, reach] : omissions_) {
        const auto& [standing, kind, cause] = key;
        fleet.omissions.push_back({standing,
                                   kind,
                                   cause,
                                   {reach.names.begin(), reach.names.end()},
                                   {reach.hosts.begin(), reach.hosts.end()}});
    }
    fleet.waivers = waivers_.uses();
    for (const auto& [subject, reach] : symptoms_) {
        run::Waiver& proposal = fleet.proposals.emplace_back(waivers_.proposal_for(
            {subject.first, subject.second, {reach.names.begin(), reach.names.end()}}));
        if (reach.hosts.size() < fleet.hosts) {
            proposal.hosts.assign(reach.hosts.begin(), reach.hosts.end());
        }
    }
}

bool Ledger::excuses(Entry& entry, const run::Symptom& symptom)
{
    const std::string reason =
        waivers_.uses().empty() ? "" : waivers_.excuse(symptom, environment_of(entry));
    if (reason.empty()) {
        propose(entry, symptom);
        return false;
    }
    note_waived(entry, symptom, reason);
    return true;
}

void Ledger::omit(Standing standing, const Entry& entry, const Lack& lack)
{
    Reach& reach = omissions_[{standing, lack.kind, lack.cause}];
    reach.names.insert(lack.name);
    reach.hosts.insert(entry.digest.member.host);
}

} // namespace cuconform::fleet
