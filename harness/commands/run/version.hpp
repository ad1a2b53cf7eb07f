#pragma once

#include <string_view>

// Defined by the build: see cmake/WriteVersion.cmake.
namespace cuconform::run {

std::string_view version();

/// Ends in "-dirty" if the sources differed from it. "unknown" outside a git checkout.
std::string_view commit();

} // namespace cuconform::run
