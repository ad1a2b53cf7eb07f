#include "commands/report/matrix_view.hpp"

#include "commands/report/common_view.hpp"
#include "commands/report/proof_view.hpp"
#include "commands/report/sentences.hpp"
#include "commands/report/view.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace cuconform::report {
namespace {

using namespace model;
using namespace view;

std::string matrix_headline(const Matrix& matrix)
{
    const std::size_t differing = matrix.differing.size();
    return fmt::format("{} of {} {} between {} setups.", differing,
                       count_of(differing + matrix.alike.size(), "claim"),
                       differing == 1 ? "differs" : "differ", matrix.reports.size());
}

/// A title for each run, with only what sets it apart from the others.
std::vector<std::string> column_titles(const Matrix& matrix)
{
    std::vector<std::string> titles(matrix.reports.size());
    const auto append = [&](std::string_view prefix, std::string Environment::* field) {
        const auto is_as_first = [&](const Report& report) {
            return report.environment.*field == matrix.reports.front().environment.*field;
        };
        for (std::size_t column = 0;
             column < titles.size() && !std::ranges::all_of(matrix.reports, is_as_first);
             ++column) {
            titles[column] += fmt::format("{}{}{}", titles[column].empty() ? "" : ", ", prefix,
                                          matrix.reports[column].environment.*field);
        }
    };
    append("", &Environment::gpu);
    append("driver ", &Environment::driver);
    append("toolkit ", &Environment::toolkit);
    if (std::set(titles.begin(), titles.end()).size() < titles.size()) {
        append("", &Environment::gpu_uuid);
    }
    return titles;
}

Text matrix_cell(const Cell& cell, const Report& report)
{
    if (cell.result == nullptr) {
        return badge("absent");
    }
    Text text =
        linked(report.is_baseline ? ""
                                  : folder_of(report) + "/report.html#" + cell.result->claim.id,
               badge(label(*cell.result))) +
        below(toned(Tone::bad, cell.result->expected ? "" : "unexpected"));
    for (const std::string& value : cell.values) {
        text = std::move(text) + below(value);
    }
    return text;
}

Block matrix_table(const std::vector<Row>& rows, const Matrix& matrix)
{
    Table table{column_titles(matrix)};
    table.titles.insert(table.titles.begin(), "Claim");
    for (const Row& row : rows) {
        table.anchors.push_back(row.claim->id);
        table.rows.push_back(
            {code(row.claim->id) + only(Reach::html, below(row.claim->statement))});
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            table.rows.back().push_back(matrix_cell(row.cells[column], matrix.reports[column]));
        }
    }
    return box("matrix", {{table}});
}

bool differs_only_in_support(const Row& row)
{
    std::set<std::pair<std::string, std::vector<std::string>>> answers;
    for (const Cell& cell : row.cells) {
        if (cell.result == nullptr || cell.result->outcome.verdict != Verdict::unsupported) {
            answers.emplace(cell.result == nullptr ? "" : label(*cell.result), cell.values);
        }
    }
    return answers.size() < 2;
}

/// The README lies one folder deeper than the HTML page, and links to the stored runs.
Block runs_table(const Matrix& matrix)
{
    Table table{{"Run", "Result"}};
    for (const Report& report : matrix.reports) {
        const std::filesystem::path folder = folder_of(report);
        const std::string title = title_of(report.environment);
        table.rows.push_back(
            {only(Reach::html,
                  linked(folder / (report.is_baseline ? "baseline.json" : "report.html"), title)) +
                 only(Reach::markdown,
                      linked(folder.filename() /
                                 (report.is_baseline ? "baseline.json" : "report.json"),
                             title)),
             fmt::format("{} {}.", headline(report), counts(Tally{report.results}))});
    }
    return {table};
}

} // namespace

std::string matrix_page(const Matrix& matrix)
{
    return to_html(
        {"Claims against setups",
         {matrix_headline(matrix), matrix.differing.empty() ? Tone::good : Tone::notable},
         {legend(),
          section("different", fmt::format("Different ({})", matrix.differing.size()),
                  {matrix_table(matrix.differing, matrix)}),
          section("runs", "Runs", {runs_table(matrix)}),
          section("alike", fmt::format("Alike ({})", matrix.alike.size()),
                  {matrix_table(matrix.alike, matrix)})}});
}

std::string architecture_page(const Matrix& matrix, std::span<const Proof> proofs)
{
    const std::span<const Report> reports = matrix.reports;
    Document overview{.title = "CUDA on " + reports.front().environment.architecture,
                      .blocks = {runs_table(matrix)}};
    if (reports.size() > 1) {
        std::vector<Row> rows = matrix.differing;
        std::erase_if(rows, differs_only_in_support);
        overview.blocks.push_back(
            section("", "Differences between setups",
                    {line(fmt::format(
                         "{} These are the {} that differ in more than where they are supported.",
                         matrix_headline(matrix), rows.size())),
                     matrix_table(rows, matrix)}));
    }
    const Report& shown = *std::ranges::max_element(reports, {}, [&](const Report& report) {
        return std::tuple{!report.is_baseline, proof_for(report.environment, proofs) != nullptr,
                          report.results.size(),
                          report.environment.toolkit == report.environment.driver_cuda};
    });
    std::string page =
        "<!-- Written by `cuconform report`. Do not edit. -->\n" + to_markdown(overview);
    if (!shown.is_baseline) {
        Document findings = findings_of(shown);
        if (const Proof* proof = proof_for(shown.environment, proofs)) {
            findings.blocks.push_back(proof_summary(*proof));
        }
        page += to_markdown(findings);
    }
    return page;
}

} // namespace cuconform::report
