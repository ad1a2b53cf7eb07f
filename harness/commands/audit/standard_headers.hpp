#pragma once

#include <string_view>

namespace cuconform::audit {

/// The header of C, C++ or the CUDA toolkit that declares a common name; else empty.
std::string_view standard_header_of(std::string_view name);

} // namespace cuconform::audit
