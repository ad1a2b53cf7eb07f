#include "commands/report/contrast.hpp"

#include "model/doubt.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <set>

namespace cuconform::report {
namespace {

using namespace model;

bool was_run(const Cell& cell)
{
    return cell.result != nullptr && cell.result->outcome.verdict != Verdict::not_run;
}

/// What each variant saw and what was observed. A race or a measurement sees no steady value.
std::map<std::string, std::string> values_of(const Result& result)
{
    std::map<std::string, std::string> values = result.outcome.observations;
    for (const Variant& variant : result.outcome.variants) {
        const bool has_value =
            variant.verdict == Verdict::refuted && !has_unsteady_value(result, variant);
        if (result.claim.kind != Kind::measured) {
            values[variant.name] = has_value ? failure_of(variant).value.value_or("")
                                             : std::string{name_of(variant.verdict)};
        }
    }
    return values;
}

/// Gives each cell the values that differ along the row. Returns whether anything does.
bool fill_in_differences(Row& row)
{
    std::set<std::string> labels;
    std::map<std::string, std::set<std::string>> seen;
    for (const Cell& cell : row.cells | std::views::filter(was_run)) {
        labels.insert(label(*cell.result));
        for (const auto& [name, value] : values_of(*cell.result)) {
            seen[name].insert(value);
        }
    }
    bool differs = labels.size() > 1;
    for (Cell& cell : row.cells | std::views::filter(was_run)) {
        for (const auto& [name, value] : values_of(*cell.result)) {
            if (seen[name].size() == 1) {
                continue;
            }
            differs = true;
            if (value != label(*cell.result)) { // which the cell says anyway
                cell.values.push_back(name == default_variant ? value
                                                              : fmt::format("{}: {}", name, value));
            }
        }
    }
    return differs;
}

const Row* find_row(const std::vector<Row>& rows, const std::string& id)
{
    const auto row = std::ranges::lower_bound(
        rows, id, {}, [](const Row& each) -> const std::string& { return each.claim->id; });
    return row != rows.end() && row->claim->id == id ? &*row : nullptr;
}

} // namespace

Matrix matrix_of(std::span<const Report> reports)
{
    std::map<std::string, Row> by_id;
    for (std::size_t column = 0; column < reports.size(); ++column) {
        for (const Result& result : reports[column].results) {
            Row& row = by_id[result.claim.id];
            if (row.claim == nullptr || !reports[column].is_baseline) { // which has no statement
                row.claim = &result.claim;
            }
            row.cells.resize(reports.size());
            row.cells[column].result = &result;
        }
    }
    Matrix matrix{.reports = reports};
    for (auto& [id, row] : by_id) {
        bool differs = fill_in_differences(row);
        for (std::size_t column = 0; column < reports.size(); ++column) {
            differs = differs || (row.cells[column].result == nullptr &&
                                  is_selected(reports[column].options, *row.claim));
        }
        (differs ? matrix.differing : matrix.alike).push_back(std::move(row));
    }
    return matrix;
}

const Row* row_of(const Matrix& matrix, const std::string& id)
{
    const Row* const row = differing_row_of(matrix, id);
    return row != nullptr ? row : find_row(matrix.alike, id);
}

const Row* differing_row_of(const Matrix& matrix, const std::string& id)
{
    return find_row(matrix.differing, id);
}

std::vector<Showing> showings_of(const Row& row)
{
    std::vector<Showing> showings;
    for (std::size_t column = 0; column < row.cells.size(); ++column) {
        const Cell& cell = row.cells[column];
        Showing shown{cell.result == nullptr ? "absent" : label(*cell.result), cell.values};
        const auto same = std::ranges::find_if(showings, [&](const Showing& each) {
            return each.label == shown.label && each.values == shown.values;
        });
        (same == showings.end() ? showings.emplace_back(std::move(shown)) : *same)
            .columns.push_back(column);
    }
    return showings;
}

bool departs_from_most(const std::vector<Showing>& showings, std::size_t column)
{
    const Showing& usual = *std::ranges::max_element(
        showings, {}, [](const Showing& showing) { return showing.columns.size(); });
    return std::ranges::count(usual.columns, column) == 0;
}

bool differs_only_in_support(const Row& row)
{
    return std::ranges::count_if(showings_of(row), [](const Showing& showing) {
               return showing.label != name_of(Verdict::unsupported);
           }) < 2;
}

} // namespace cuconform::report
