#include "commands/report/readme_view.hpp"

#include "commands/report/causes.hpp"
#include "commands/report/contrast.hpp"
#include "commands/report/matrix_view.hpp"
#include "commands/report/proof_view.hpp"
#include "commands/report/scores_view.hpp"
#include "commands/report/sentences.hpp"
#include "commands/report/site.hpp"
#include "commands/report/view.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::report {
namespace {

using namespace model;
using namespace view;

Block first_rows_of(Table table, std::size_t most)
{
    const std::size_t rest = table.rows.size() - std::min(most, table.rows.size());
    table.rows.resize(table.rows.size() - rest);
    return box("", {{std::move(table)},
                    line(rest == 0 ? ""
                                   : fmt::format("And {} more, on the pages that cuconform report "
                                                 "makes from this folder.",
                                                 rest))});
}

Block differences_section(const Matrix& matrix, std::size_t most)
{
    const std::vector<std::string> titles = column_titles(matrix);
    Table table{{"Claim", "What each setup gave"}};
    for (const Row& row : matrix.differing) {
        if (differs_only_in_support(row)) {
            continue;
        }
        Text cell;
        for (const Showing& showing : showings_of(row)) {
            Text text = text_of(showing, titles, 1);
            text.spans.front().is_below = !cell.spans.empty();
            cell = std::move(cell) + text;
        }
        table.rows.push_back({code(row.claim->id), cell});
    }
    return section(
        "", "Differences between setups",
        {line(fmt::format("{} These are the {} that differ in more than where they are supported.",
                          matrix_headline(matrix), table.rows.size())),
         first_rows_of(table, most)});
}

/// Faults are given in full, and the other kinds in a sentence each.
Blocks refutation_sections(const Report& report, std::size_t most)
{
    Table unexpected{{"Claim", "Result"}};
    for (const Result& result : report.results) {
        if (!result.expected) {
            unexpected.rows.push_back(
                {code(result.claim.id), strong(label(result)) + " " + result.outcome.reason});
        }
    }
    Blocks blocks{section("", fmt::format("Unexpected ({})", unexpected.rows.size()),
                          {first_rows_of(unexpected, most)})};
    const std::vector<Cause> all = causes_of(report);
    for (const std::span<const Cause> causes : split_by_kind(all)) {
        const bool are_faults = causes.front().kind == ErratumKind::fault;
        Table table{{"Claim", "What is true instead"}};
        for (const Cause& cause : causes) {
            const Result& result = *cause.results.front();
            const std::size_t others = cause.results.size() - 1;
            table.rows.push_back(
                {code(result.claim.id) + (others > 0 ? fmt::format(" and {} more", others) : ""),
                 are_faults ? result.correction : first_sentence_of(result.correction)});
        }
        const Block rows = first_rows_of(table, most);
        blocks.push_back(
            section("", fmt::format("{} ({})", heading_for(causes.front().kind), causes.size()),
                    {are_faults ? rows : fold("Each cause", {rows})}));
    }
    return blocks;
}

/// With at most so many rows in each list.
std::string readme_of(const Matrix& matrix, std::span<const Proof> proofs, std::size_t most)
{
    const Report& shown = reference_among(matrix.reports, proofs);
    Document page{.title = "CUDA on " + shown.environment.architecture,
                  .blocks = {runs_table(matrix)}};
    if (!shown.is_baseline) {
        page.answer = answer_of(shown);
        page.answer.headline = title_of(shown.environment) + ". " + page.answer.headline;
        std::ranges::move(refutation_sections(shown, most), std::back_inserter(page.blocks));
    }
    if (matrix.reports.size() > 1) {
        page.blocks.push_back(differences_section(matrix, most));
    }
    if (!shown.is_baseline) {
        page.blocks.push_back(areas_section(shown));
        if (const Proof* proof = proof_for(shown.environment, proofs)) {
            page.blocks.push_back(proof_summary(*proof));
        }
    }
    return "<!-- Written by `cuconform report`. Do not edit. -->\n" + to_markdown(page);
}

} // namespace

std::string architecture_page(const Matrix& matrix, std::span<const Proof> proofs)
{
    constexpr std::size_t most_bytes = 60'000;
    for (std::size_t rows = 250;; rows = rows * 9 / 10) {
        if (std::string page = readme_of(matrix, proofs, rows);
            page.size() < most_bytes || rows == 0) {
            return page;
        }
    }
}

} // namespace cuconform::report
