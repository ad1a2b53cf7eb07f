#pragma once

#include "model/report.hpp"

#include <filesystem>
#include <stdexcept>

namespace cuconform::audit {

/// Something that the audit needs is not on this machine.
class UnusableTool : public std::runtime_error {
public:
    UnusableTool(const std::string& cause, const char* fix) : std::runtime_error{cause}, fix_{fix}
    {
    }

    [[nodiscard]] model::Problem problem() const { return {.cause = what(), .fix = fix_}; }

private:
    const char* fix_;
};

struct Toolkit {
    std::filesystem::path nvcc{}; ///< the real one, not a wrapper
    std::string version{};
    std::vector<std::string> architectures{};
    std::filesystem::path host_compiler{};
    std::string host_version{};
    std::filesystem::path sanitizer{}; ///< empty if it is not installed

    /// The installations that these programs belong to.
    std::vector<std::filesystem::path> prefixes{};

    /// Changes when a compiler does, or a library comes or goes.
    std::string identity{};
};

/// `nvcc` and `version` may each be empty. Throws InputError if what they name is not there, and
/// UnusableTool if there is no toolkit at all.
Toolkit find_toolkit(const std::string& nvcc, const std::string& version);

/// Where PATH has the program; else empty.
std::filesystem::path on_path(const std::string& program);

} // namespace cuconform::audit
