// Mutations that a small experiment, made once, cannot see.
#include "worker/mutants/gpu/deferred_clean_up.hpp"
#include "worker/mutants/mutations.hpp"

#include <atomic>
#include <chrono>
#include <forward_list>
#include <mutex>

namespace cuconform::mutants {
namespace {

std::atomic<unsigned> calls_made{0};
std::atomic<unsigned> made_since_release{0};

bool moves_bytes(const Signature& function)
{
    return function.name_has({"Memcpy", "Memset"}) && has_length(function);
}

bool is_batch(const Signature& function)
{
    return function.name_has({"Batch"});
}

/// The length of a batch is its count of copies, of which there are at most 4,096.
void stop_short_when_large(const Call& call)
{
    constexpr std::size_t large = 1U << 20U;
    const Signature& function = call.signature();
    const auto sizes = function.is_of_driver() ? function.find("size_t*", "sizes")
                                               : function.find("const size_t*", "sizes");
    if (sizes && call.argument<const std::size_t*>(*sizes)[0] > large) {
        change_length(call, [](std::size_t count) { return count - 1; });
    } else if (is_batch(function)) {
        change_length(call, [](std::size_t count) { return count - (count > 1000 ? 1 : 0); });
    } else {
        change_length(call, [](std::size_t length) { return length - (length > large ? 1 : 0); });
    }
}

bool counts_bytes(const Signature& function)
{
    return moves_bytes(function) && !is_batch(function) &&
           (function.find("size_t", "count") || function.find("size_t", "ByteCount") ||
            function.is_one_of({"cuMemsetD8", "cuMemsetD8Async"}));
}

bool can_be_lost(const Signature& function)
{
    const bool is_work =
        (moves_bytes(function) && !function.name_has({"Graph"})) ||
        function.name_has({"LaunchKernel", "GraphLaunch", "LaunchHostFunc", "AddCallback"});
    return is_work || function.name_has({"EventRecord", "StreamWaitEvent", "Synchronize",
                                         "StreamQuery", "EventQuery"});
}

void lose_now_and_then(const Call& call)
{
    if (++calls_made % 300 != 0) {
        call.proceed();
    }
}

bool makes_an_object(const Signature& function)
{
    return function.returns_code() && !function.name_has({"Get", "Free", "Node"}) &&
           function.name_has({"Create", "Malloc", "Alloc", "Instantiate", "LoadData"});
}

void fail_when_many(const Call& call)
{
    if (++made_since_release > 1000) {
        call.code() = cudaErrorMemoryAllocation;
    } else {
        call.proceed();
    }
}

void leak(const Call& call)
{
    static std::mutex mutex;
    static auto* const leaked = new std::forward_list<std::array<char, 192>>;
    call.proceed();
    const std::scoped_lock lock{mutex};
    if (leaked->empty()) {
        after_claim([] { leaked->clear(); });
    }
    leaked->emplace_front();
}

void take_thrice_as_long(const Call& call)
{
    using Clock = std::chrono::steady_clock;
    const Clock::time_point began = Clock::now();
    call.proceed();
    const Clock::time_point end = began + (3 * (Clock::now() - began));
    while (Clock::now() < end) {
    }
}

} // namespace

void forget_calls()
{
    calls_made = 0;
    made_since_release = 0;
}

void note_release()
{
    made_since_release = 0;
}

std::span<const Mutation> mutations_of_scale()
{
    constexpr auto any = [](const Signature&) { return true; };
    static constexpr std::array mutations{
        Mutation{"stops-short-when-large", moves_bytes, stop_short_when_large, false, "scale"},
        Mutation{"wraps-at-2-gib", counts_bytes,
                 [](const Call& call) {
                     change_length(call, [](std::size_t length) { return length % (1U << 31U); });
                 },
                 false, "scale"},
        Mutation{"stops-short-at-odd-sizes", moves_bytes,
                 [](const Call& call) {
                     change_length(call, [](std::size_t length) {
                         return length > 64 ? length - (length % 2) : length;
                     });
                 },
                 false, "scale"},
        Mutation{"lost-once-in-300", can_be_lost, lose_now_and_then, false, "scale"},
        Mutation{"fails-past-1000-objects",
                 [](const Signature& function) {
                     return makes_an_object(function) || adds_node(function);
                 },
                 fail_when_many, false, "scale"},
        Mutation{"leaks", any, leak, false, "leaks"},
        Mutation{"takes-thrice-as-long", any, take_thrice_as_long, false, "cost"},
    };
    return mutations;
}

} // namespace cuconform::mutants
