#pragma once

#include "base/text/strings.hpp"

#include <optional>
#include <string>
#include <vector>

// What a page's shell commands mean. None of them is ever run.
namespace cuconform::audit::page {

/// How a command starts the page's program.
struct Invocation {
    std::optional<Argv> arguments{}; ///< unset where the command does not tell
    std::optional<std::string> input{};
    std::string input_file{};
    bool is_exact = true; ///< false if the command does more, as a filter or a script does
};

/// Nothing unless the command starts a program of the reader's own, like `echo 4 | ./add 100`.
/// Under a profiler or a debugger it is that tool which prints.
std::optional<Invocation> invocation_of(const Argv& command);

bool is_nvcc(const Argv& command);

/// Whether the command only prepares a program, as a compiler or `cd` does.
bool is_preparation(const Argv& command);

} // namespace cuconform::audit::page
