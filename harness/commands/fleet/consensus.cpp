#include "commands/fleet/consensus.hpp"

#include <algorithm>

namespace cuconform::fleet {
namespace {

struct Candidate {
    std::string_view value{};
    double rank{};
    std::size_t votes{};
};

auto strength_of(const Candidate& candidate)
{
    return std::tuple{candidate.votes > 0, candidate.rank, candidate.votes};
}

/// The strongest first.
std::vector<Candidate> candidates_of(const Groups& groups, const Criteria& criteria,
                                     const Findings& findings)
{
    std::vector<Candidate> candidates;
    for (const auto& [value, entries] : groups) {
        const run::Symptom symptom = criteria.symptom(value);
        const auto votes = std::ranges::count_if(
            entries, [&](const Entry* entry) { return !findings.would_excuse(*entry, symptom); });
        candidates.push_back({value, criteria.rank(value), static_cast<std::size_t>(votes)});
    }
    if (std::ranges::all_of(candidates, [](const Candidate& one) { return one.votes == 0; })) {
        for (Candidate& candidate : candidates) { // so that the waiver is seen to be used
            candidate.votes = groups.at(candidate.value).size();
        }
    }
    std::ranges::stable_sort(candidates, std::greater{}, strength_of);
    return candidates;
}

} // namespace

std::vector<Disagreement> disagreements_among(const Groups& groups, const Criteria& criteria,
                                              const Findings& findings)
{
    if (groups.size() < 2) {
        return {};
    }
    const std::vector<Candidate> candidates = candidates_of(groups, criteria, findings);
    std::vector<Disagreement> disagreements;
    for (const Candidate& own : candidates) {
        const Candidate& rival = candidates[own.value == candidates.front().value ? 1 : 0];
        if (strength_of(rival) < strength_of(own)) {
            continue;
        }
        for (Entry* entry : groups.at(own.value)) {
            disagreements.push_back({entry, std::string{own.value}, std::string{rival.value},
                                     rival.votes, criteria.symptom(own.value)});
        }
    }
    return disagreements;
}

} // namespace cuconform::fleet
