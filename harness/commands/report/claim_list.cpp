#include "commands/report/claim_list.hpp"

#include "base/view/lists.hpp"
#include "commands/report/claim_evidence.hpp"
#include "commands/report/contrast.hpp"
#include "commands/report/matrix_view.hpp"
#include "commands/report/tally.hpp"

#include <set>

namespace cuconform::report {
namespace {

using namespace model;
using namespace view;

Facets facets_of(const Result& result)
{
    Facet verdicts{"verdict", {std::string{name_of(result.outcome.verdict)}}};
    if (!result.expected) {
        verdicts.values.emplace_back("unexpected");
    }
    std::set<std::string> sources;
    for (const Source& source : result.claim.sources) {
        sources.insert(source.title);
    }
    return {
        verdicts, {"area", areas_of(result.claim)}, {"source", {sources.begin(), sources.end()}}};
}

Facets choices_of(const Report& report)
{
    std::map<std::string, std::set<std::string>> seen;
    for (const Result& result : report.results) {
        for (const auto& [name, values] : facets_of(result)) {
            seen[name].insert(values.begin(), values.end());
        }
    }
    Facets choices = facets_of({});
    for (auto& [name, values] : choices) {
        values.assign(seen[name].begin(), seen[name].end());
    }
    return choices;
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

void add_claim_list(const Element& parent, const Report& report, const Proof* proof,
                    const Links& links)
{
    add_search(parent, "Search the claims", choices_of(report));
    auto proofs = proofs_by_id(proof);
    const std::vector<std::string> titles = column_titles(links.matrix());
    List list{parent};
    for (const Result& result : report.results) {
        const std::string& id = result.claim.id;
        const Row* const row = differing_row_of(links.matrix(), id);
        const Element body =
            list.add_with_body({id, label(result), code(id), result.claim.statement,
                                facets_of(result), !result.expected});
        add_evidence(body, result, proofs[id],
                     row == nullptr ? Block{}
                                    : box("change", {showings_block(*row, titles)},
                                          linked(links.to_row(id), "It differs between setups")));
    }
}

} // namespace cuconform::report
