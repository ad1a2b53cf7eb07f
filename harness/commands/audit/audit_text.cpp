#include "commands/audit/audit_text.hpp"

#include "base/text/printable.hpp"
#include "commands/audit/audit_words.hpp"
#include "commands/report/terminal.hpp"

#include <fmt/format.h>

namespace cuconform::audit {

using namespace model;

std::string audit_line(const Style& style, const Listing& listing)
{
    const std::string word = label(listing);
    const std::map<std::string, Tone> tones{{"ok", Tone::good}, {"failed", Tone::bad}};
    std::string text =
        fmt::format("{} {}:{}: {}\n",
                    paint(style, tones.contains(word) ? tones.at(word) : Tone::notable,
                          fmt::format("{:8}", word)),
                    one_line(listing.page), listing.line, story_of(listing));
    for (const std::string& repair : listing.repairs) {
        text += fmt::format("           {}\n", one_line(repair));
    }
    return text;
}

std::string audit_summary(const Style& style, const Audit& audit)
{
    std::string hints;
    for (const auto& [hint, places] : hint_groups(audit)) {
        hints += wrapped(places + (hint.claim.empty() ? "" : " (" + hint.claim + ")"), "  ") +
                 wrapped(hint.message, "    ");
    }
    std::string findings;
    for (const Listing& listing : audit.listings) {
        for (const Finding& finding : listing.findings) {
            findings += one_line(to_string(finding, listing.page)) + '\n';
        }
    }
    std::string text = "\n";
    text += hints.empty() ? ""
                          : paint(style, Tone::notable, "Hints, which are not findings") + '\n' +
                                hints + '\n';
    text += findings.empty() ? "" : paint(style, Tone::bad, "Findings") + '\n' + findings + '\n';
    for (const std::string& figure : figures_of(audit)) {
        text += one_line(figure) + '\n';
    }
    text += audit.problem ? report::problem_text(style, *audit.problem) : "";
    for (const std::string& line : closing_lines(audit)) {
        text += one_line(line) + '\n';
    }
    return text + paint(style, is_clean(audit) ? Tone::good : Tone::bad, headline(audit)) + '\n';
}

} // namespace cuconform::audit
