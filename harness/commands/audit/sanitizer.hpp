#pragma once

#include "commands/audit/audit.hpp"

namespace cuconform::audit {

/// One thing that compute-sanitizer reports.
struct SanitizerError {
    FindingKind kind{};
    std::string message{};
    std::string text{};                   ///< all that it said, which may name a listing's line
    std::vector<std::string> addresses{}; ///< the program's frames, the innermost first
};

struct SanitizerLog {
    std::vector<SanitizerError> errors{};
    std::string failure{}; ///< why it did not follow the program to its end; else empty
};

/// `tool` is "memcheck", "racecheck" or "initcheck".
std::vector<std::string> sanitizer_flags(const std::string& tool);

SanitizerLog read_sanitizer(const std::string& printed);

} // namespace cuconform::audit
