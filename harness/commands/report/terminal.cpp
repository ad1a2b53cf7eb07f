#include "commands/report/terminal.hpp"

#include "base/text/printable.hpp"
#include "commands/report/account_words.hpp"
#include "commands/report/cause_words.hpp"
#include "commands/report/words.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <sstream>

namespace cuconform::report {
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

std::string paragraph(const std::string& text)
{
    return text.empty() ? "" : wrapped(text, "");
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

/// Faults always, and the other kinds while they fit the screen.
std::string known_refutations(const Style& style, const Report& report)
{
    constexpr std::size_t most_listed = 5;
    std::string text;
    for (const CauseGroup& group : cause_groups_of(report)) {
        if (group.kind != ErratumKind::fault && group.causes.size() > most_listed) {
            continue;
        }
        text +=
            paint(style, Tone::notable, fmt::format("{} ({})", group.title, group.causes.size())) +
            '\n';
        for (const Cause& cause : group.causes) {
            text += fmt::format("  {}: {}\n",
                                paint(style, Tone::strong, cause.results.front()->claim.id),
                                one_line(first_sentence_of(cause)));
        }
        text += '\n';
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
    text += known_refutations(style, report);
    text += section(style, Tone::notable, "Measured otherwise here",
                    results_where(report, is_other_refutation), with_reason);
    text += section(style, Tone::notable, "Holds despite its erratum",
                    results_where(report, holds_despite_erratum), bare);
    if (report.problem) {
        text += problem_text(style, *report.problem) + '\n';
    } else {
        for (const std::string& line : unchecked_lines(account_of(report))) {
            text += wrapped(line, "");
        }
    }
    const std::size_t processes = static_cast<std::size_t>(report.processes) +
                                  static_cast<std::size_t>(report.child_processes);
    return text + paragraph(causes_sentence(report)) +
           fmt::format("{} ({}, {})\n", counts(Tally{report.results}),
                       format_seconds(report.seconds), count_of(processes, "process")) +
           closing_line(style, is_clean(report), headline(report), left_out_of(report));
}

std::string closing_line(const Style& style, bool is_good, const std::string& headline,
                         const std::string& left_out)
{
    if (is_good) {
        return paint(style, Tone::good, headline) +
               (left_out.empty() ? "" : ' ' + one_line(left_out)) + '\n';
    }
    return paragraph(left_out) + paint(style, Tone::bad, headline) + '\n';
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
        text += heading(title_of(erratum)) + wrapped(erratum.correction, "  ") +
                wrapped(scope_of(erratum), "  ");
    }
    return text + heading(fmt::format("Code, {}:{}", claim.file, claim.line)) +
           indented(claim.code, "  ");
}

} // namespace cuconform::report
