#pragma once

#include <sstream>
#include <string>
#include <vector>

namespace cuconform::os {

/// Without their newlines. The last line needs none.
inline std::vector<std::string> lines_of(const std::string& text)
{
    std::vector<std::string> lines;
    std::istringstream stream{text};
    for (std::string line; std::getline(stream, line);) {
        lines.push_back(line);
    }
    return lines;
}

} // namespace cuconform::os
