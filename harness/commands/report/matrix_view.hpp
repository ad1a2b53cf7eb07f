#pragma once

#include "commands/report/site.hpp"

namespace cuconform::report {

/// Claims against setups, differences first.
std::string matrix_page(const Site& site);

/// "164 of 1464 claims differ between 8 setups."
std::string matrix_headline(const Matrix& matrix);

/// A title for each run, with only what sets it apart from the others.
std::vector<std::string> column_titles(const Matrix& matrix);

/// "toolkit 12.4, 12.6: refuted (x: 1; and 2 more)"
view::Text text_of(const Showing& showing, const std::vector<std::string>& titles,
                   std::size_t most_values);

/// A line for each thing that the row's setups gave.
view::Block showings_block(const Row& row, const std::vector<std::string>& titles);

/// Its links suit a page at the top of a site, and Markdown in an architecture's folder.
view::Block runs_table(const Matrix& matrix);

} // namespace cuconform::report
