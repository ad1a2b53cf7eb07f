#pragma once

#include <optional>
#include <string>

namespace cuconform::prove {

/// Why a plain `prove` on one GPU is not expected to prove the function, if it is not.
std::optional<std::string> exemption_of(const std::string& function);

} // namespace cuconform::prove
