#include "judge/matrix.hpp"

#include "judge/changes.hpp"

#include <algorithm>

namespace cuconform::judge {
namespace {

using namespace model;

bool was_run(const Cell& cell)
{
    return cell.result != nullptr && cell.result->outcome.verdict != Verdict::not_run;
}

/// Adds to `cell` what it has where `other` has something else. Returns whether they differ.
bool contrast(Cell& cell, const Cell& other)
{
    bool differs = label(*cell.result) != label(*other.result);
    for (const Change& change : changes_between(*other.result, *cell.result, {})) {
        if (change.kind == ChangeKind::timing) {
            continue;
        }
        for (const Difference& detail : change.details) {
            if (detail.before == detail.after) {
                continue;
            }
            differs = true;
            const bool is_named = detail.name != default_variant;
            const std::string value = (is_named ? detail.name + ": " : "") + detail.after;
            if (detail.name != "verdict" && std::ranges::count(cell.values, value) == 0) {
                cell.values.push_back(value);
            }
        }
    }
    return differs;
}

bool fill_in_differences(Row& row)
{
    bool differs = false;
    for (Cell& cell : row.cells) {
        for (const Cell& other : row.cells) {
            if (&cell != &other && was_run(cell) && was_run(other) && contrast(cell, other)) {
                differs = true;
            }
        }
    }
    return differs;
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

} // namespace cuconform::judge
