#pragma once

#include "model/protocol.hpp"

namespace cuconform::repro {

inline constexpr const char* build_command =
    "nvcc -std=c++20 -arch=native -o repro repro.cu kit.cu";

/// The files of a folder that shows one claim to someone who has only nvcc, by their names. They
/// are made from sources alone, so they tell nothing of this machine.
std::map<std::string, std::string> reproducer(const model::Claim& claim,
                                              const model::Materials& materials);

/// "./repro", with any flag that the claim needs.
std::string run_command(const model::Claim& claim);

} // namespace cuconform::repro
