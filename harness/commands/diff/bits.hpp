#pragma once

#include "commands/diff/comparison.hpp"

// Math functions whose results changed, though perhaps within their bounds.
namespace cuconform::diff {

/// The function and where it changed, then each side's digest and errors. Nothing if the bits are
/// the same, or the inputs were not.
std::optional<Difference> changed_bits(const model::Outcome& before, const model::Outcome& after);

/// The function that such a difference is of.
std::string function_of(const Difference& changed);

} // namespace cuconform::diff
