#pragma once

#include <string>

namespace cuconform::worker {

/// Answers requests until the channel closes. Returns the exit code.
int serve();

/// Runs one claim as a plain test program would, and prints its verdict. Nothing checks what it
/// needs, sets its variables or consults its errata. Returns 0 if it holds, and else 1.
/// Throws for a claim that faults a kernel.
int run_bare(const std::string& id);

} // namespace cuconform::worker
