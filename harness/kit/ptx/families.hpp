#pragma once

#include "kit/ptx/chain.hpp"

namespace cuconform::kit::ptx {

/// One step of a chain.
class Place;

/// Chains that a compiler gets wrong for one reason. Each has a claim of its own, in cases/ptx/.
struct Family {
    std::string name{};
    bool (*is_at)(const Place& place){}; ///< whether what goes wrong is, or ends, there
    int since{};     ///< the first CUDA version that has it, such as 13010; 0 if all do
    int mended_in{}; ///< 0 if none is known
};

const std::vector<Family>& known_families();

/// Throws if there is none.
const Family& family_named(const std::string& name);

/// The known family that explains a wrong chain from the compiler of that CUDA version, or null.
const Family* family_of(const Chain& chain, int version);

} // namespace cuconform::kit::ptx
