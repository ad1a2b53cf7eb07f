#pragma once

#include "kit/kit.hpp"

// The instructions of the litmus tests, in PTX, so that only ptxas stands between them and the GPU.
// Unlike C++, PTX defines what a race between accesses of one size may give.

namespace {

using Word = unsigned;

enum class Scope : std::uint8_t { block, cluster, device, system };

/// How a thread keeps two of its accesses in order.
enum class Order : std::uint8_t { none, release_acquire, acq_rel_fence, sc_fence, threadfence };

/// Only a load can be non-coherent, and only of global memory.
enum class Access : std::uint8_t { weak, relaxed, non_coherent };

/// An instruction with the qualifier for `scope` after its head.
// NOLINTBEGIN(bugprone-branch-clone): it cannot tell one asm from another
#define PTX_AT(scope, head, ...)                                                                   \
    if constexpr ((scope) == Scope::block) {                                                       \
        asm volatile(head ".cta" __VA_ARGS__ : "memory");                                          \
    } else if constexpr ((scope) == Scope::cluster) {                                              \
        asm volatile(head ".cluster" __VA_ARGS__ : "memory");                                      \
    } else if constexpr ((scope) == Scope::device) {                                               \
        asm volatile(head ".gpu" __VA_ARGS__ : "memory");                                          \
    } else {                                                                                       \
        asm volatile(head ".sys" __VA_ARGS__ : "memory");                                          \
    }

template <Scope scope, Access access = Access::relaxed>
__device__ Word load(const Word* from)
{
    Word value = 0;
    if constexpr (access == Access::weak) {
        asm volatile("ld.weak.u32 %0, [%1];" : "=r"(value) : "l"(from) : "memory");
    } else if constexpr (access == Access::non_coherent) {
        asm volatile("ld.global.nc.u32 %0, [%1];"
                     : "=r"(value)
                     : "l"(__cvta_generic_to_global(from))
                     : "memory");
    } else {
        PTX_AT(scope, "ld.relaxed", ".u32 %0, [%1];" : "=r"(value) : "l"(from))
    }
    return value;
}

template <Scope scope, Access access = Access::relaxed>
__device__ void store(Word* to, Word value)
{
    if constexpr (access == Access::weak) {
        asm volatile("st.weak.u32 [%0], %1;" : : "l"(to), "r"(value) : "memory");
    } else {
        PTX_AT(scope, "st.relaxed", ".u32 [%0], %1;" : : "l"(to), "r"(value))
    }
}

/// Adds one, and gives the value before.
template <Scope scope, bool is_atomic = true>
__device__ Word increment(Word* word)
{
    Word before = 0;
    if constexpr (is_atomic) {
        PTX_AT(scope, "atom.relaxed", ".add.u32 %0, [%1], 1;" : "=r"(before) : "l"(word))
    } else {
        before = load<scope>(word);
        store<scope>(word, before + 1);
    }
    return before;
}

/// Nothing, for an order that has no fence.
template <Scope scope, Order order>
__device__ void fence()
{
    if constexpr (order == Order::acq_rel_fence) {
        PTX_AT(scope, "fence.acq_rel", ";" : :)
    } else if constexpr (order == Order::sc_fence) {
        PTX_AT(scope, "fence.sc", ";" : :)
    } else if constexpr (order == Order::threadfence && scope == Scope::block) {
        __threadfence_block();
    } else if constexpr (order == Order::threadfence && scope == Scope::device) {
        __threadfence();
    } else if constexpr (order == Order::threadfence) {
        __threadfence_system();
    }
}

/// Sets a flag by a release pattern, unless the order is none.
template <Scope scope, Order order>
__device__ void release(Word* flag)
{
    if constexpr (order == Order::release_acquire) {
        PTX_AT(scope, "st.release", ".u32 [%0], 1;" : : "l"(flag))
    } else {
        fence<scope, order>();
        store<scope>(flag, 1);
    }
}

/// Reads a flag by an acquire pattern, unless the order is none.
template <Scope scope, Order order>
__device__ Word acquire(const Word* flag)
{
    Word value = 0;
    if constexpr (order == Order::release_acquire) {
        PTX_AT(scope, "ld.acquire", ".u32 %0, [%1];" : "=r"(value) : "l"(flag))
    } else {
        value = load<scope>(flag);
        fence<scope, order>();
    }
    return value;
}

/// An early read, which leaves an old value in L1 or a register for a later load to find. A relaxed
/// load gets none, and so shows what the memory system itself reorders.
template <Scope scope, Access access>
__device__ Word prime(const Word* from)
{
    if constexpr (access == Access::relaxed) {
        return 0;
    } else {
        return load<scope, access>(from);
    }
}
// NOLINTEND(bugprone-branch-clone)

} // namespace
