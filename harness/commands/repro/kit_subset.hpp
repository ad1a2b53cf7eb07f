#pragma once

#include "model/protocol.hpp"

namespace cuconform::repro {

/// The parts of the kit that one claim uses, joined into two files that need no library.
struct KitSubset {
    std::string header{};
    std::string source{};
    bool has_children{}; ///< whether it can start child processes
};

KitSubset kit_for(const std::string& code, const model::ReproducerSources& sources);

} // namespace cuconform::repro
