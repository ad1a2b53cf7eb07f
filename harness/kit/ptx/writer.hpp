#pragma once

#include "kit/ptx/mistake.hpp"
#include "kit/ptx/program.hpp"

// Chains as PTX.
namespace cuconform::kit::ptx {

/// With more, ptxas takes longer for each.
inline constexpr std::size_t chains_per_kernel = 25;

/// "add.s32 r1, b32_0, 0xff; cvt.u16.u32 r2, r1;". An input is named for its type and slot.
std::string code_of(const Chain& chain);

/// Its kernels are named chains0, chains1 and so on. Each takes all_inputs(), and room for 64 bits
/// from each thread for each of its chains.
std::string module_of(std::span<const Chain> chains, int architecture);

/// The chain alone, on the inputs that it got wrong.
Program program_of(const Mistake& mistake);

} // namespace cuconform::kit::ptx
