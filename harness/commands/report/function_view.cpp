#include "commands/report/function_view.hpp"

#include "base/view/html.hpp"
#include "base/view/lists.hpp"
#include "commands/report/causes.hpp"
#include "commands/report/contrast.hpp"
#include "commands/report/matrix_view.hpp"
#include "commands/report/sentences.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::report {
namespace {

using namespace model;
using namespace view;

struct Function {
    std::vector<const Result*> results{}; ///< the worst verdict first
    std::string url{};
    const FunctionProof* proof{};
};

std::map<std::string, Function> functions_of(const Report& report, const Proof* proof)
{
    std::map<std::string, Function> functions;
    for (const Result& result : report.results) {
        for (const std::string& name : result.claim.functions) {
            functions[name].results.push_back(&result);
        }
    }
    for (const Result& result : report.results) {
        for (const Source& source : result.claim.sources) {
            if (const auto cited = functions.find(source.section);
                cited != functions.end() && cited->second.url.empty()) {
                cited->second.url = source.url;
            }
        }
    }
    if (proof != nullptr) {
        for (const auto* api : {&proof->functions, &proof->driver_functions}) {
            for (const FunctionProof& each : *api) {
                if (const auto known = functions.find(each.name); known != functions.end()) {
                    known->second.proof = &each;
                }
            }
        }
    }
    for (auto& [name, function] : functions) {
        std::ranges::stable_sort(function.results, std::greater{},
                                 [](const Result* result) { return result->outcome.verdict; });
    }
    return functions;
}

Text link_to_claim(const Result& result)
{
    return linked("#" + result.claim.id, code(result.claim.id));
}

/// Also those of other setups, which say where they apply.
void add_errata(const Element& body, const Function& function)
{
    std::map<std::optional<ErratumKind>, std::map<std::string, Text>> claims_by_correction;
    for (const Result* result : function.results) {
        for (const Erratum& erratum : result->claim.errata) {
            const std::string scope =
                erratum.when.empty() ? "" : "When " + to_string(erratum.when) + ": ";
            Text& claims = claims_by_correction[erratum.kind][scope + erratum.correction];
            claims = std::move(claims) + " " + link_to_claim(*result);
        }
    }
    for (const auto& [kind, corrections] : claims_by_correction) {
        body.add("h3", heading_for(kind));
        for (const auto& [correction, claims] : corrections) {
            add_text(body.add("p.correction"), correction + claims);
        }
    }
}

Blocks changes_of(const Function& function, const Links& links,
                  const std::vector<std::string>& titles)
{
    Blocks changes;
    for (const Result* result : function.results) {
        if (const Row* row = differing_row_of(links.matrix(), result->claim.id)) {
            changes.push_back(box("change", {showings_block(*row, titles)},
                                  linked(links.to_row(row->claim->id), code(row->claim->id))));
        }
    }
    return changes;
}

/// Its badge is the worst that this run saw.
Entry entry_of(const std::string& name, const Function& function, std::size_t changes)
{
    Tally tally;
    bool has_fault = false;
    for (const Result* result : function.results) {
        tally.add(*result);
        const Erratum* const erratum = erratum_of(*result);
        has_fault = has_fault || (erratum != nullptr && erratum->kind == ErratumKind::fault);
    }
    return {.anchor = anchor_of_function(name),
            .badge = has_fault ? "fault" : label(*function.results.front()),
            .name = code(name),
            .statement =
                counts(tally) + (changes > 0 ? fmt::format("; setups differ in {}", changes) : ""),
            .is_unexpected = tally.unexpected() > 0};
}

void add_function(const Element& body, const Function& function, const Blocks& changes)
{
    const Element first_line = body.add("p");
    add_link(first_line, function.url.empty() ? "No link to its entry is known" : "NVIDIA's entry",
             function.url);
    if (const FunctionProof* proof = function.proof) {
        first_line.text(fmt::format(" · In the proof: {}{}", name_of(proof->status),
                                    proof->reason.empty() ? "" : ", " + proof->reason));
    }
    add_errata(body, function);
    if (!changes.empty()) {
        body.add("h3", "Changes between setups");
        add_blocks(body, changes);
    }
    body.add("h3", "Claims");
    for (const Result* result : function.results) {
        add_text(body.add("p"), badge(label(*result)) + " " + link_to_claim(*result) + " " +
                                    result->claim.statement);
    }
}

} // namespace

std::string anchor_of_function(const std::string& name)
{
    return "function-" + name;
}

Block functions_section(const Report& report, const Proof* proof, const Links& links)
{
    if (std::ranges::all_of(report.results,
                            [](const Result& result) { return result.claim.functions.empty(); })) {
        return {};
    }
    const auto draw = [&report, proof, links](const Element& parent) {
        add_lookup(parent, "A function, such as cudaMalloc", "function");
        const std::vector<std::string> titles = column_titles(links.matrix());
        List list{parent};
        for (const auto& [name, function] : functions_of(report, proof)) {
            const Blocks changes = changes_of(function, links, titles);
            add_function(list.add_with_body(entry_of(name, function, changes.size())), function,
                         changes);
        }
    };
    return section("functions", "Look up a function", {drawing(draw)});
}

} // namespace cuconform::report
