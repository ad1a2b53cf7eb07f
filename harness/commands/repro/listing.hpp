#pragma once

#include "commands/repro/selection.hpp"

namespace cuconform::repro {

/// What is kept of these files, as C++. The names in `explained` keep their comments.
std::string listing_of(const Selection& selection, const std::vector<std::string>& files,
                       const source::Names& explained = {});

} // namespace cuconform::repro
