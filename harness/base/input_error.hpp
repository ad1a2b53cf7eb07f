#pragma once

#include <stdexcept>

namespace cuconform {

/// Of any input file. Parsers recurse, so a deeper one could exhaust the stack.
inline constexpr int deepest_nesting = 64;

/// Bad usage or input. The message names the cause, and the program exits 2.
class InputError : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

} // namespace cuconform
