#pragma once

#include "commands/audit/compiler.hpp"

namespace cuconform::audit {

/// Each may be empty.
struct Architectures {
    std::string asked{}; ///< by --arch
    std::string of_gpu{};
};

/// Builds the program as written, and then with repairs. Fills in the listing's record, and returns
/// the plan that built. Throws MachineFailure.
std::optional<BuildPlan> build_program(const BuildTools& tools, const page::Page& page,
                                       const page::Program& program,
                                       const Architectures& architectures, Listing& record);

/// The oldest that every supported toolkit builds for, with all that tutorials take for granted.
inline constexpr const char* default_architecture = "sm_75";

} // namespace cuconform::audit
