#pragma once

#include "kit/compile.hpp"

#include <filesystem>

// The kit's back end. Cases never include this.
namespace cuconform::kit {

struct Snippet {
    std::string source{};
    Flags flags{};
    std::string file_name{};
    std::map<std::string, std::string> others{};
};

struct Compiler {
    std::filesystem::path nvcc{};
    std::filesystem::path host_compiler{}; ///< empty for nvcc's own choice
};

/// 13000 is "13.0"
std::string cuda_version_name(int version);

Compilation run_nvcc(const Compiler& compiler, const Snippet& snippet);

/// Defined by the program that holds the kit, as are both lists of architectures. A worker looks up
/// what its build stored, and a reproducer asks nvcc.
Compilation compilation_of(const Snippet& snippet);

} // namespace cuconform::kit
