#include "commands/report/claim_list.hpp"

#include "base/text/printable.hpp"
#include "commands/report/claim_entry.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <span>

namespace cuconform::report {
namespace {

using namespace model;
using Values = std::set<std::string>;

/// A browser lays out only the batches that are near the screen. page.css assumes this number.
constexpr std::size_t claims_per_batch = 50;

/// A claim's values for each filter, by the filter's name.
std::map<std::string, Values> facets_of(const Result& result)
{
    Values verdicts{std::string{name_of(result.outcome.verdict)}};
    if (!result.expected) {
        verdicts.insert("unexpected");
    }
    Values sources;
    for (const Source& source : result.claim.sources) {
        sources.insert(one_line(source.title));
    }
    return {
        {"verdict", verdicts}, {"area", {one_line(area_of(result.claim))}}, {"source", sources}};
}

/// Of the claims that held when they were proved.
std::map<std::string_view, const ClaimProof*> proofs_by_id(const Proof* proof)
{
    std::map<std::string_view, const ClaimProof*> by_id;
    if (proof != nullptr) {
        for (const ClaimProof& claim : proof->claims) {
            by_id.emplace(claim.id, claim.verdict == Verdict::holds ? &claim : nullptr);
        }
    }
    return by_id;
}

} // namespace

void add_claim_list(const Element& parent, const Report& report, const Proof* proof)
{
    const Element form = parent.add("form.filters").set("role", "search").set("hidden", "");
    form.add("input")
        .set("type", "search")
        .set("aria-label", "Search the claims")
        .set("placeholder", "Search (press /)");

    auto proofs = proofs_by_id(proof);
    std::map<std::string, Values> choices;
    for (std::span<const Result> rest = report.results; !rest.empty();) {
        const std::size_t count = std::min(rest.size(), claims_per_batch);
        const Element batch = parent.add("div.batch");
        for (const Result& result : rest.first(count)) {
            const Element entry = add_claim_entry(batch, result, proofs[result.claim.id]);
            for (const auto& [name, values] : facets_of(result)) {
                entry.set(("data-" + name).c_str(), fmt::format("{}", fmt::join(values, "\n")));
                choices[name].insert(values.begin(), values.end());
            }
        }
        rest = rest.subspan(count);
    }
    for (const char* name : {"verdict", "area", "source"}) {
        const Element select = form.add("select").set("name", name).set("aria-label", name);
        select.add("option", fmt::format("Any {}", name)).set("value", "");
        for (const std::string& value : choices[name]) {
            select.add("option", value).set("value", value);
        }
    }
    form.add("output.faint").set("aria-live", "polite");
}

} // namespace cuconform::report
