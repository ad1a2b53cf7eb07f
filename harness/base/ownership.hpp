#pragma once

#include <string_view>

namespace cuconform {

/// Which of cuconform's outputs the text is, such as "a page"; empty if it is none of them.
std::string_view kind_of_output(std::string_view text);

} // namespace cuconform
