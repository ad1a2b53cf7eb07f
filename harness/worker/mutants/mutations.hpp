#pragma once

#include "worker/mutants/call.hpp"

namespace cuconform::mutants {

/// One way to break a function. It applies to every function that it fits.
///
/// It must keep the safety rules: never give an address or a new handle that is not valid, and
/// never enlarge a size. The runtime calls that it makes itself go to cudart unbroken.
struct Way {
    const char* name{};
    bool (*fits)(const Signature&){};
    void (*apply)(const Call&){};
    bool needs_error{}; ///< it leaves a call that succeeds as it is
};

/// Those that a declaration alone decides.
std::span<const Way> generic_ways();

// Those that look like a driver's bugs, a file each in gpu/.
std::span<const Way> ways_with_arguments();
std::span<const Way> ways_with_order();
std::span<const Way> ways_with_memory();
std::span<const Way> ways_with_answers();
std::span<const Way> ways_with_graphs();
std::span<const Way> ways_with_textures();

bool adds_node(const Signature& function);

/// Whether its first parameter receives the address of memory that exists already.
bool gives_address(const Signature& function);

std::vector<Way> ways_to_break(const Signature& function);

} // namespace cuconform::mutants
