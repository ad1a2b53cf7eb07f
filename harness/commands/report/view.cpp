#include "commands/report/view.hpp"

#include "base/view/html.hpp"
#include "commands/report/causes.hpp"
#include "commands/report/claim_list.hpp"
#include "commands/report/common_view.hpp"
#include "commands/report/cost_plots.hpp"
#include "commands/report/plots.hpp"
#include "commands/report/proof_view.hpp"
#include "commands/report/sentences.hpp"
#include "commands/report/terminal.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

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

Text title_with_count(Tone tone, std::string_view title, std::size_t count)
{
    return toned(tone, fmt::format("{} ({})", title, count));
}

Text claim_cell(const Claim& claim)
{
    return strong(linked("#" + claim.id, code(claim.id))) +
           only(Reach::pages, below(claim.statement));
}

/// Of the results that `keep` accepts. The terminal gives their evidence, if asked to.
Block results_section(const Report& report, const char* anchor, const char* title,
                      bool (*keep)(const Result&), bool has_evidence = false)
{
    Table table{{"Claim", "Result"}};
    Blocks evidence;
    bool is_bad = false;
    for (const Result& result : report.results) {
        if (!keep(result)) {
            continue;
        }
        is_bad = is_bad || !result.expected;
        const std::string& reason = result.outcome.reason;
        const std::string note = standing(result);
        table.rows.push_back(
            {claim_cell(result.claim),
             strong(label(result)) + (reason.empty() ? "" : ": " + reason) +
                 only(Reach::pages,
                      below(holds_despite_erratum(result) ? "The erratum says: " + result.correction
                                                          : note))});
        evidence.push_back(box("",
                               {prose(result.claim.statement),
                                prose(note.empty() ? reason : note),
                                {Verbatim{details(result, "    ")}}},
                               strong(result.claim.id) + ": " + label(result)));
    }
    return section(anchor,
                   title_with_count(is_bad ? Tone::bad : Tone::notable, title, table.rows.size()),
                   {only(has_evidence ? Reach::pages : Reach::all,
                         box(is_bad ? "findings.unexpected" : "findings", {{table}})),
                    only(Reach::terminal, box("", has_evidence ? evidence : Blocks{}))});
}

/// The causes of one kind. The terminal lists faults always, and others while they fit the screen.
Block causes_section(std::span<const Cause> causes, const char* title)
{
    constexpr std::size_t most_listed = 5;
    Table table{{"Claim", "What is true instead"}};
    for (const Cause& cause : causes) {
        const Result& result = *cause.results.front();
        std::string others;
        for (const Result* other : std::span{cause.results}.subspan(1)) {
            others += (others.empty() ? "Also " : ", ") + other->claim.id;
        }
        const std::string gist = first_sentence_of(result.correction);
        table.rows.push_back(
            {claim_cell(result.claim) +
                 only(Reach::pages, below(toned(Tone::faint, others.empty() ? "" : others + "."))),
             gist + only(Reach::pages, result.correction.substr(gist.size())) +
                 only(Reach::markdown, below(result.outcome.reason))});
    }
    const std::optional<ErratumKind> kind = causes.front().kind;
    return only(kind == ErratumKind::fault || causes.size() <= most_listed ? Reach::all
                                                                           : Reach::pages,
                section(std::string{kind ? name_of(*kind) : "refuted"},
                        title_with_count(Tone::notable, title, causes.size()),
                        {box("findings", {{table}})}));
}

struct KnownRefutations {
    Blocks sections{};
    std::string sentence{}; ///< "5 known refutations, with 3 causes: 1 fault, 2 wrong documents."
};

KnownRefutations known_refutations_of(const Report& report)
{
    constexpr std::array nouns{"fault", "wrong document", "implied promise", "other"};
    const std::vector<Cause> causes = causes_of(report);
    KnownRefutations known;
    std::vector<std::string> parts;
    for (auto first = causes.begin(); first != causes.end();) {
        const std::optional<ErratumKind> kind = first->kind;
        const std::span alike{first, std::find_if(first, causes.end(), [&](const Cause& cause) {
                                  return cause.kind != kind;
                              })};
        const std::size_t at = kind ? static_cast<std::size_t>(*kind) : nouns.size() - 1;
        known.sections.push_back(causes_section(alike, heading_for(kind)));
        parts.push_back(count_of(alike.size(), nouns.at(at)));
        first += std::ssize(alike);
    }
    std::size_t refutations = 0;
    for (const Cause& cause : causes) {
        refutations += cause.results.size();
    }
    if (refutations > 0) {
        known.sentence = fmt::format("{}, with {}: {}.", count_of(refutations, "known refutation"),
                                     count_of(causes.size(), "cause"), fmt::join(parts, ", "));
    }
    return known;
}

void add_score_cards(const Element& parent, const Report& report)
{
    const Element cards = parent.add("div.scores");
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

Block scores_section(const Report& report)
{
    Table table{{"Source", "Claims", "Hold", "Refuted", "Other"}};
    for (const auto& [title, url, tally] : scores_of(report)) {
        table.rows.push_back({title, std::to_string(tally.total()),
                              std::to_string(tally.of(Verdict::holds)),
                              std::to_string(tally.of(Verdict::refuted)),
                              std::to_string(tally.total() - tally.decided())});
    }
    // The heading marks a Markdown page as ours, so it must be there even with no source.
    return only(
        Reach::pages,
        section("scores", "Score by source",
                {drawing([&report](const Element& parent) { add_score_cards(parent, report); }),
                 only(Reach::markdown,
                      table.rows.empty() ? line("No claim cites a source.") : Block{table})}));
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
        std::ranges::transform(result.outcome.plots, std::back_inserter(figures), figure_of);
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

Answer report_answer(const Report& report, std::string known)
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
    notes.push_back(prose(std::move(known)));
    notes.push_back(only(Reach::terminal, line(fmt::format("{} ({}, {})", verdicts, time,
                                                           count_of(processes, "process")))));
    return answer_of(standing_of(account) == Standing::fine, headline(report), std::move(notes),
                     left_out_of(report));
}

} // namespace

Document findings_of(const Report& report)
{
    const auto [known, sentence] = known_refutations_of(report);
    return {
        title_of(report.environment),
        report_answer(report, sentence),
        {results_section(report, "unexpected", "Unexpected", is_unexpected, true), box("", known)}};
}

Document document_of(const Report& report, const Proof* proof)
{
    const auto [known, sentence] = known_refutations_of(report);
    return {title_of(report.environment),
            report_answer(report, sentence),
            {legend(), results_section(report, "unexpected", "Unexpected", is_unexpected, true),
             results_section(report, "waived", "Waived", is_waived, true), box("", known),
             results_section(report, "measured", "Measured otherwise here", is_other_refutation),
             scores_section(report),
             results_section(report, "despite", "Holds despite its erratum", holds_despite_erratum),
             only(Reach::pages, results_section(report, "undecided", "Unsupported or inconclusive",
                                                is_undecided)),
             plots_section(report), proof != nullptr ? proof_section(*proof) : Block{},
             section("claims", "Every claim", {drawing([&report, proof](const Element& parent) {
                         add_claim_list(parent, report, proof);
                     })}),
             environment_section(report.environment), appendix(report)}};
}

} // namespace cuconform::report
