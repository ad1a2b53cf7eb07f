#include "commands/report/terminal.hpp"
#include "commands/report/contrast.hpp"
#include "commands/report/matrix_view.hpp"

#include "base/text/printable.hpp"
#include "commands/report/common_view.hpp"
#include "commands/report/sentences.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

namespace cuconform::report {
namespace {

using namespace model;
using namespace view;

Tone tone_of(const Result& result)
{
    if (!result.expected) {
        return Tone::bad;
    }
    if (result.outcome.verdict == Verdict::holds) {
        return Tone::good;
    }
    return result.outcome.verdict == Verdict::refuted ? Tone::notable : Tone::faint;
}

std::string indented(std::string_view text, std::string_view indent)
{
    std::string result;
    std::istringstream lines{printable(text)};
    for (std::string line; std::getline(lines, line);) {
        result += line.empty() ? "\n" : fmt::format("{}{}\n", indent, line);
    }
    return result;
}

Blocks differences_among(std::span<const Report> runs)
{
    const Matrix matrix = matrix_of(runs);
    const std::vector<std::string> titles = column_titles(matrix);
    Blocks blocks;
    for (const Row& row : matrix.differing) {
        Blocks showings;
        for (const Showing& showing : showings_of(row)) {
            showings.push_back(line(text_of(showing, titles, 1)));
        }
        blocks.push_back(section("", row.claim->id, std::move(showings)));
    }
    return blocks;
}

} // namespace

std::string result_line(const Style& style, const Result& result)
{
    const Outcome& outcome = result.outcome;
    return fmt::format("{} {}{}{}{}\n",
                       paint(style, tone_of(result), fmt::format("{:<12}", label(result))),
                       one_line(result.claim.id),
                       outcome.seconds > 0 ? " (" + format_seconds(outcome.seconds) + ")" : "",
                       result.expected ? "" : " UNEXPECTED",
                       outcome.reason.empty() ? "" : ": " + one_line(outcome.reason));
}

std::string problem_text(const Style& style, const Problem& problem)
{
    return to_terminal(style, Blocks{problem_block(problem)});
}

std::string checkup_text(const Style& style, const Checkup& checkup)
{
    return to_terminal(
        style,
        Blocks{box("", {facts_table(checkup.environment)}, strong(title_of(checkup.environment))),
               checkup.problem
                   ? problem_block(checkup.problem)
                   : line(toned(Tone::good, "A kernel ran, and its result came back."))});
}

std::string details(const Result& result, std::string_view indent)
{
    std::string text;
    for (const Variant& variant : result.outcome.variants) {
        if (variant.verdict != Verdict::refuted && variant.verdict != Verdict::error) {
            continue;
        }
        text += fmt::format("{}: {}\n", variant.name,
                            variant.verdict == Verdict::error ? variant.reason : "refuted");
        for (const Check& check : variant.checks) {
            if (!check.passed) {
                text += fmt::format("  CHECK({})\n    expected {}\n    saw      {}\n",
                                    check.expression, check.expected, check.seen);
            }
        }
    }
    for (const Attempt& attempt : result.attempts) {
        text += fmt::format("run: {}\n", to_string(attempt));
    }
    if (!result.outcome.output.empty()) {
        text += "the worker's last output:\n" + indented(result.outcome.output, "| ");
    }
    return indented(text, indent);
}

std::string listing(const Style& style, const std::vector<Claim>& claims)
{
    Table table;
    for (const Claim& claim : claims) {
        table.rows.push_back({strong(claim.id),
                              toned(Tone::faint, std::string{name_of(claim.kind)}),
                              claim.statement});
    }
    return to_terminal(style, Blocks{{table}});
}

std::string explanation(const Style& style, const Claim& claim)
{
    const auto heading = [&](std::string_view title) {
        return fmt::format("\n{}\n", paint(style, Tone::strong, title));
    };
    std::string text = paint(style, Tone::strong, claim.id) + '\n' + wrapped(claim.statement, "  ");
    if (!claim.remark.empty()) {
        text += '\n' + wrapped(claim.remark, "  ");
    }
    text += heading("Sources");
    for (const Source& source : claim.sources) {
        text += indented(to_string(source), "  ") + indented(source.url, "    ");
    }
    text += heading("Experiment") + fmt::format("  kind: {}\n", name_of(claim.kind));
    if (!claim.functions.empty()) {
        text += wrapped(fmt::format("about: {}", fmt::join(claim.functions, ", ")), "  ");
    }
    if (!claim.needs.empty()) {
        text += wrapped("needs: " + to_string(claim.needs), "  ");
    }
    for (const auto& [name, value] : claim.variables) {
        text += wrapped(fmt::format("sets: {}={}", name, value), "  ");
    }
    for (const Erratum& erratum : claim.errata) {
        text += heading(title_of(erratum)) + wrapped(erratum.correction, "  ") +
                wrapped(scope_of(erratum), "  ");
    }
    return text + heading(fmt::format("Code, {}:{}", claim.file, claim.line)) +
           indented(claim.code, "  ");
}

const Source* source_for(const std::string& function, const Claim& claim)
{
    const auto source = std::ranges::find_if(claim.sources, [&](const Source& each) {
        const bool is_entry = each.kind == SourceKind::function || each.kind == SourceKind::type;
        return is_entry && each.section.substr(0, each.section.find('(')) == function;
    });
    return source == claim.sources.end() ? nullptr : &*source;
}

std::string explanation(const Style& style, const std::string& function,
                        const std::vector<Claim>& claims, std::span<const Report> references)
{
    std::string entry;
    std::map<std::optional<ErratumKind>, Blocks> errata;
    Table table;
    for (const Claim& claim : claims) {
        if (const Source* source = source_for(function, claim)) {
            entry = source->url;
        }
        for (const Erratum& erratum : claim.errata) {
            const std::string scope =
                erratum.when.empty() ? "" : "When " + to_string(erratum.when) + ": ";
            errata[erratum.kind].push_back(
                prose(fmt::format("{}{} [{}]", scope, erratum.correction, claim.id)));
        }
        table.rows.push_back({claim.id, claim.statement});
    }
    Blocks blocks{section("", strong(function),
                          {line(entry.empty() ? "No link to its entry is known." : entry)})};
    for (const auto& [kind, corrections] : errata) {
        blocks.push_back(section("", strong(heading_for(kind)), corrections));
    }
    blocks.push_back(
        section("", strong("Where the reference runs differ"), differences_among(references)));
    blocks.push_back(section("", strong(fmt::format("Claims ({})", claims.size())), {{table}}));
    return to_terminal(style, blocks);
}

} // namespace cuconform::report
