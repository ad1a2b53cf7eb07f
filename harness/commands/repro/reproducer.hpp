#pragma once

#include "commands/repro/sightings.hpp"
#include "model/protocol.hpp"

namespace cuconform::repro {

/// The nvcc command that builds it. `built_for` is the worker's code, as in Environment.
std::string build_command(const model::Claim& claim, const std::string& built_for);

/// The files of a folder that shows one claim to someone who has only nvcc, by their names. They
/// tell nothing of this machine.
std::map<std::string, std::string> reproducer(const model::Claim& claim,
                                              const model::ReproducerSources& sources,
                                              const std::string& built_for,
                                              const std::vector<Sighting>& sightings);

/// "./repro", with any flag that the claim needs.
std::string run_command(const model::Claim& claim);

} // namespace cuconform::repro
