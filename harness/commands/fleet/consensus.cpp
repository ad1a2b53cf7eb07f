#include "commands/fleet/votes.hpp"

#include <algorithm>

namespace cuconform::fleet {
namespace {

struct Candidate {
    std::string_view value{};
    double merit{};
    std::size_t votes{};
};

auto strength_of(const Candidate& candidate)
{
    return std::tuple{candidate.votes > 0, candidate.merit, candidate.votes};
}

/// The strongest first.
std::vector<Candidate> candidates_of(const Camps& camps, const Question& question,
                                     const Ledger& ledger)
{
    std::vector<Candidate> candidates;
    for (const auto& [value, entries] : camps) {
        const run::Symptom symptom = question.symptom(value);
        const auto votes = std::ranges::count_if(
            entries, [&](const Entry* entry) { return !ledger.would_excuse(*entry, symptom); });
        candidates.push_back({value, question.merit(value), static_cast<std::size_t>(votes)});
    }
    if (std::ranges::all_of(candidates, [](const Candidate& one) { return one.votes == 0; })) {
        for (Candidate& candidate : candidates) { // so that the waiver is seen to be used
            candidate.votes = camps.at(candidate.value).size();
        }
    }
    std::ranges::stable_sort(candidates, std::greater{}, strength_of);
    return candidates;
}

} // namespace

std::vector<Dissent> dissents_among(const Camps& camps, const Question& question,
                                    const Ledger& ledger)
{
    if (camps.size() < 2) {
        return {};
    }
    const std::vector<Candidate> candidates = candidates_of(camps, question, ledger);
    std::vector<Dissent> dissents;
    for (const Candidate& own : candidates) {
        const Candidate& rival = candidates[own.value == candidates.front().value ? 1 : 0];
        if (strength_of(rival) < strength_of(own)) {
            continue;
        }
        for (Entry* entry : camps.at(own.value)) {
            dissents.push_back({entry, std::string{own.value}, std::string{rival.value},
                                rival.votes, question.symptom(own.value)});
        }
    }
    return dissents;
}

} // namespace cuconform::fleet
