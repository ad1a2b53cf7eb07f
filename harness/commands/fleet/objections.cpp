#include "commands/fleet/facts.hpp"
#include "commands/fleet/rules.hpp"

namespace cuconform::fleet {

void uphold_objections(Entry& entry, Findings& findings)
{
    const Member& member = entry.summary.member;
    for (const run::Objection& objection : entry.summary.objections) {
        const run::Symptom& symptom = objection.symptom;
        if (symptom.claim.empty()) {
            findings.add_doubt(entry, {"node", member.host, objection.doubt},
                               symptom_of_fact(FleetFact::gpu, member.gpu));
        } else if (!objection.doubt.empty()) {
            findings.add_doubt(entry, {"claim", symptom.claim, objection.doubt}, symptom);
        } else {
            findings.add_deviation(
                entry,
                {objection.is_timing ? DeviationKind::time : DeviationKind::verdict, symptom.claim,
                 objection.name, objection.after, objection.before, 0, true},
                symptom);
        }
    }
}

} // namespace cuconform::fleet
