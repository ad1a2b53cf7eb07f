#pragma once

#include "kit/ptx/mistake.hpp"
#include "kit/ptx/program.hpp"

// Runs generated PTX on the GPU under test.
namespace cuconform::kit::ptx {

/// Where a module's machine code comes from.
enum class Route : std::uint8_t { stored, ptxas, plain_ptxas, jit, plain_jit };

/// What a control breaks, to show that a mistake is noticed.
struct Sabotage {
    bool of_model{};  ///< each chain is judged as if it were the next
    bool of_result{}; ///< each result has a bit flipped
};

/// Compiles, runs and judges the chains, with up to eight host threads.
std::vector<Mistake> mistakes_in(const std::vector<Chain>& chains, Route route,
                                 Sabotage sabotage = {});

Bits result_of(const Program& program, Route route);

} // namespace cuconform::kit::ptx
