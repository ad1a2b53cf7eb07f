#pragma once

#include "kit/ptx/type.hpp"

#include <vector>

namespace cuconform::kit::ptx {

/// A few lines of PTX for one thread, and what they should compute.
struct Program {
    std::vector<std::string> lines{}; ///< `%0` is the address of the memory
    std::vector<Bits> memory{};       ///< the result goes in the first word
    Bits expected{};
};

/// The oldest architecture with the same instructions of the table as this one.
int target_for(int architecture);

/// What a module for that architecture starts with.
std::string module_opening(int architecture);

/// A module whose `kernel` takes the memory.
std::string module_of(const Program& program, int architecture);

/// A CUDA program that needs only nvcc, and exits 1 if the result is wrong.
std::string reproducer_of(const Program& program, int architecture);

/// "0xff"
std::string hexadecimal(Bits bits);

} // namespace cuconform::kit::ptx
