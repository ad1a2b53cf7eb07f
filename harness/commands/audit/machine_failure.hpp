#pragma once

#include "commands/audit/limits.hpp"

#include <stdexcept>

// Tells the machine's failures from the page's.
namespace cuconform::audit {

/// This machine kept one program from being checked. That says nothing of the page, so it is no
/// finding, no promised failure, and never cached.
class MachineFailure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// What shows that a failed build is the machine's doing; else empty.
std::string machine_cause_of_build(const LimitedRun& build);

/// The same of a program's run.
std::string machine_cause_of_run(const LimitedRun& run);

} // namespace cuconform::audit
