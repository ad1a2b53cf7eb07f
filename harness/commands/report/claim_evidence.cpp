#include "commands/report/claim_evidence.hpp"

#include "base/view/html.hpp"
#include "commands/report/function_view.hpp"
#include "commands/report/plots.hpp"
#include "commands/report/proof_view.hpp"
#include "commands/report/sentences.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::report {
namespace {

using namespace model;
using namespace view;

void add_standing(const Element& body, const Result& result)
{
    if (const std::string note = standing(result); !note.empty()) {
        body.add("p.standing", note);
    } else if (!result.outcome.reason.empty()) {
        body.add("p.standing", result.outcome.reason);
    }
    if (!result.correction.empty()) {
        const Element correction = body.add("p.correction");
        correction.add("strong", "Correction. ");
        correction.text(result.correction);
    }
}

void add_context(const Element& body, const Result& result)
{
    const Claim& claim = result.claim;
    if (!claim.remark.empty()) {
        body.add("p", claim.remark);
    }
    const Element facts = body.add("dl");
    for (const Source& source : claim.sources) {
        facts.add("dt", "Source");
        const Element line = facts.add("dd");
        add_link(line.add("cite"), source.title, source.url);
        line.text(" § " + source.section);
    }
    const auto add_fact = [&](std::string_view name, const std::string& value) {
        if (!value.empty()) {
            facts.add("dt", name);
            facts.add("dd", value);
        }
    };
    if (!claim.functions.empty()) {
        facts.add("dt", "About");
        const Element names = facts.add("dd");
        for (const std::string& function : claim.functions) {
            add_text(names, (&function == claim.functions.data() ? "" : ", ") +
                                linked("#" + anchor_of_function(function), function));
        }
    }
    add_fact("Needs", to_string(claim.needs));
    for (const auto& [name, value] : claim.variables) {
        add_fact("Sets", fmt::format("{}={}", name, value));
    }
    add_fact("Experiment",
             fmt::format("{}, {}", name_of(claim.kind), format_seconds(result.outcome.seconds)));
    for (const Attempt& attempt : result.attempts) {
        add_fact("Run", to_string(attempt));
    }
}

void add_variant(const Element& body, const Variant& variant)
{
    const Element block = body.add("div.variant");
    const Element title = block.add("p");
    add_badge(title, name_of(variant.verdict));
    title.add("strong", variant.name == default_variant ? "" : variant.name);
    if (!is_decided(variant.verdict)) {
        title.add("span", variant.reason);
    }
    if (static_cast<std::size_t>(variant.checks_run) > variant.checks.size()) {
        title.add("span.faint", count_of(static_cast<std::size_t>(variant.checks_run), "check"));
    }
    Table checks{{"Check", "Expected", "Seen"}};
    std::vector<Check> failed_first = variant.checks;
    std::ranges::stable_sort(failed_first, {}, &Check::passed);
    for (const Check& check : failed_first) {
        const Tone tone = check.passed ? Tone::plain : Tone::bad;
        checks.rows.push_back({toned(tone, code((check.passed ? "✓ " : "✗ ") + check.expression)),
                               toned(tone, code(check.expected)), toned(tone, code(check.seen))});
    }
    Blocks blocks{box("checks", {{checks}})};
    for (const auto& [what, text] : variant.evidence) {
        blocks.push_back(fold(what, {{Verbatim{text.empty() ? "(no output)" : text}}}));
    }
    add_blocks(block, blocks);
}

void add_findings(const Element& body, const Outcome& outcome)
{
    if (!outcome.plots.empty()) {
        const Element figures = body.add("div.figures");
        for (const Plot& plot : outcome.plots) {
            add_plot(figures, plot);
        }
    }
    Table measured{{"Measured", "Median (99% interval)", "Samples"}};
    for (const Measurement& measurement : outcome.measurements) {
        measured.rows.push_back(
            {measurement.name, to_string(measurement), std::to_string(measurement.samples)});
    }
    Table observed{{"Observed", "Value"}};
    for (const auto& [name, value] : outcome.observations) {
        observed.rows.push_back({name, code(value)});
    }
    add_blocks(body, {{measured}, {observed}});
    if (!outcome.output.empty()) {
        body.add("h3", "The worker's last output");
        body.add("pre", outcome.output);
    }
}

} // namespace

void add_evidence(const Element& body, const Result& result, const ClaimProof* proof,
                  const Block& elsewhere)
{
    const Claim& claim = result.claim;
    const auto add_variants = [&](bool failed) {
        for (const Variant& variant : result.outcome.variants) {
            if ((variant.verdict >= Verdict::refuted) == failed) {
                add_variant(body, variant);
            }
        }
    };
    add_standing(body, result);
    add_variants(true);
    add_context(body, result);
    if (proof != nullptr) {
        const Element proven = body.add("p");
        proven.add("strong", proof->proof == ProvenBy::nothing ? "Not proven: " : "Proven: ");
        proven.text(reason_of(*proof) + ".");
    }
    add_blocks(body, {elsewhere});
    add_variants(false);
    add_findings(body, result.outcome);
    body.add("h3", fmt::format("{}:{}", claim.file, claim.line));
    body.add("pre.code", claim.code).set("tabindex", "0");
    body.add("p").add("a", "Link to this claim").set("href", "#" + claim.id);
}

} // namespace cuconform::report
