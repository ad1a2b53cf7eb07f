#pragma once

#include "commands/audit/build_plan.hpp"

// What a program needs from whoever starts it.
namespace cuconform::audit {

/// The row at which main first reads an argument.
std::optional<std::size_t> first_read_of_arguments(const page::Listing& program);

/// Whether main reads its arguments without asking how many there are.
bool needs_arguments(const page::Page& page, const BuildPlan& plan);

/// What the page's reader would give the program, and this run does not; else empty. A failure may
/// then be ours.
std::string missing_input_of(const page::Page& page, const BuildPlan& plan,
                             const page::Invocation& run);

} // namespace cuconform::audit
