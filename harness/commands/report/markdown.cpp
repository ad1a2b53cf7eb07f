#include "commands/report/markdown.hpp"

#include "base/view/markdown_text.hpp"
#include "commands/report/cause_words.hpp"
#include "commands/report/matrix_words.hpp"
#include "commands/report/proof_text.hpp"
#include "commands/report/words.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

namespace cuconform::report {
namespace {

using namespace model;

template <class Describe>
std::string claim_table(std::string_view title, const std::string& last_column,
                        const std::vector<const Result*>& results, Describe describe)
{
    if (results.empty()) {
        return "";
    }
    std::string page = fmt::format("## {} ({})\n\n{}", title, results.size(),
                                   md::table_head({"Claim", last_column}));
    for (const Result* result : results) {
        page +=
            md::table_row({md::code(result->claim.id) + "<br>" + md::text(result->claim.statement),
                           describe(*result)});
    }
    return page + '\n';
}

std::string verdict_and_reason(const Result& result)
{
    const std::string& reason = result.outcome.reason;
    return fmt::format("**{}**{}", label(result), reason.empty() ? "" : ": " + md::text(reason));
}

std::string correction_and_reason(const Result& result)
{
    return fmt::format(
        "{}<br>*{}*",
        md::text(result.erratum == ErratumStatus::matches ? result.correction : standing(result)),
        md::text(result.outcome.reason));
}

std::string cause_table(const CauseGroup& group)
{
    std::string page = fmt::format("## {} ({})\n\n{}", group.title, group.causes.size(),
                                   md::table_head({"Claim", "What is true instead"}));
    for (const Cause& cause : group.causes) {
        const Result& result = *cause.results.front();
        const std::string others = others_with(cause);
        page +=
            md::table_row({md::code(result.claim.id) + "<br>" + md::text(result.claim.statement) +
                               (others.empty() ? "" : "<br>" + md::text(others)),
                           correction_and_reason(result)});
    }
    return page + '\n';
}

std::string score_table(const Report& report)
{
    std::string page =
        "## Score by source\n\n" + md::table_head({"Source", "Claims", "Hold", "Refuted", "Other"});
    for (const auto& [title, url, tally] : scores_of(report)) {
        page += md::table_row({md::text(title), std::to_string(tally.total()),
                               std::to_string(tally.of(Verdict::holds)),
                               std::to_string(tally.of(Verdict::refuted)),
                               std::to_string(tally.total() - tally.decided())});
    }
    return page + '\n';
}

std::string appendix(const Report& report)
{
    std::string claims = md::table_head({"Claim", "Verdict", "Statement"});
    std::string measurements;
    for (const Result& result : report.results) {
        const std::string id = md::code(result.claim.id);
        claims += md::table_row({id, label(result), md::text(result.claim.statement)});
        for (const Measurement& measurement : result.outcome.measurements) {
            measurements +=
                md::table_row({id, md::text(measurement.name), md::text(to_string(measurement))});
        }
    }
    std::string facts = md::table_head({"Fact", "Value"});
    facts += md::table_row({"Started", md::text(report.started)});
    for (const Fact& fact : facts_of(report.environment)) {
        facts += md::table_row({fact.name, md::text(fact.value)});
    }
    return "## In full\n\n" + md::folded("Every claim", claims) +
           (measurements.empty()
                ? ""
                : md::folded("Measurements",
                             md::table_head({"Claim", "Quantity", "Median (99% interval)"}) +
                                 measurements)) +
           md::folded("Environment", facts);
}

std::string body(const Report& report, const Proof* proof)
{
    std::string page = fmt::format("**{}** {}, in {}.\n\n", headline(report),
                                   counts(Tally{report.results}), format_seconds(report.seconds));
    for (const std::string& note : notes_on(report)) {
        page += fmt::format("> {}\n\n", md::text(note));
    }
    std::string known;
    for (const CauseGroup& group : cause_groups_of(report)) {
        known += cause_table(group);
    }
    return page +
           claim_table("Unexpected", "Result", results_where(report, is_unexpected),
                       verdict_and_reason) +
           claim_table("Waived", "Result", results_where(report, is_waived),
                       [](const Result& result) {
                           return verdict_and_reason(result) + "<br>" + md::text(standing(result));
                       }) +
           known +
           claim_table("Measured otherwise here", "Result",
                       results_where(report, is_other_refutation), correction_and_reason) +
           score_table(report) +
           claim_table("Holds despite its erratum", "Erratum",
                       results_where(report, holds_despite_erratum),
                       [](const Result& result) { return md::text(result.correction); }) +
           claim_table("Undecided", "Why", results_where(report, is_undecided),
                       verdict_and_reason) +
           (proof != nullptr ? proof_markdown(*proof) : "") + appendix(report);
}

std::string differences(const Matrix& matrix)
{
    std::string page = fmt::format("## Differences between setups\n\n{}\n\n", headline(matrix));
    if (matrix.differing.empty()) {
        return page;
    }
    std::vector<std::string> titles{"Claim"};
    std::ranges::transform(column_titles(matrix), std::back_inserter(titles), md::text);
    page += md::table_head(titles);
    for (const Row& row : matrix.differing) {
        std::vector<std::string> cells{md::code(row.claim->id)};
        for (const Cell& cell : row.cells) {
            cells.push_back(fmt::format("**{}**", label(cell)));
            for (const std::string& value : cell.values) {
                cells.back() += "<br>" + md::text(value);
            }
        }
        page += md::table_row(cells);
    }
    return page + '\n';
}

} // namespace

std::string markdown(const Report& report, const Proof* proof)
{
    return fmt::format("# {}\n\n{}", md::text(title_of(report.environment)), body(report, proof));
}

std::string architecture_page(const Matrix& matrix, std::span<const Proof> proofs)
{
    const std::span<const Report> reports = matrix.reports;
    std::string page = fmt::format(
        "<!-- Written by `cuconform report`. Do not edit. -->\n# CUDA on {}\n\n{}",
        md::text(reports.front().environment.architecture), md::table_head({"Run", "Result"}));
    for (const Report& report : reports) {
        const std::string setup = std::filesystem::path{folder_of(report)}.filename();
        page +=
            md::table_row({fmt::format("[{}]({}/{})", md::text(title_of(report.environment)), setup,
                                       report.is_baseline ? "baseline.json" : "report.json"),
                           fmt::format("{} {}.", headline(report), counts(Tally{report.results}))});
    }
    const Report& shown = *std::ranges::max_element(reports, {}, [&](const Report& report) {
        return std::tuple{!report.is_baseline, proof_for(report.environment, proofs) != nullptr,
                          report.results.size(),
                          report.environment.toolkit == report.environment.driver_cuda};
    });
    return fmt::format("{}\n{}{}", page, reports.size() > 1 ? differences(matrix) : "",
                       shown.is_baseline ? ""
                                         : markdown(shown, proof_for(shown.environment, proofs)));
}

} // namespace cuconform::report
