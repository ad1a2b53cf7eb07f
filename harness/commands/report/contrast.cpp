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
            if (seen[name].size() > 1 &&
                !(name == default_variant && value == label(*cell.result))) {
                cell.values.push_back(name == default_variant ? value
                                                              : fmt::format("{}: {}", name, value));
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

} // namespace cuconform::report
