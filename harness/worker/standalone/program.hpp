#pragma once

#include "kit/setting.hpp"

#include <map>
#include <span>
#include <string>

namespace cuconform::standalone {

/// A claim as a program of its own.
struct Program {
    const char* id{};
    void (*experiment)(){};
    kit::Setting setting{};
    bool needs_gpu{};
    bool opens_context{};
    std::map<std::string, std::string> variables{};
    int (*child_main)(std::span<const std::string> words){}; ///< if it starts itself as a child
};

/// Prints expected against seen. Returns 0 if the claim holds, 1 if it is refuted, and else 3.
int run(const Program& program, int count, char** arguments);

} // namespace cuconform::standalone
