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
    bool needs_error{};    ///< it leaves a call that succeeds as it is
    const char* area = ""; ///< if it is tried against only this area's claims, which get no other
};

/// Those that a declaration alone decides, in either API.
std::span<const Mutation> generic_mutations();

// Those that look like a driver's bugs, a file each in gpu/. Most fit both APIs.
std::span<const Mutation> mutations_of_arguments();
std::span<const Mutation> mutations_of_order();
std::span<const Mutation> mutations_of_memory();
std::span<const Mutation> mutations_of_answers();
std::span<const Mutation> mutations_of_graphs();
std::span<const Mutation> mutations_of_textures();

/// Those of what only the driver API has.
std::span<const Mutation> mutations_of_driver_api();

/// Those of either API that show only at a size, after many calls, as a leak or as a slowdown.
std::span<const Mutation> mutations_of_scale();

/// Tells those that a claim begins, or that an object is released.
void forget_calls();
void note_release();

/// Whether a copy or memset has a length that `change_length` can reach, in either API: its bytes,
/// elements, width or count of copies.
bool has_length(const Signature& function);

/// Makes the call with another length, which must be no greater.
void change_length(const Call& call, std::size_t (*change)(std::size_t));

/// Makes it with half the length.
void stop_short(const Call& call);

/// Whether a driver function can be left out with no bad address, endless wait or leak to follow.
bool is_safe_to_skip_in_driver(const Signature& function);

bool adds_node(const Signature& function);

/// Whether its first parameter receives the address of memory that exists already.
bool gives_address(const Signature& function);

std::vector<Mutation> mutations_of(const Signature& function);

} // namespace cuconform::mutants
