#pragma once

#include "kit/ptx/chain.hpp"
#include "kit/ptx/choices.hpp"
#include "kit/ptx/table.hpp"

#include <span>

// Which chains each claim tries. The build assembles the same ones.
namespace cuconform::kit::ptx {

/// The JIT compiles while the claim runs, and so gets fewer.
std::vector<Chain> chains_of(const Row& row, PtxCompiler compiler);
std::vector<Chain> chains_of(ChainSet set, PtxCompiler compiler, int architecture);

/// The chains in parts that each make a module.
std::vector<std::span<const Chain>> in_modules(std::span<const Chain> chains);

} // namespace cuconform::kit::ptx
