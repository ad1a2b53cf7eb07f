#include "commands/report/matrix_words.hpp"

#include "model/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

namespace cuconform::report {

using namespace model;

std::string headline(const Matrix& matrix)
{
    const std::size_t differing = matrix.differing.size();
    return fmt::format("{} of {} {} between {} setups.", differing,
                       count_of(differing + matrix.alike.size(), "claim"),
                       differing == 1 ? "differs" : "differ", matrix.reports.size());
}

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

std::string label(const Cell& cell)
{
    return cell.result != nullptr ? label(*cell.result) : "absent";
}

} // namespace cuconform::report
