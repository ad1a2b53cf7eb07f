#pragma once

#include "model/protocol.hpp"
#include "model/report.hpp"

// Whether a GPU that can run a kernel can also give answers that mean something.
namespace cuconform::run {

/// In rising order: each includes the one before.
enum class Demand : std::uint8_t {
    kernel, ///< nothing more
    memory, ///< room for the largest claim
    calm,   ///< no other work, and no tool that serializes launches
};

inline constexpr std::string_view too_little_memory = "the GPU has too little free memory";

/// Also when there was none for the probe's own context.
bool lacks_memory(const model::Probe& probe);

/// `environment` is the probe's, with the host's facts.
std::optional<model::Problem> unmet_demand(Demand demand, const model::Probe& probe,
                                           const model::Environment& environment);

/// Whether the GPU is only full or taken.
bool is_due_to_other_work(const model::Problem& problem);

/// Under MPS a fault reaches the other clients.
std::optional<model::Problem> objection_to_faults(const model::Environment& environment);

} // namespace cuconform::run
