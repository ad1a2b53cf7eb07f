#include "commands/report/proof_text.hpp"

#include "base/text/printable.hpp"
#include "base/view/markdown_text.hpp"
#include "commands/report/proof_words.hpp"
#include "commands/report/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::report {

using namespace model;

std::string proof_line(const Style& style, const ClaimProof& claim)
{
    if (claim.verdict == Verdict::not_run) {
        return "";
    }
    constexpr std::array tones{Tone::good, Tone::good, Tone::faint, Tone::notable};
    const Tone tone =
        is_finding(claim) ? Tone::bad : tones.at(static_cast<std::size_t>(claim.proof));
    return fmt::format("{} {}: {}\n", paint(style, tone, fmt::format("{:8}", name_of(claim.proof))),
                       one_line(claim.id), one_line(grounds_of(claim)));
}

std::string proof_summary(const Style& style, const Proof& proof)
{
    std::string text = "\n";
    for (const ProofTable& table : tables_of(proof)) {
        if (table.is_detail) {
            continue;
        }
        text += paint(style, Tone::notable, table.title) + '\n';
        for (const std::vector<std::string>& row : table.rows) {
            text += wrapped(row.at(0) + ": " + row.at(1), "  ");
        }
        text += '\n';
    }
    for (const std::string& figure : figures_of(proof)) {
        text += one_line(figure) + '\n';
    }
    return text + (proof.problem ? problem_text(style, *proof.problem) : "") +
           paint(style, is_clean(proof) ? Tone::good : Tone::bad, headline(proof)) + '\n';
}

std::string proof_markdown(const Proof& proof)
{
    std::string page = fmt::format("## Proof\n\n**{}**\n\n", md::text(headline(proof)));
    for (const std::string& figure : figures_of(proof)) {
        page += fmt::format("- {}\n", md::text(figure));
    }
    page += '\n';
    for (const ProofTable& table : tables_of(proof)) {
        std::string rows = md::table_head(table.columns);
        for (std::vector<std::string> cells : table.rows) {
            cells.front() = md::code(cells.front());
            std::transform(cells.begin() + 1, cells.end(), cells.begin() + 1, md::text);
            rows += md::table_row(cells);
        }
        page += table.is_detail ? md::folded(table.title, rows)
                                : fmt::format("### {}\n\n{}\n", table.title, rows);
    }
    return page;
}

} // namespace cuconform::report
