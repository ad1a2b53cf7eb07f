#include "commands/report/view.hpp"

#include "base/view/html.hpp"
#include "commands/report/causes.hpp"
#include "commands/report/claim_list.hpp"
#include "commands/report/common_view.hpp"
#include "commands/report/cost_plots.hpp"
#include "commands/report/findings_view.hpp"
#include "commands/report/function_view.hpp"
#include "commands/report/plots.hpp"
#include "commands/report/proof_view.hpp"
#include "commands/report/scores_view.hpp"
#include "commands/report/sentences.hpp"
#include "commands/report/tutorial_view.hpp"
#include "model/digests.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::report {
namespace {

using namespace model;
using namespace view;

bool is_unexpected(const Result& result)
{
    return !result.expected;
}

/// Refuted, and expected with no erratum to say so: a measurement, or a baseline's result.
bool is_other_refutation(const Result& result)
{
    return result.expected && !is_waived(result) && result.outcome.verdict == Verdict::refuted &&
           erratum_of(result) == nullptr;
}

bool holds_despite_erratum(const Result& result)
{
    return result.erratum == ErratumStatus::superseded;
}

bool is_undecided(const Result& result)
{
    const Verdict verdict = result.outcome.verdict;
    return result.expected && !is_waived(result) &&
           (verdict == Verdict::unsupported || verdict == Verdict::inconclusive);
}

Block plots_section(const Report& report)
{
    Blocks figures;
    Blocks costs;
    for (const Result& result : report.results) {
        const auto figure_of = [&](const Plot& plot) {
            return drawing([plot, &id = result.claim.id](const Element& parent) {
                add_plot(parent, plot).add("a", id).set("href", "#" + id);
            });
        };
        if (!records_bits(result.claim)) { // there are hundreds, each beside its claim
            std::ranges::transform(result.outcome.plots, std::back_inserter(figures), figure_of);
        }
        std::ranges::transform(cost_plots(result), std::back_inserter(costs), figure_of);
    }
    return box("", {section("measurements", "Measurements", {box("figures", std::move(figures))}),
                    section("costs", "Costs",
                            {fold("What each call costs", {box("figures", std::move(costs))})})});
}

Block environment_section(const Environment& environment)
{
    Table attributes{{"Attribute", "Value"}};
    for (const auto& [name, value] : environment.attributes) {
        attributes.rows.push_back({name, std::to_string(value)});
    }
    return only(Reach::html, section("environment", "Environment",
                                     {facts_table(environment),
                                      fold(count_of(attributes.rows.size(), "device attribute"),
                                           {{attributes}})}));
}

/// What Markdown has in place of the claim list. A CI summary cuts the page at its heading.
Block appendix(const Report& report)
{
    Table claims{{"Claim", "Verdict", "Statement"}};
    Table measurements{{"Claim", "Quantity", "Median (99% interval)"}};
    for (const Result& result : report.results) {
        const Text id = code(result.claim.id);
        claims.rows.push_back({id, label(result), result.claim.statement});
        for (const Measurement& measurement : result.outcome.measurements) {
            measurements.rows.push_back({id, measurement.name, to_string(measurement)});
        }
    }
    return only(Reach::markdown,
                section("", "In full",
                        {fold("Every claim", {{claims}}), fold("Measurements", {{measurements}}),
                         fold("Environment", {facts_table(report.environment)})}));
}

std::string left_out_of(const Report& report)
{
    const Options& options = report.options;
    std::vector<std::string> parts;
    if (options.quick) {
        parts.emplace_back(options.allow_faults
                               ? "all but the quick claims"
                               : "all but the quick claims, and so every fault claim");
    }
    if (!options.patterns.empty()) {
        parts.emplace_back("what no pattern names");
    }
    if (!options.devices.empty()) {
        parts.emplace_back("GPUs not in --device");
    }
    return left_out_sentence(account_of(report), std::move(parts));
}

} // namespace

Answer answer_of(const Report& report)
{
    const Account account = account_of(report);
    const std::string verdicts = counts(Tally{report.results});
    const std::string time = format_seconds(report.seconds);
    const std::size_t processes = static_cast<std::size_t>(report.processes) +
                                  static_cast<std::size_t>(report.child_processes);
    Blocks notes{only(Reach::pages, line(fmt::format("{}. Ran for {}, from {}.", verdicts, time,
                                                     report.started))),
                 problem_block(report.problem)};
    if (!report.problem) {
        std::ranges::transform(unchecked_lines(account), std::back_inserter(notes), prose);
    }
    notes.push_back(prose(known_sentence(report)));
    notes.push_back(only(Reach::terminal, line(fmt::format("{} ({}, {})", verdicts, time,
                                                           count_of(processes, "process")))));
    return answer_of(standing_of(account) == Standing::fine, headline(report), std::move(notes),
                     left_out_of(report));
}

Document document_of(const Report& report, const Proof* proof, const Links& links)
{
    const KnownRefutations known = known_refutations_of(report);
    Document document{
        title_of(report.environment),
        answer_of(report),
        {legend(), results_section(report, "unexpected", "Unexpected", is_unexpected, true),
         results_section(report, "waived", "Waived", is_waived, true), known.faults,
         areas_section(report), functions_section(report, proof, links), box("", known.others),
         results_section(report, "measured", "Measured otherwise here", is_other_refutation),
         tutorials_section(report), sources_section(report),
         results_section(report, "despite", "Holds despite its erratum", holds_despite_erratum),
         only(Reach::pages,
              results_section(report, "undecided", "Unsupported or inconclusive", is_undecided)),
         plots_section(report), proof != nullptr ? proof_section(*proof, links) : Block{},
         environment_section(report.environment),
         section("claims", "Every claim", {drawing([&report, proof, links](const Element& parent) {
                     add_claim_list(parent, report, proof, links);
                 })}),
         appendix(report)},
        links.menu()};
    for (const Result& result : report.results) {
        document.links.emplace(result.claim.id, "#" + result.claim.id);
    }
    return document;
}

} // namespace cuconform::report
