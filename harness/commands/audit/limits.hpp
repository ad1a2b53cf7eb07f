#pragma once

#include "base/os/process.hpp"

namespace cuconform::audit {

struct Limits {
    os::Seconds time{30};
    std::size_t memory_bytes = std::size_t{4} << 30U; ///< resident, of all its processes together
    std::size_t output_bytes = std::size_t{1} << 20U;
    std::size_t processes = 256;
};

struct LimitedRun {
    os::Finished finished{};
    std::string excess{}; ///< why it was stopped, as "ran for more than 30 s"; else empty
};

/// Memory is sampled, since CUDA reserves more address space than any rlimit could allow.
/// Throws run::Interrupted.
LimitedRun run_within(const os::Command& command, const Limits& limits);

} // namespace cuconform::audit
