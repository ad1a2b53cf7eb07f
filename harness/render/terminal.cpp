#include "render/terminal.hpp"

#include "model/quantities.hpp"
#include "render/text.hpp"
#include "render/words.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

namespace cuconform::render {
namespace {

using namespace model;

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

template <class Describe>
std::string section(const Style& style, Tone tone, std::string_view title,
                    const std::vector<const Result*>& results, Describe describe)
{
    if (results.empty()) {
        return "";
    }
    std::string text = paint(style, tone, fmt::format("{} ({})", title, results.size())) + '\n';
    for (const Result* result : results) {
        text +=
            fmt::format("  {}{}", paint(style, Tone::strong, result->claim.id), describe(*result));
    }
    return text + '\n';
}

std::string not_run_lines(const Report& report)
{
    std::map<std::string, std::size_t> by_reason;
    for (const Result& result : report.results) {
        if (result.outcome.verdict == Verdict::not_run && !result.planned) {
            ++by_reason[result.outcome.reason];
        }
    }
    std::string text;
    for (const auto& [reason, count] : by_reason) {
        text += fmt::format("Left out, {}: {}\n", count_of(count, "claim"), one_line(reason));
    }
    return text;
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
    return paint(style, Tone::bad, "Cause") + '\n' + wrapped(problem.cause, "  ") +
           (problem.fix.empty()
                ? ""
                : paint(style, Tone::strong, "Fix") + '\n' + wrapped(problem.fix, "  "));
}

std::string checkup_text(const Style& style, const Checkup& checkup)
{
    std::string text = paint(style, Tone::strong, title_of(checkup.environment)) + '\n';
    for (const auto& [name, value] : facts_of(checkup.environment)) {
        text += fmt::format("  {:<22} {}\n", name, one_line(value));
    }
    return text +
           (checkup.problem
                ? problem_text(style, *checkup.problem)
                : paint(style, Tone::good, "A kernel ran, and its result came back.") + '\n');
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

std::string summary(const Style& style, const Report& report)
{
    const auto in_full = [](const Result& result) {
        const std::string note = standing(result);
        return fmt::format(": {}\n{}{}{}", label(result), wrapped(result.claim.statement, "    "),
                           wrapped(note.empty() ? result.outcome.reason : note, "    "),
                           details(result, "    "));
    };
    const auto with_reason = [](const Result& result) {
        return fmt::format(": {}\n", one_line(result.outcome.reason));
    };
    const auto bare = [](const Result& /*result*/) { return "\n"; };

    std::string text =
        section(style, Tone::bad, "Unexpected", results_where(report, is_unexpected), in_full);
    text += section(style, Tone::notable, "Waived", results_where(report, is_waived), in_full);
    text += section(style, Tone::notable, "Refuted, as expected",
                    results_where(report, is_expected_refutation), with_reason);
    text += section(style, Tone::notable, "Holds despite its erratum",
                    results_where(report, holds_despite_erratum), bare);
    text +=
        section(style, Tone::plain, "Undecided", results_where(report, is_undecided), with_reason);
    if (report.problem) {
        text += problem_text(style, *report.problem) + '\n';
    }
    const std::size_t processes = static_cast<std::size_t>(report.processes) +
                                  static_cast<std::size_t>(report.child_processes);
    return text + not_run_lines(report) +
           fmt::format("{} ({}, {})\n{}\n", counts(Tally{report.results}),
                       format_seconds(report.seconds), count_of(processes, "process"),
                       paint(style, is_clean(report) ? Tone::good : Tone::bad, headline(report)));
}

std::string listing(const Style& style, const std::vector<Claim>& claims)
{
    std::size_t widest = 0;
    for (const Claim& claim : claims) {
        widest = std::max(widest, claim.id.size());
    }
    std::string text;
    for (const Claim& claim : claims) {
        text += fmt::format("{}  {}  {}\n",
                            paint(style, Tone::strong, fmt::format("{:<{}}", claim.id, widest)),
                            paint(style, Tone::faint, fmt::format("{:<14}", name_of(claim.kind))),
                            one_line(claim.statement));
    }
    return text;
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
        text += heading("Erratum") + wrapped(erratum.correction, "  ") +
                wrapped(scope_of(erratum), "  ");
    }
    return text + heading(fmt::format("Code, {}:{}", claim.file, claim.line)) +
           indented(claim.code, "  ");
}

} // namespace cuconform::render
