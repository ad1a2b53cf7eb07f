#pragma once

#include "commands/fleet/digest.hpp"

namespace cuconform::fleet {

/// One GPU with one toolkit, and what the rules of a merge find amiss with it.
struct Entry {
    Digest digest{};                   ///< of all its runs
    std::vector<const Digest*> runs{}; ///< those that are not outdated
    std::vector<Deviation> deviations{};
    bool is_in_doubt{};
    bool has_waiver{};
};

using Peers = std::vector<Entry*>;

/// Entries by something that they have in common.
using Camps = std::map<std::string_view, Peers>;

/// By a field of the member, such as its host.
inline Camps split_by(const Peers& peers, std::string Member::* field)
{
    Camps camps;
    for (Entry* entry : peers) {
        camps[entry->digest.member.*field].push_back(entry);
    }
    return camps;
}

} // namespace cuconform::fleet
