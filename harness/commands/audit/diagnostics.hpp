#pragma once

#include "commands/audit/sources.hpp"

namespace cuconform::audit {

struct Diagnostic {
    std::optional<Place> place{};
    std::string message{};
    Strings quoted{};    ///< the identifiers that it puts in quotes, without their namespaces
    bool is_of_linker{}; ///< `quoted` then has what is undefined
};

/// The errors of nvcc's front end, the host compiler, ptxas and the linker. Never empty.
std::vector<Diagnostic> errors_in(const std::string& log, const Sources& sources);

} // namespace cuconform::audit
