#pragma once

#include "model/claim.hpp"

namespace cuconform::run {

/// What is wrong with the claims' metadata, one "file:line: id: mistake" each.
std::vector<std::string> lint(const std::vector<model::Claim>& claims);

} // namespace cuconform::run
