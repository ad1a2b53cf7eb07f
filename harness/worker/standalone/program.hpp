#pragma once

#include "kit/setting.hpp"

#include <cstdlib> // for the setenv of a reproducer's main
#include <string>
#include <vector>

namespace cuconform::standalone {

/// A claim as a program of its own.
struct Program {
    const char* id{};
    void (*experiment)(){};
    kit::Setting setting{};
    bool needs_gpu{};
    bool opens_context{};
};

/// Whether the arguments allow it and no other process would suffer. If not, it prints why.
bool is_safe_to_fault(const std::vector<std::string>& arguments);

/// Prints expected against seen. Returns 0 if the claim holds, 1 if it is refuted, and else 3.
int run(const Program& program);

} // namespace cuconform::standalone
