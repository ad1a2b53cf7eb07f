#pragma once

#include "worker/mutants/call.hpp"

namespace cuconform::mutants {

/// One way to break a function. It applies to every function that it fits.
///
/// It must keep the safety rules: never give an address or a new handle that is not valid, and
/// never enlarge a size. The calls that it makes itself are not broken.
struct Mutation {
    const char* name{};
    bool (*fits)(const Signature&){};
    void (*apply)(const Call&){};
    bool needs_error{}; ///< it leaves a call that succeeds as it is
};

/// Those that a declaration alone decides, in either API.
std::span<const Mutation> generic_mutations();

// Those that look like a driver's bugs, a file each in gpu/. These fit the runtime's functions.
std::span<const Mutation> mutations_of_arguments();
std::span<const Mutation> mutations_of_order();
std::span<const Mutation> mutations_of_memory();
std::span<const Mutation> mutations_of_answers();
std::span<const Mutation> mutations_of_graphs();
std::span<const Mutation> mutations_of_textures();

/// The same for the driver API's.
std::span<const Mutation> mutations_of_driver_api();

/// Whether a driver function can be left out with no bad address, endless wait or leak to follow.
bool is_safe_to_skip_in_driver(const Signature& function);

bool adds_node(const Signature& function);

/// Whether its first parameter receives the address of memory that exists already.
bool gives_address(const Signature& function);

std::vector<Mutation> mutations_of(const Signature& function);

} // namespace cuconform::mutants
