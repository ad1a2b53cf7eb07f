#pragma once

#include <string>
#include <string_view>
#include <vector>

// The pieces of a Markdown page. Each takes plain text and keeps it text.
namespace cuconform::md {

std::string text(std::string_view plain);
std::string code(std::string_view plain);
std::string block(std::string_view lines);

/// Cells are Markdown already.
std::string table_row(const std::vector<std::string>& cells);
std::string table_head(const std::vector<std::string>& titles);

/// A part that opens on a click. The title is our own, and the content is Markdown already.
std::string folded(std::string_view title, const std::string& content);

} // namespace cuconform::md
