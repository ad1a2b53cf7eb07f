#include "commands/report/matrix_view.hpp"

#include "base/view/html.hpp"
#include "base/view/lists.hpp"
#include "commands/report/common_view.hpp"
#include "commands/report/contrast.hpp"
#include "commands/report/sentences.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace cuconform::report {
namespace {

using namespace model;
using namespace view;
using Rows = std::vector<const Row*>;

/// "toolkit 12.4, 12.6; driver 595.45.04, toolkit 13.0"
std::string setups_of(const Showing& showing, const std::vector<std::string>& titles)
{
    constexpr std::string_view toolkit = "toolkit ";
    std::string text;
    bool follows_toolkit = false;
    for (const std::size_t column : showing.columns) {
        const std::string& title = titles[column];
        const bool is_toolkit = title.starts_with(toolkit);
        if (is_toolkit && follows_toolkit) {
            text += ", " + title.substr(toolkit.size());
        } else {
            text += (text.empty() ? "" : "; ") + title;
        }
        follows_toolkit = is_toolkit;
    }
    return text;
}

Facets facets_of_row(const Row& row)
{
    return {{"area", areas_of(*row.claim)}};
}

void add_row(const Element& body, const Row& row, const std::vector<std::string>& titles,
             const Links& links)
{
    const std::string& id = row.claim->id;
    const Element line = body.add("tr.entry").set("id", id);
    set_facets(line, facets_of_row(row));
    add_text(line.add("th.subject").set("scope", "row"),
             linked(links.to_evidence(id), code(id)) + " " + row.claim->statement);
    const std::vector<Showing> showings = showings_of(row);
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
        const Result* const result = row.cells[column].result;
        const Report& report = links.matrix().reports[column];
        const bool is_odd = departs_from_most(showings, column);
        const Element cell = line.add(is_odd ? "td.odd" : "td");
        cell.set("title", titles[column] + (is_odd ? ": unlike most" : ""));
        if (result == nullptr) {
            add_badge(cell, "absent");
            continue;
        }
        add_text(cell, linked(report.is_baseline ? "" : page_of(report) + "#" + id,
                              badge(label(*result))) +
                           below(toned(Tone::bad, result->expected ? "" : "unexpected")));
    }
    const Element answers = line.add("td.answers");
    if (std::ranges::any_of(showings, [](const Showing& each) { return !each.values.empty(); })) {
        add_blocks(answers, {showings_block(row, titles)});
    }
}

Block matrix_table(const Rows& rows, const Links& links)
{
    if (rows.empty()) {
        return {};
    }
    return drawing([rows, links](const Element& parent) {
        const std::vector<std::string> titles = column_titles(links.matrix());
        const Element table =
            parent.add("table.matrix").set("style", fmt::format("--setups: {}", titles.size()));
        const Element head = table.add("thead").add("tr");
        head.add("th.subject", "Claim").set("scope", "col");
        for (const std::string& title : titles) {
            head.add("th", title).set("scope", "col");
        }
        head.add("th.answers", "Values").set("scope", "col");
        const Element body = table.add("tbody");
        for (const Row* row : rows) {
            add_row(body, *row, titles, links);
        }
    });
}

/// One line each, since every setup that ran them says the same.
Block alike_list(const Links& links)
{
    if (links.matrix().alike.empty()) {
        return {};
    }
    return drawing([links](const Element& parent) {
        List list{parent};
        for (const Row& row : links.matrix().alike) {
            const std::vector<Showing> showings = showings_of(row);
            const std::string& id = row.claim->id;
            const auto answered = std::ranges::find_if(showings, [](const Showing& each) {
                return each.label != "absent" && each.label != name_of(Verdict::not_run);
            });
            list.add_line({id, answered == showings.end() ? "not-run" : answered->label,
                           linked(links.to_evidence(id), code(id)), row.claim->statement,
                           facets_of_row(row)});
        }
    });
}

Block matrix_search(const Matrix& matrix)
{
    std::set<std::string> areas;
    for (const auto* rows : {&matrix.differing, &matrix.alike}) {
        for (const Row& row : *rows) {
            std::ranges::move(areas_of(*row.claim), std::inserter(areas, areas.end()));
        }
    }
    return drawing([areas](const Element& parent) {
        add_search(parent.set("id", "claims"), "Search the claims",
                   {{"area", {areas.begin(), areas.end()}}});
    });
}

} // namespace

std::string matrix_headline(const Matrix& matrix)
{
    const std::size_t differing = matrix.differing.size();
    return fmt::format("{} of {} {} between {} setups.", differing,
                       count_of(differing + matrix.alike.size(), "claim"),
                       differing == 1 ? "differs" : "differ", matrix.reports.size());
}

std::vector<std::string> column_titles(const Matrix& matrix)
{
    const std::span<const Report> reports = matrix.reports;
    std::vector<std::string> titles;
    for (const Report& report : reports) {
        const Environment& setup = report.environment;
        const auto sharing = [&](std::string Environment::* field) {
            return static_cast<std::size_t>(std::ranges::count_if(reports, [&](const Report& each) {
                return each.environment.*field == setup.*field;
            }));
        };
        const bool names_toolkit = sharing(&Environment::toolkit) < reports.size();
        // Beside the toolkit, what most runs share goes without saying.
        const std::size_t usual = names_toolkit ? (reports.size() / 2) + 1 : reports.size();
        std::vector<std::string> parts{
            sharing(&Environment::gpu) < usual ? setup.gpu : "",
            sharing(&Environment::driver) < usual ? "driver " + setup.driver : "",
            names_toolkit ? "toolkit " + setup.toolkit : ""};
        std::erase(parts, "");
        titles.push_back(fmt::format("{}", fmt::join(parts, ", ")));
    }
    if (std::set(titles.begin(), titles.end()).size() < titles.size()) {
        for (std::size_t column = 0; column < titles.size(); ++column) {
            const Report& report = reports[column];
            titles[column] += (titles[column].empty() ? "" : ", ") +
                              (report.is_baseline ? "baseline" : report.environment.gpu_uuid);
        }
    }
    return titles;
}

Text text_of(const Showing& showing, const std::vector<std::string>& titles,
             std::size_t most_values)
{
    const auto shown =
        std::span{showing.values}.first(std::min(showing.values.size(), most_values));
    const std::size_t rest = showing.values.size() - shown.size();
    return toned(Tone::faint, setups_of(showing, titles) + ": ") + strong(showing.label) +
           (shown.empty() ? ""
                          : fmt::format(" ({}{})", fmt::join(shown, "; "),
                                        rest > 0 ? fmt::format("; and {} more", rest) : ""));
}

Block showings_block(const Row& row, const std::vector<std::string>& titles)
{
    constexpr std::size_t most_values = 4;
    Blocks blocks;
    for (const Showing& showing : showings_of(row)) {
        blocks.push_back(line(text_of(showing, titles, most_values)));
        if (showing.values.size() > most_values) {
            blocks.push_back(
                fold(count_of(showing.values.size(), "value"),
                     {{Verbatim{fmt::format("{}", fmt::join(showing.values, "\n"))}}}));
        }
    }
    return box("", std::move(blocks));
}

Block runs_table(const Matrix& matrix)
{
    Table table{{"Run", "Result"}};
    for (const Report& report : matrix.reports) {
        const std::filesystem::path folder = folder_of(report);
        const std::string title = title_of(report.environment);
        table.rows.push_back(
            {only(Reach::html, linked(page_of(report), title)) +
                 only(Reach::markdown,
                      linked(folder.filename() /
                                 (report.is_baseline ? "baseline.json" : "report.json"),
                             title)),
             fmt::format("{} {}.", headline(report), counts(Tally{report.results}))});
    }
    return {table};
}

std::string matrix_page(const Site& site)
{
    const Matrix& matrix = site.matrix;
    const Links links{site, matrix_file};
    Rows different;
    Rows by_support;
    for (const Row& row : matrix.differing) {
        (differs_only_in_support(row) ? by_support : different).push_back(&row);
    }
    const Block claims = box(
        "claims", {matrix_search(matrix),
                   section("different", fmt::format("Different answers ({})", different.size()),
                           {matrix_table(different, links)}),
                   section("support", fmt::format("Supported only in some ({})", by_support.size()),
                           {fold("Each claim", {matrix_table(by_support, links)})}),
                   section("alike", fmt::format("Alike ({})", matrix.alike.size()),
                           {fold("Each claim", {alike_list(links)})})});
    return to_html(
        {"Claims against setups",
         {matrix_headline(matrix),
          matrix.differing.empty() ? Tone::good : Tone::notable,
          {line(matrix.differing.empty() ? "" : "A marked cell is unlike most of its row.")}},
         {legend(), claims, section("runs", "Runs", {runs_table(matrix)})},
         links.menu()});
}

} // namespace cuconform::report
