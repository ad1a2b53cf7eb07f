#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cuconform {

using Strings = std::vector<std::string>;

/// A command line, or a part of one, as a program receives it.
using Argv = Strings;

/// Without white space at either end, no-break and ideographic spaces included.
std::string_view trimmed(std::string_view text);

std::string lowered(std::string_view text);

/// An empty text has no parts, and a separator at the end starts none.
std::vector<std::string_view> split(std::string_view text, char separator);

/// Parts at white space, except inside quotes. Nothing else has a meaning, as it would to a shell.
std::vector<std::string> words_of(std::string_view text);

bool contains(std::string_view text, std::string_view part);

/// Whether `word` is in `list`, whose words have one space between them.
bool is_one_of(std::string_view word, std::string_view list);

/// The start of a line, short enough for a regular expression to be quick on it.
std::string head_of(std::string_view line);

/// The number that the text is, or -1.
int number_in(std::string_view text);

} // namespace cuconform
