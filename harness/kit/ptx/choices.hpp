#pragma once

#include <cstdint>

namespace cuconform::kit {

enum class PtxCompiler : std::uint8_t {
    ptxas, ///< the toolkit's, which runs at build time
    jit,   ///< the driver's
};

enum class ChainSet : std::uint8_t { quick, every_pair, many_seeds };

} // namespace cuconform::kit
