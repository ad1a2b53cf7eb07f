#pragma once

#include <set>
#include <string>
#include <vector>

// A rough reading of C++ that is laid out as clang-format does it.
namespace cuconform::source {

using Names = std::set<std::string>;

std::vector<std::string> lines_of(const std::string& text);

/// Every identifier outside comments and strings.
Names names_used_in(const std::string& text);

/// What the unindented lines declare.
Names names_defined_in(const std::string& text);

bool overlap(const Names& some, const Names& others);

} // namespace cuconform::source
