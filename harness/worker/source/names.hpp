#pragma once

#include "base/os/lines.hpp"

#include <set>
#include <string>
#include <vector>

// A rough reading of C++ that is laid out as clang-format does it.
namespace cuconform::source {

using Names = std::set<std::string>;

using os::lines_of; // NOLINT(misc-unused-using-decls): for those who include this

/// Every identifier outside comments and strings.
Names names_used_in(const std::string& text);

/// What the unindented lines declare.
Names names_defined_in(const std::string& text);

/// Whether more braces open than close, outside comments and literals.
bool has_open_brace(const std::string& text);

/// The numbers of the lines, from 0, that begin inside a literal such as a raw string.
std::set<std::size_t> rows_within_literals(const std::vector<std::string>& lines);

bool overlap(const Names& some, const Names& others);

} // namespace cuconform::source
