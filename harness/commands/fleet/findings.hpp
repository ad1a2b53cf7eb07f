#pragma once

#include "commands/fleet/entry.hpp"
#include "commands/run/waivers.hpp"

namespace cuconform::fleet {

/// Something that lacks evidence, as the account will name it.
struct MissingEvidence {
    std::string kind{};
    std::string name{};
    std::string cause{};
};

/// Takes what the rules of a merge find, and lets the waivers have their say on it.
class Findings {
public:
    explicit Findings(run::Waivers waivers) : waivers_{std::move(waivers)} {}

    void add_deviation(Entry& entry, Deviation deviation, const run::Symptom& symptom);
    void add_doubt(Entry& entry, const MissingEvidence& missing, const run::Symptom& symptom);
    void leave_out(const Entry& entry, const MissingEvidence& missing);

    /// For a result that a waiver excused before the merge.
    void note_waived(Entry& entry, const run::Symptom& symptom, const std::string& reason);

    /// For a result that the waivers have already declined to excuse.
    void propose(const Entry& entry, const run::Symptom& symptom);

    /// Notes that this was looked at, so that a waiver for it can turn out unused.
    void note_examined(const Entry& entry, const run::Symptom& subject);

    /// Asking does not count as a use of the waiver.
    [[nodiscard]] bool would_excuse(const Entry& entry, const run::Symptom& symptom) const;

    /// Gives the fleet its omissions, waivers and proposals.
    void write_to(Fleet& fleet) const;

private:
    struct Affected {
        std::set<std::string> names{};
        std::set<std::string> hosts{};
    };

    bool excuses(Entry& entry, const run::Symptom& symptom);
    void omit(model::Standing standing, const Entry& entry, const MissingEvidence& missing);

    run::Waivers waivers_;
    std::map<std::tuple<model::Standing, std::string, std::string>, Affected> omissions_;
    std::map<std::pair<std::string, std::string>, Affected> symptoms_; ///< by claim and fact
};

} // namespace cuconform::fleet
