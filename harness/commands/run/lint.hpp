#pragma once

#include "model/claim.hpp"

namespace cuconform::judge {

/// What is wrong with the claims' metadata, one "file:line: id: fault" each.
std::vector<std::string> lint(const std::vector<model::Claim>& claims);

} // namespace cuconform::judge
