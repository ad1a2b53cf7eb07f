#pragma once

#include "model/environment.hpp"

#include <compare>

namespace cuconform::model {

/// Compares dotted numbers as far as `bound` goes, so that 580.95.05 equals 580. Unordered if
/// either is no such number.
std::partial_ordering compare_versions(std::string_view version, std::string_view bound);

/// Why the first condition that fails does so; nothing if all are met. An unknown fact meets none.
std::optional<std::string> first_unmet(const std::vector<model::Condition>& conditions,
                                       const model::Environment& environment);

} // namespace cuconform::model
