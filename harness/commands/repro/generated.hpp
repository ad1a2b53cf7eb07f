#pragma once

#include "commands/repro/selection.hpp"

// The parts of the kit that the build writes from the toolkit's headers.
namespace cuconform::repro {

/// Lines of one macro, which cannot be cut as declarations are.
inline constexpr const char* bindings_file = "kit/driver_bindings.cpp";

/// The lines of that file which define the driver functions among the words.
std::string driver_bindings_for(const source::Names& words, const std::string& all_bindings);

/// Keeps the names of each CUDA enum that the code mentions, also in a string, or that a function
/// of the kit returns. A value of any other is printed as its number.
void keep_enum_names(Selection& selection, const std::string& code);

} // namespace cuconform::repro
