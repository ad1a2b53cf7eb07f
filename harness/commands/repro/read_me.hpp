#pragma once

#include "commands/repro/sightings.hpp"

namespace cuconform::repro {

/// The bug report, in Markdown. `commands` are the lines that build and run the reproducer.
std::string read_me(const model::Claim& claim, std::vector<Sighting> sightings,
                    const std::string& commands);

} // namespace cuconform::repro
