#pragma once

#include "kit/ptx/chain.hpp"
#include "kit/ptx/edges.hpp"
#include "kit/ptx/table.hpp"

namespace cuconform::kit::ptx {

/// Each form of the row alone: on registers, and `rounds` times with each operand a constant and
/// with all of them constants.
std::vector<Chain> single_instructions(const Row& row, std::size_t rounds);

/// For each two rows, a chain in which the second uses the first's result. Where their widths do
/// not meet, a third instruction stands between.
std::vector<Chain> every_pair(const std::vector<Row>& rows, Bits seed);

/// Chains of two and three instructions, of which many end by taking a part of the result.
std::vector<Chain> random_chains(const std::vector<Row>& rows, Bits seed, std::size_t count);

} // namespace cuconform::kit::ptx
