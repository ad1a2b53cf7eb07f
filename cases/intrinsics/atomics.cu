#include "kit/kit.hpp"

#include <atomic>

namespace {

enum class Atomic : std::uint8_t {
    add,
    sub,
    exch,
    min,
    max,
    inc,
    dec,
    cas,
    bit_and,
    bit_or,
    bit_xor
};

using Wide = unsigned long long;

template <Atomic which, class Word>
__device__ Word apply(Word* word, Word value)
{
    if constexpr (which == Atomic::add) {
        return atomicAdd(word, value);
    } else if constexpr (which == Atomic::sub) {
        return atomicSub(word, value);
    } else if constexpr (which == Atomic::exch) {
        return atomicExch(word, value);
    } else if constexpr (which == Atomic::min) {
        return atomicMin(word, value);
    } else if constexpr (which == Atomic::max) {
        return atomicMax(word, value);
    } else if constexpr (which == Atomic::inc) {
        return atomicInc(word, value);
    } else if constexpr (which == Atomic::dec) {
        return atomicDec(word, value);
    } else if constexpr (which == Atomic::cas) {
        return atomicCAS(word, Word{7}, value);
    } else if constexpr (which == Atomic::bit_and) {
        return atomicAnd(word, value);
    } else if constexpr (which == Atomic::bit_or) {
        return atomicOr(word, value);
    } else {
        return atomicXor(word, value);
    }
}

/// Each thread has a word of its own. Afterwards its operand holds what the function returned.
template <Atomic which, class Word>
__global__ void apply_to_each(Word* words, Word* operands, bool in_shared)
{
    __shared__ Word copies[256];
    const unsigned index = threadIdx.x;
    if (in_shared) {
        copies[index] = words[index];
        operands[index] = apply<which>(&copies[index], operands[index]);
        words[index] = copies[index];
    } else {
        operands[index] = apply<which>(&words[index], operands[index]);
    }
}

/// They tell signed from unsigned and wide from narrow, and no two overflow a signed sum.
constexpr auto telling_numbers =
    std::to_array<long long>({0, 1, 6, 7, 8, -1, -7, 0x1'0007, 0x2AAA'5555, -0x3000'0000,
                              0xFFFF'FFFF, 0x1'0000'0007, -0x1234'5678'1ABC'DEF0});

/// Tries every pair of those numbers as the old word and the operand.
template <Atomic which, class Word, class Formula>
void check_atomic(const char* type, Formula on_cpu)
{
    std::vector<Word> olds;
    std::vector<Word> operands;
    std::vector<Word> expected;
    for (const long long old : telling_numbers) {
        for (const long long operand : telling_numbers) {
            olds.push_back(static_cast<Word>(old));
            operands.push_back(static_cast<Word>(operand));
            expected.push_back(on_cpu(olds.back(), operands.back()));
        }
    }
    for (const bool in_shared : {false, true}) {
        variant(text(type, in_shared ? " in shared memory" : " in global memory"), [&] {
            const DeviceArray<Word> words(olds);
            const DeviceArray<Word> returned(CONTROL(operands, olds));
            apply_to_each<which><<<1, olds.size()>>>(words.data(), returned.data(), in_shared);
            CHECK(mismatches(words.read(), expected) == 0);
            CHECK(mismatches(returned.read(), olds) == 0);
        });
    }
}

template <Atomic which, class Formula>
void check_integers(Formula on_cpu)
{
    check_atomic<which, int>("int", on_cpu);
    check_atomic<which, unsigned>("unsigned", on_cpu);
    check_atomic<which, Wide>("unsigned long long", on_cpu);
}

enum class Scope : std::uint8_t { none, block, device, system };

__global__ void draw_tickets(Scope scope, int* counter, int* tickets)
{
    int& ticket = tickets[(blockIdx.x * blockDim.x) + threadIdx.x];
    if (scope == Scope::block) {
        ticket = atomicAdd_block(counter, 1);
    } else if (scope == Scope::device) {
        ticket = atomicAdd(counter, 1);
    } else if (scope == Scope::system) {
        ticket = atomicAdd_system(counter, 1);
    } else {
        ticket = (*counter)++;
    }
}

std::vector<int> sorted_tickets(Scope scope, int blocks)
{
    const DeviceValue<int> counter;
    const DeviceArray<int> tickets(std::size_t{256} * blocks);
    draw_tickets<<<blocks, 256>>>(scope, counter, tickets);
    std::vector<int> drawn = tickets.read();
    std::ranges::sort(drawn);
    return drawn;
}

} // namespace

CLAIM("intrinsics.atomic-add",
      .says = "atomicAdd stores the sum and returns the old value, for integers and reals.",
      .sources = {guide("atomicAdd()")}, .quick = true)
{
    check_integers<Atomic::add>(std::plus{});
    check_atomic<Atomic::add, float>("float", std::plus{});
    check_atomic<Atomic::add, double>("double", std::plus{});
}

CLAIM("intrinsics.atomic-sub", .says = "atomicSub stores the difference and returns the old value.",
      .sources = {guide("atomicSub()")})
{
    check_atomic<Atomic::sub, int>("int", std::minus{});
    check_atomic<Atomic::sub, unsigned>("unsigned", std::minus{});
}

CLAIM("intrinsics.atomic-exch", .says = "atomicExch stores its operand and returns the old value.",
      .sources = {guide("atomicExch()")})
{
    const auto replace = [](auto /*old*/, auto operand) { return operand; };
    check_integers<Atomic::exch>(replace);
    check_atomic<Atomic::exch, float>("float", replace);
}

CLAIM("intrinsics.atomic-min",
      .says =
          "atomicMin keeps the smaller value, with or without sign as its type says, and returns "
          "the old one.",
      .sources = {guide("atomicMin()")})
{
    check_integers<Atomic::min>(std::ranges::min);
    check_atomic<Atomic::min, long long>("long long", std::ranges::min);
}

CLAIM("intrinsics.atomic-max",
      .says =
          "atomicMax keeps the larger value, with or without sign as its type says, and returns "
          "the old one.",
      .sources = {guide("atomicMax()")})
{
    check_integers<Atomic::max>(std::ranges::max);
    check_atomic<Atomic::max, long long>("long long", std::ranges::max);
}

CLAIM("intrinsics.atomic-inc-wraps",
      .says = "atomicInc counts up, and goes to 0 from its limit or beyond.",
      .sources = {guide("atomicInc()")})
{
    check_atomic<Atomic::inc, unsigned>(
        "unsigned", [](unsigned old, unsigned limit) { return old < limit ? old + 1 : 0; });
}

CLAIM("intrinsics.atomic-dec-wraps",
      .says = "atomicDec counts down, and goes to its limit from 0 or from beyond the limit.",
      .sources = {guide("atomicDec()")})
{
    check_atomic<Atomic::dec, unsigned>("unsigned", [](unsigned old, unsigned limit) {
        return old > 0 && old <= limit ? old - 1 : limit;
    });
}

CLAIM("intrinsics.atomic-cas",
      .says = "atomicCAS stores only if the whole word is the one expected, and returns the old "
              "value either way.",
      .sources = {guide("atomicCAS()")})
{
    const auto replace_seven = [](auto old, auto operand) { return old == 7 ? operand : old; };
    check_integers<Atomic::cas>(replace_seven);
    check_atomic<Atomic::cas, unsigned short>("unsigned short", replace_seven);
}

CLAIM("intrinsics.atomic-bitwise",
      .says = "atomicAnd, atomicOr and atomicXor combine the bits and return the old value.",
      .sources = {guide("Bitwise Functions")})
{
    variant("and", [] { check_integers<Atomic::bit_and>(std::bit_and{}); });
    variant("or", [] { check_integers<Atomic::bit_or>(std::bit_or{}); });
    variant("xor", [] { check_integers<Atomic::bit_xor>(std::bit_xor{}); });
}

CLAIM("intrinsics.atomic-in-a-block",
      .says = "atomicAdd_block is indivisible among the threads of a block: no two get the same "
              "old value.",
      .sources = {guide("Atomic Functions")})
{
    CHECK(mismatches(sorted_tickets(CONTROL(Scope::block, Scope::none), 1), ramp(256, 0)) == 0);
}

CLAIM("intrinsics.atomic-across-the-device",
      .says = "atomicAdd is indivisible among the threads of all blocks: no two get the same old "
              "value.",
      .sources = {guide("Atomic Functions")}, .quick = true)
{
    CHECK(mismatches(sorted_tickets(CONTROL(Scope::device, Scope::none), 32), ramp(8192, 0)) == 0);
}

CLAIM("intrinsics.atomic-with-the-host",
      .says =
          "On managed memory, atomicAdd_system and the CPU's atomic additions lose none of each "
          "other's updates.",
      .sources = {guide("Atomic Functions")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1}, .quick = true)
{
    constexpr int blocks = 32;
    const ManagedArray<int> counter(1);
    const DeviceArray<int> tickets(std::size_t{256} * blocks);
    draw_tickets<<<blocks, 256>>>(CONTROL(Scope::system, Scope::none), counter, tickets);
    int by_host = 0;
    for (; by_host < 1000 && cudaStreamQuery(nullptr) == cudaErrorNotReady; ++by_host) {
        ++std::atomic_ref{*counter.data()};
    }
    synchronize();
    CHECK(counter[0] - by_host == blocks * 256);
}
