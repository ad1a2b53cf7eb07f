#include "commands/report/tally.hpp"

#include <algorithm>
#include <set>

namespace cuconform::report {

using namespace model;

namespace {

/// A link into one of NVIDIA's documents, less its page and anchor. Other links are front pages.
std::string front_page_of(const std::string& url)
{
    constexpr std::string_view archive = "https://docs.nvidia.com/cuda/archive/";
    if (!url.starts_with(archive)) {
        return url;
    }
    const std::size_t document = url.find('/', archive.size()) + 1; // after the edition
    const std::size_t end = url.find('/', document);
    return end == std::string::npos ? url : url.substr(0, end + 1);
}

} // namespace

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

std::vector<std::string> areas_of(const Claim& claim)
{
    std::vector areas{area_of(claim)};
    if (const std::size_t dot = claim.id.find('.', areas.front().size() + 1);
        dot != std::string::npos) {
        areas.push_back(claim.id.substr(0, dot));
    }
    return areas;
}

std::vector<Score> scores_of(const Report& report)
{
    std::map<std::string, Score> by_title;
    for (const Result& result : report.results) {
        std::set<std::string> counted;
        for (const Source& source : result.claim.sources) {
            Score& score =
                by_title.try_emplace(source.title, Score{source.title, source.kind}).first->second;
            if (score.url.empty()) {
                score.url = front_page_of(source.url);
            }
            if (counted.insert(source.title).second) {
                score.tally.add(result);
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
