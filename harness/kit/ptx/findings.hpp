#pragma once

#include "kit/ptx/mistake.hpp"

#include <map>

namespace cuconform::kit::ptx {

/// Mistakes that shrink to the same instructions, and that no known family explains.
struct NewFamily {
    Mistake shortest{};
    std::size_t chains{};
    std::string note{}; ///< whether it is right without optimization, or why it was not shrunk
};

struct Findings {
    std::map<std::string, std::size_t> set_aside{}; ///< how many chains of each known family
    std::size_t unexplained{};
    std::vector<NewFamily> families{}; ///< of the first few that are unexplained
};

/// A compiler that is at hand while the claim runs.
struct LiveCompiler {
    Attempt optimizing{};
    Attempt plain{};
};

/// Sorts the mistakes of the compiler of that CUDA version. `live` is null if it is not at hand.
Findings findings_in(const std::vector<Mistake>& mistakes, int version, const LiveCompiler* live);

} // namespace cuconform::kit::ptx
