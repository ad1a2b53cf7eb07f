#pragma once

#include "kit/ptx/chain.hpp"

#include <span>

namespace cuconform::kit::ptx {

/// A chain that gave what the ISA does not, and the first thread in which it did.
struct Mistake {
    Chain chain{};
    std::size_t thread{};
    Bits seen{};
    Bits expected{};
};

/// Judges what the chain left for each thread.
std::optional<Mistake> mistake_in(const Chain& chain, std::span<const Bits> results);

/// Compiles and runs chains, and gives their mistakes in the same order.
using Attempt = std::function<std::vector<Mistake>(const std::vector<Chain>&)>;

/// The mistake with as few instructions, and then as few constants, as still show it.
Mistake shrunk(Mistake mistake, const Attempt& attempt);

/// "add.s16x2, mov.b32 high"
std::string instructions_of(const Chain& chain);

} // namespace cuconform::kit::ptx
