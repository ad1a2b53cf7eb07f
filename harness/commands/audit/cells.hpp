#pragma once

#include <memory>
#include <string>
#include <vector>

namespace cuconform::audit {

/// Names a page's lines. A notebook's are numbered through all of its cells, so that each has a
/// number of its own, and its reader counts them within a cell. Cheap to copy.
class Cells {
public:
    Cells() = default; ///< of a page that is no notebook
    explicit Cells(std::vector<int> first_lines);

    [[nodiscard]] const std::vector<int>& first_lines() const { return *first_lines_; }

    /// From 1; 0 outside a notebook.
    [[nodiscard]] int cell_of(int line) const;
    [[nodiscard]] int within_cell(int line) const;

    /// "12" or "cell 4:12", to follow a path.
    [[nodiscard]] std::string place(int line) const;

    /// "line 12" or "line 12 of cell 4", for a sentence.
    [[nodiscard]] std::string words(int line) const;

private:
    std::shared_ptr<const std::vector<int>> first_lines_ = std::make_shared<std::vector<int>>();
};

} // namespace cuconform::audit
