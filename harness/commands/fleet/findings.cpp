#include "commands/fleet/findings.hpp"

namespace cuconform::fleet {
namespace {

using namespace model;

/// As much as a waiver's scope can name.
Environment environment_of(const Entry& entry)
{
    const Member& member = entry.summary.member;
    return {.host = member.host,
            .architecture = entry.summary.traits->architecture,
            .driver = member.driver,
            .toolkit = member.toolkit};
}

} // namespace

void Findings::add_deviation(Entry& entry, Deviation deviation, const run::Symptom& symptom)
{
    if (!excuses(entry, symptom)) {
        entry.deviations.push_back(std::move(deviation));
    }
}

void Findings::add_doubt(Entry& entry, const MissingEvidence& missing, const run::Symptom& symptom)
{
    if (!excuses(entry, symptom)) {
        entry.is_in_doubt = true;
        omit(Standing::unchecked, entry, missing);
    }
}

void Findings::leave_out(const Entry& entry, const MissingEvidence& missing)
{
    omit(Standing::left_out, entry, missing);
}

void Findings::note_waived(Entry& entry, const run::Symptom& symptom, const std::string& reason)
{
    entry.has_waiver = true;
    leave_out(entry, {symptom.fact.empty() ? "claim" : "fact", symptom.claim + symptom.fact,
                      "waived: " + reason});
}

void Findings::propose(const Entry& entry, const run::Symptom& symptom)
{
    Affected& affected = symptoms_[{symptom.claim, symptom.fact}];
    affected.names.insert(symptom.seen.begin(), symptom.seen.end());
    affected.hosts.insert(entry.summary.member.host);
}

void Findings::note_examined(const Entry& entry, const run::Symptom& subject)
{
    if (!waivers_.uses().empty()) {
        waivers_.meet(subject, environment_of(entry));
    }
}

bool Findings::would_excuse(const Entry& entry, const run::Symptom& symptom) const
{
    return !waivers_.uses().empty() &&
           !run::Waivers{waivers_}.excuse(symptom, environment_of(entry)).empty();
}

void Findings::write_to(Fleet& fleet) const
{
    for (const auto& [key, affected] : omissions_) {
        const auto& [standing, kind, cause] = key;
        fleet.omissions.push_back({standing,
                                   kind,
                                   cause,
                                   {affected.names.begin(), affected.names.end()},
                                   {affected.hosts.begin(), affected.hosts.end()}});
    }
    fleet.waivers = waivers_.uses();
    for (const auto& [subject, affected] : symptoms_) {
        run::Waiver& proposal = fleet.proposals.emplace_back(waivers_.proposal_for(
            {subject.first, subject.second, {affected.names.begin(), affected.names.end()}}));
        if (affected.hosts.size() < fleet.hosts) {
            proposal.hosts.assign(affected.hosts.begin(), affected.hosts.end());
        }
    }
}

bool Findings::excuses(Entry& entry, const run::Symptom& symptom)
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

void Findings::omit(Standing standing, const Entry& entry, const MissingEvidence& missing)
{
    Affected& affected = omissions_[{standing, missing.kind, missing.cause}];
    affected.names.insert(missing.name);
    affected.hosts.insert(entry.summary.member.host);
}

} // namespace cuconform::fleet
