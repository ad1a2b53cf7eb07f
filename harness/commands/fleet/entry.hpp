#pragma once

#include "commands/fleet/run_summary.hpp"

namespace cuconform::fleet {

/// One GPU with one toolkit, and what the rules of a merge find amiss with it.
struct Entry {
    RunSummary summary{};                  ///< of all its runs
    std::vector<const RunSummary*> runs{}; ///< those that are not outdated
    std::vector<Deviation> deviations{};
    bool is_in_doubt{};
    bool has_waiver{};
};

using Peers = std::vector<Entry*>;

/// Entries by something that they have in common.
using Groups = std::map<std::string_view, Peers>;

/// By a field of the member, such as its host.
inline Groups split_by(const Peers& peers, std::string Member::* field)
{
    Groups groups;
    for (Entry* entry : peers) {
        groups[entry->summary.member.*field].push_back(entry);
    }
    return groups;
}

} // namespace cuconform::fleet
