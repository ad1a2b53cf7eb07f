#include "commands/report/report_page.hpp"

#include "base/view/html_page.hpp"
#include "commands/report/cause_words.hpp"
#include "commands/report/claim_list.hpp"
#include "commands/report/plots.hpp"
#include "commands/report/proof_page.hpp"
#include "commands/report/words.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>

namespace cuconform::report {
namespace {

using namespace model;

void add_answer(const Element& main, const Report& report)
{
    const Element answer = main.add(is_clean(report) ? "div.answer.clean" : "div.answer");
    answer.add("p.headline", headline(report));
    answer.add("p", fmt::format("{}. Ran for {}, from {}.", counts(Tally{report.results}),
                                format_seconds(report.seconds), report.started));
    for (const std::string& note : notes_on(report)) {
        answer.add("p", note);
    }
}

void add_findings(const Element& main, std::string_view id, std::string_view title,
                  const std::vector<const Result*>& results)
{
    if (results.empty()) {
        return;
    }
    const Element list =
        add_section(main, id, fmt::format("{} ({})", title, results.size())).add("ul.findings");
    for (const Result* result : results) {
        const Element item = list.add(result->expected ? "li" : "li.unexpected");
        const Element said = item.add("div");
        said.add("a").set("href", "#" + result->claim.id).add("code", result->claim.id);
        said.add("p", result->claim.statement);
        const bool is_explained =
            result->expected && !is_waived(*result) && !result->correction.empty();
        if (is_waived(*result)) {
            said.add("p.faint", standing(*result));
        }
        item.add("p.instead", is_explained
                                  ? result->correction
                                  : fmt::format("{}: {}", label(*result), result->outcome.reason));
    }
}

void add_causes(const Element& main, const CauseGroup& group)
{
    const Element list = add_section(main, group.kind ? name_of(*group.kind) : "refuted",
                                     fmt::format("{} ({})", group.title, group.causes.size()))
                             .add("ul.findings");
    for (const Cause& cause : group.causes) {
        const Result& result = *cause.results.front();
        const Element item = list.add("li");
        const Element said = item.add("div");
        said.add("a").set("href", "#" + result.claim.id).add("code", result.claim.id);
        said.add("p", result.claim.statement);
        if (cause.results.size() > 1) {
            said.add("p.faint", others_with(cause));
        }
        item.add("p.instead", result.correction);
    }
}

void add_scores(const Element& main, const Report& report)
{
    const Element cards = add_section(main, "scores", "Score by source").add("div.scores");
    for (const auto& [title, url, tally] : scores_of(report)) {
        const Element card = cards.add("div");
        add_link(card.add("p.source"), title, url);
        const Element score = card.add("p");
        score.add("strong", fmt::format("{} of {}", tally.of(Verdict::holds), tally.decided()));
        score.text(" decided claims hold");
        const Element bar = card.add("div.bar").set("aria-hidden", "true");
        for (const Verdict verdict : all_verdicts) {
            if (tally.of(verdict) > 0) {
                bar.add(fmt::format("span.{}", name_of(verdict)))
                    .set("style", fmt::format("flex: {}", tally.of(verdict)));
            }
        }
        card.add("p.faint", counts(tally));
    }
}

void add_plots(const Element& main, const Report& report)
{
    const auto plotted =
        results_where(report, [](const Result& result) { return !result.outcome.plots.empty(); });
    if (plotted.empty()) {
        return;
    }
    const Element figures = add_section(main, "measurements", "Measurements").add("div.figures");
    for (const Result* result : plotted) {
        for (const Plot& plot : result->outcome.plots) {
            add_plot(figures, plot).add("a", result->claim.id).set("href", "#" + result->claim.id);
        }
    }
}

void add_environment(const Element& main, const Environment& environment)
{
    const Element section = add_section(main, "environment", "Environment");
    const Element facts = section.add("dl");
    for (const Fact& fact : facts_of(environment)) {
        facts.add("dt", fact.name);
        facts.add("dd", fact.value);
    }
    if (environment.attributes.empty()) {
        return;
    }
    const Element fold = section.add("details.evidence");
    fold.add("summary", count_of(environment.attributes.size(), "device attribute"));
    const Element rows = add_table(fold, {"Attribute", "Value"});
    for (const auto& [name, value] : environment.attributes) {
        const Element row = rows.add("tr");
        row.add("td", name);
        row.add("td", std::to_string(value));
    }
}

} // namespace

std::string report_page(const Report& report, const Proof* proof)
{
    Page page{title_of(report.environment)};
    const Element main = page.main();
    add_answer(main, report);
    const Element contents = main.add("nav").set("aria-label", "Sections");
    add_findings(main, "unexpected", "Unexpected", results_where(report, is_unexpected));
    add_findings(main, "waived", "Waived", results_where(report, is_waived));
    for (const CauseGroup& group : cause_groups_of(report)) {
        add_causes(main, group);
    }
    add_findings(main, "measured", "Measured otherwise here",
                 results_where(report, is_other_refutation));
    add_scores(main, report);
    add_findings(main, "despite", "Holds despite its erratum",
                 results_where(report, holds_despite_erratum));
    add_findings(main, "undecided", "Undecided", results_where(report, is_undecided));
    add_plots(main, report);
    if (proof != nullptr) {
        add_proof(main, *proof);
    }
    add_claim_list(main, report, proof);
    add_environment(main, report.environment);
    page.list_sections_in(contents);
    return page.finish();
}

} // namespace cuconform::report
