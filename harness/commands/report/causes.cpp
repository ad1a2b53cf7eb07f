#include "commands/report/causes.hpp"

#include <algorithm>

namespace cuconform::report {
namespace {

using namespace model;

auto gravest_first(const std::optional<ErratumKind>& kind)
{
    return std::pair{!kind.has_value(), kind};
}

} // namespace

const Erratum* erratum_of(const Result& result)
{
    const std::vector<Erratum>& errata = result.claim.errata;
    const auto erratum = std::ranges::find(errata, result.correction, &Erratum::correction);
    return result.erratum == ErratumStatus::matches && erratum != errata.end() ? &*erratum
                                                                               : nullptr;
}

std::vector<Cause> causes_of(const Report& report)
{
    std::vector<std::pair<const Erratum*, const Result*>> known;
    for (const Result& result : report.results) {
        if (const Erratum* erratum = erratum_of(result)) {
            known.emplace_back(erratum, &result);
        }
    }
    std::ranges::stable_sort(known, {},
                             [](const auto& each) { return gravest_first(each.first->kind); });
    std::vector<Cause> causes;
    std::map<std::string, std::size_t> places;
    for (const auto& [erratum, result] : known) {
        const auto [place, is_new] = places.emplace(
            erratum->cause.empty() ? result->claim.id : erratum->cause, causes.size());
        if (is_new) {
            causes.push_back({.kind = erratum->kind});
        }
        causes[place->second].results.push_back(result);
    }
    return causes;
}

std::vector<std::span<const Cause>> split_by_kind(std::span<const Cause> causes)
{
    std::vector<std::span<const Cause>> stretches;
    while (!causes.empty()) {
        const auto end = std::ranges::find_if(
            causes, [&](const Cause& cause) { return cause.kind != causes.front().kind; });
        stretches.emplace_back(causes.begin(), end);
        causes = causes.subspan(stretches.back().size());
    }
    return stretches;
}

} // namespace cuconform::report
