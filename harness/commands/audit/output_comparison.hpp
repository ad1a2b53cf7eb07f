#pragma once

#include "commands/audit/page/block.hpp"

#include <optional>

namespace cuconform::audit {

struct OutputDifference {
    int line{};
    std::string message{};
};

/// The lines of a GPU's threads come in no fixed order.
enum class LineOrder : std::uint8_t { fixed, any };

/// The first place at which the page and the program disagree, white space, addresses and timings
/// aside. `...` in the page stands for any text, and alone on a line for any lines.
std::optional<OutputDifference> compare_output(const std::vector<page::Line>& shown,
                                               const std::string& printed, LineOrder order);

/// Whether half of the page's lines are printed, but for their numbers.
bool resembles(const std::vector<page::Line>& shown, const std::string& printed);

} // namespace cuconform::audit
