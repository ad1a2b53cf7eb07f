#pragma once

#include "model/protocol.hpp"

namespace cuconform::repro {

/// The nvcc command that builds it. `built_for` is the worker's code, as in Environment.
std::string build_command(const model::Claim& claim, const std::string& built_for);

/// The files of a folder that shows one claim to someone who has only nvcc, by their names. They
/// are made from the suite alone, so they tell nothing of this machine.
std::map<std::string, std::string> reproducer(const model::Claim& claim,
                                              const model::ReproducerSources& sources,
                                              const std::string& built_for);

/// "./repro", with any flag that the claim needs.
std::string run_command(const model::Claim& claim);

} // namespace cuconform::repro
