#pragma once

#include "worker/mutants/call.hpp"

#include <functional>

// What mutants substitute or leave undone, so that all of it is really finished and freed.
namespace cuconform::mutants {

/// Makes a call that releases one handle later: before the next allocation, or after the claim.
void defer_release(const Call& call);

/// The same for a call that takes an address and a size.
void defer_release_of_range(const Call& call);

/// The same for cudaFreeAsync, whose memory may be in use until a pool is destroyed or the claim
/// ends. So that a loop stays within the memory that a claim may hold, only a few calls are put
/// off.
void defer_async_free(const Call& call);

void after_claim(std::function<void()> clean_up);

/// Zeroed memory that both sides can reach, to give in place of `real`. Freeing or closing it frees
/// or closes that.
void* decoy_for(void* real);

/// Notes memory of another kind than was asked for, and how it is really freed.
void note_substitute(void* memory, cudaError_t (*release)(void*));

/// A non-blocking stream that no claim knows of.
cudaStream_t stray_stream();

/// Whether `clean_up_before` can have anything to do.
bool may_need_clean_up(const Signature& function);

/// Does the clean-up that is due before such a call. True if that has also answered it, as the
/// free of a substitute.
bool clean_up_before(const Call& call);

/// Waits for the device, and frees all that was put off.
void clean_up_after_claim();

} // namespace cuconform::mutants
