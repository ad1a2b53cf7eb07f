#pragma once

#include "commands/audit/compiler.hpp"

#include <span>

namespace cuconform::audit {

/// Runs a program that has built, alone and then under compute-sanitizer, and again for each output
/// that another command gives. Fills in its record and those of its outputs, among `records`, which
/// are the page's. Threads take turns, so that each program has the GPU to itself. Throws
/// MachineFailure.
void run_program(const BuildTools& tools, const page::Page& page, const page::Program& program,
                 const BuildPlan& plan, const Limits& limits, std::span<Listing> records);

} // namespace cuconform::audit
