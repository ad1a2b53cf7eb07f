#pragma once

#include <span>
#include <string_view>

// Where NVIDIA's references describe each name. cmake/ReferenceIndex.cmake writes the definitions,
// from the toolkit's headers.
namespace cuconform::kit::detail {

struct ReferenceEntry {
    std::string_view name{};
    std::string_view address{}; ///< relative to the document's front page
};

/// The edition that describes this toolkit, such as "13.0.0".
std::string_view reference_edition();

/// The names of the runtime and the driver, sorted.
std::span<const ReferenceEntry> reference_index();

/// The math functions, sorted.
std::span<const ReferenceEntry> math_index();

} // namespace cuconform::kit::detail
