#include "commands/report/matrix_page.hpp"

#include "base/view/html_page.hpp"
#include "commands/report/matrix_words.hpp"
#include "commands/report/words.hpp"

#include <fmt/format.h>

namespace cuconform::report {
namespace {

using namespace model;

std::string page_of(const Report& report)
{
    return folder_of(report) + (report.is_baseline ? "/baseline.json" : "/report.html");
}

void add_rows(const Element& main, std::string_view id, std::string_view title,
              const std::vector<Row>& rows, const Matrix& matrix)
{
    if (rows.empty()) {
        return;
    }
    std::vector<std::string> titles = column_titles(matrix);
    titles.insert(titles.begin(), "Claim");
    const Element section = add_section(main, id, fmt::format("{} ({})", title, rows.size()));
    const Element body = add_table(section.add("div.matrix"), titles);
    for (const Row& row : rows) {
        const Element line = body.add("tr").set("id", row.claim->id);
        const Element name = line.add("th").set("scope", "row");
        name.add("code", row.claim->id);
        name.add("p", row.claim->statement);
        for (std::size_t column = 0; column < row.cells.size(); ++column) {
            const Cell& cell = row.cells[column];
            const Element box = line.add("td");
            const std::string link = page_of(matrix.reports[column]) + "#" + row.claim->id;
            add_badge(cell.result != nullptr && !matrix.reports[column].is_baseline
                          ? box.add("a").set("href", link)
                          : box,
                      label(cell));
            if (cell.result != nullptr && !cell.result->expected) {
                box.add("p.finding", "unexpected");
            }
            for (const std::string& value : cell.values) {
                box.add("p", value);
            }
        }
    }
}

void add_runs(const Element& main, const Matrix& matrix)
{
    const Element body = add_table(add_section(main, "runs", "Runs"), {"Setup", "Result"});
    for (const Report& report : matrix.reports) {
        const Element row = body.add("tr");
        row.add("td").add("a", title_of(report.environment)).set("href", page_of(report));
        row.add("td", fmt::format("{} {}.", headline(report), counts(Tally{report.results})));
    }
}

} // namespace

std::string matrix_page(const Matrix& matrix)
{
    Page page{"Claims against setups"};
    const Element main = page.main();
    main.add(matrix.differing.empty() ? "div.answer.clean" : "div.answer.notable")
        .add("p.headline", headline(matrix));
    const Element contents = main.add("nav").set("aria-label", "Sections");
    add_rows(main, "different", "Different", matrix.differing, matrix);
    add_runs(main, matrix);
    add_rows(main, "alike", "Alike", matrix.alike, matrix);
    page.list_sections_in(contents);
    return page.finish();
}

} // namespace cuconform::report
