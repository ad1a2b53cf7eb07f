#include "commands/report/cause_words.hpp"

#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <span>

namespace cuconform::report {
namespace {

using namespace model;

struct KindWords {
    const char* title;
    const char* noun;
};

KindWords words_for(std::optional<ErratumKind> kind)
{
    constexpr std::array<KindWords, 3> words{
        {{"Known faults of CUDA", "fault"},
         {"Wrong documents", "wrong document"},
         {"Promises that are only implied", "implied promise"}}};
    return kind ? words.at(static_cast<std::size_t>(*kind))
                : KindWords{"Refuted, as expected", "other"};
}

} // namespace

std::vector<CauseGroup> cause_groups_of(const Report& report)
{
    std::vector<CauseGroup> groups;
    for (Cause& cause : causes_of(report)) {
        if (groups.empty() || groups.back().kind != cause.kind) {
            groups.push_back({cause.kind, words_for(cause.kind).title});
        }
        groups.back().causes.push_back(std::move(cause));
    }
    return groups;
}

std::string causes_sentence(const Report& report)
{
    std::size_t refutations = 0;
    std::size_t causes = 0;
    std::vector<std::string> parts;
    for (const CauseGroup& group : cause_groups_of(report)) {
        parts.push_back(count_of(group.causes.size(), words_for(group.kind).noun));
        causes += group.causes.size();
        for (const Cause& cause : group.causes) {
            refutations += cause.results.size();
        }
    }
    return parts.empty()
               ? ""
               : fmt::format("{}, with {}: {}.", count_of(refutations, "known refutation"),
                             count_of(causes, "cause"), fmt::join(parts, ", "));
}

std::string first_sentence_of(const Cause& cause)
{
    const std::string& correction = cause.results.front()->correction;
    const std::size_t stop = correction.find(". ");
    return correction.substr(0, stop == std::string::npos ? stop : stop + 1);
}

std::string others_with(const Cause& cause)
{
    std::string ids;
    for (const Result* result : std::span{cause.results}.subspan(1)) {
        ids += (ids.empty() ? "Also " : ", ") + result->claim.id;
    }
    return ids.empty() ? "" : ids + ".";
}

} // namespace cuconform::report
