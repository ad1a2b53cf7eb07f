#include "commands/run/fitness.hpp"

#include "base/text/strings.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>

namespace cuconform::run {
namespace {

using namespace model;

/// A claim holds up to 1 GiB, and its child processes have contexts of their own.
constexpr std::uint64_t needed_bytes = std::uint64_t{2} << 30U;

constexpr const char* wait_or_move =
    "Wait for the other processes (nvidia-smi lists them), or choose another GPU with --device.";

} // namespace

bool lacks_memory(const Probe& probe)
{
    return probe.failure ? probe.failure->name == "cudaErrorMemoryAllocation"
                         : probe.free_bytes.value_or(needed_bytes) < needed_bytes;
}

std::optional<Problem> unmet_demand(Demand demand, const Probe& probe,
                                    const Environment& environment)
{
    if (demand >= Demand::memory && lacks_memory(probe)) {
        return Problem{fmt::format("{}: {} is free, and the claims need {}", too_little_memory,
                                   format_bytes(static_cast<double>(probe.free_bytes.value_or(0))),
                                   format_bytes(needed_bytes)),
                       wait_or_move};
    }
    if (demand < Demand::calm) {
        return std::nullopt;
    }
    if (!probe.contention.empty()) {
        return Problem{probe.contention + ", so `run` could not decide every claim", wait_or_move};
    }
    if (environment.variables.contains("CUDA_INJECTION64_PATH")) {
        return Problem{"CUDA_INJECTION64_PATH loads a tool, which can hold up launches",
                       "Unset it."};
    }
    return std::nullopt;
}

bool is_due_to_other_work(const Problem& problem)
{
    return problem.cause.starts_with(too_little_memory) ||
           contains(problem.cause, "cudaErrorDevicesUnavailable") ||
           contains(problem.cause, "cudaErrorMemoryAllocation");
}

std::optional<Problem> objection_to_faults(const Environment& environment)
{
    const auto enabled = environment.attributes.find("cudaDevAttrMpsEnabled"); // from CUDA 12.3 on
    if (enabled != environment.attributes.end()
            ? enabled->second == 0
            : !environment.variables.contains("CUDA_MPS_PIPE_DIRECTORY")) {
        return std::nullopt;
    }
    return Problem{"faults are refused under MPS, where one would kill the other clients' work",
                   "Use a GPU without MPS, or leave out --allow-faults (for `audit`, --run)."};
}

} // namespace cuconform::run
