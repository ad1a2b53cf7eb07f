#pragma once

#include "commands/repro/sightings.hpp"
#include "model/protocol.hpp"

namespace cuconform::repro {

/// The nvcc command that builds it.
std::string build_command(const model::Claim& claim, const model::Catalog& suite);

/// The files of a folder that shows one claim to someone who has only nvcc, by their names. They
/// tell nothing of this machine.
std::map<std::string, std::string> reproducer(const model::Claim& claim,
                                              const model::ReproducerSources& sources,
                                              const model::Catalog& suite,
                                              const std::vector<Sighting>& sightings);

/// "./repro", with any flag that the claim needs.
std::string run_command(const model::Claim& claim);

} // namespace cuconform::repro
