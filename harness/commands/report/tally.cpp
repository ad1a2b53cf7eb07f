#include "commands/report/tally.hpp"

#include <algorithm>
#include <set>

namespace cuconform::report {

using namespace model;

Tally::Tally(const std::vector<Result>& results)
{
    for (const Result& result : results) {
        add(result);
    }
}

void Tally::add(const Result& result)
{
    ++by_verdict_.at(static_cast<std::size_t>(result.outcome.verdict));
    unexpected_ += result.expected ? 0 : 1;
    ++total_;
}

int Tally::of(Verdict verdict) const
{
    return by_verdict_.at(static_cast<std::size_t>(verdict));
}

std::vector<Score> scores_of(const Report& report)
{
    std::map<std::string, Score> by_title;
    for (const Result& result : report.results) {
        std::set<std::string> counted;
        for (const Source& source : result.claim.sources) {
            if (counted.insert(source.title).second) {
                by_title.try_emplace(source.title, Score{source.title, source.url})
                    .first->second.tally.add(result);
            }
        }
    }
    std::vector<Score> scores;
    scores.reserve(by_title.size());
    for (auto& [title, score] : by_title) {
        scores.push_back(std::move(score));
    }
    std::ranges::stable_sort(scores, std::greater{},
                             [](const Score& score) { return score.tally.total(); });
    return scores;
}

} // namespace cuconform::report
