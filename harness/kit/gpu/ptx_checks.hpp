#pragma once

#include "kit/ptx/choices.hpp"

#include <string>

// Experiments on PTX, judged by the models in kit/ptx/. docs/wrong-code.md is the tour.
namespace cuconform::kit {

/// Instructions that compute the 32-bit `result` from `x` and `y`. They may use h1 to h3 of 16
/// bits, r1 to r3 of 32, d1 to d3 of 64, and the predicate p.
struct PtxExample {
    const char* code{};
    std::uint32_t x{};
    std::uint32_t y{};
    std::uint32_t result{};
    int since{}; ///< the first architecture with these instructions
};

/// Each form of a row of the table alone, from ptxas. Say `.compiles = assemble_instructions`.
void check_instruction(const std::string& row_name);
void assemble_instructions();

/// Every row from the driver's JIT.
void check_instructions_in_jit();

/// Looks for wrong code of no known family. For ptxas, say `.compiles = assemble_chains`.
void check_chains(PtxCompiler compiler, ChainSet set);
void assemble_chains();

/// For ptxas, `.compiles` must call assemble_example.
void check_example(PtxCompiler compiler, const PtxExample& example);
void assemble_example(const PtxExample& example);

} // namespace cuconform::kit
