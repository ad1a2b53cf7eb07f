#pragma once

#include "kit/kit.hpp"

#include <functional>
#include <random>

// Tries an integer function on the GPU, against a model on the CPU.

/// An expression in the operands a, b and c. A function of 32 bits takes their lower halves.
#define ON_GPU(...)                                                                                \
    [] __device__(Word a [[maybe_unused]], Word b [[maybe_unused]], Word c [[maybe_unused]]) {     \
        return __VA_ARGS__;                                                                        \
    }

namespace {

using Word = std::uint64_t;

/// The value of one part of a word, with room for any sum or difference.
using Number = std::int64_t;

struct Operands {
    Word a{};
    Word b{};
    Word c{};
};

/// How a function divides its operands.
struct Parts {
    unsigned count{};
    unsigned bits{};
    bool is_signed{};
};

inline constexpr Parts s8{4, 8, true};
inline constexpr Parts u8{4, 8, false};
inline constexpr Parts s16{2, 16, true};
inline constexpr Parts u16{2, 16, false};
inline constexpr Parts s32{1, 32, true};
inline constexpr Parts u32{1, 32, false};
inline constexpr Parts u64{1, 64, false};

inline Word all_ones(Parts parts)
{
    return ~Word{0} >> (64 - parts.bits);
}

inline Number part_of(Word word, Parts parts, unsigned index = 0)
{
    const unsigned spare = 64 - parts.bits;
    const Word at_top = word << (spare - (index * parts.bits));
    return parts.is_signed ? static_cast<Number>(at_top) >> spare
                           : static_cast<Number>(at_top >> spare);
}

/// The nearest value that a part can hold.
inline Number saturated(Number value, Parts parts)
{
    const auto span = static_cast<Number>(all_ones(parts));
    const Number least = parts.is_signed ? -(span / 2) - 1 : 0;
    return std::clamp(value, least, least + span);
}

/// Every triple of eight edge values, in all parts alike. Then seeded words, whose parts are edges,
/// single bits or any value, each by itself, so that a carry into a neighbour shows.
inline std::vector<Operands> operands_for(Parts parts)
{
    const Word ones = all_ones(parts);
    const Word sign = (ones / 2) + 1;
    const std::array<Word, 8> edges{0, 1, 2, sign - 1, sign, sign + 1, ones - 1, ones};
    const auto word_of = [&](auto next_part) {
        Word word = 0;
        for (unsigned index = 0; index < parts.count; ++index) {
            word |= (next_part() & ones) << (index * parts.bits);
        }
        return word;
    };
    const auto edge = [&](unsigned index) { return word_of([&] { return edges.at(index % 8); }); };
    std::mt19937_64 random{parts.bits};
    const auto seeded_part = [&] {
        const Word choice = random();
        const Word which = choice / 4;
        if (choice % 4 == 0) {
            return edges.at(which % 8);
        }
        return choice % 4 == 1 ? Word{1} << (which % parts.bits) : Word{random()};
    };

    std::vector<Operands> operands(2048);
    for (unsigned index = 0; index < operands.size(); ++index) {
        operands[index] = index < 512 ? Operands{edge(index), edge(index / 8), edge(index / 64)}
                                      : Operands{word_of(seeded_part), word_of(seeded_part),
                                                 word_of(seeded_part)};
    }
    return operands;
}

template <class Function>
__global__ void evaluate(Function function, const Operands* operands, unsigned count, Word* results)
{
    const unsigned index = (blockIdx.x * blockDim.x) + threadIdx.x;
    if (index < count) {
        const auto result = function(operands[index].a, operands[index].b, operands[index].c);
        results[index] = static_cast<std::make_unsigned_t<decltype(result)>>(result);
    }
}

template <class Function>
std::vector<Word> results_of(Function on_gpu, const std::vector<Operands>& operands)
{
    const DeviceArray<Operands> given(
        CONTROL(operands, std::vector(operands.rbegin(), operands.rend())));
    const DeviceArray<Word> results(operands.size());
    const auto count = static_cast<unsigned>(operands.size());
    evaluate<<<(count + 255) / 256, 256>>>(on_gpu, given.data(), count, results.data());
    return results.read();
}

using Model = std::function<Word(Operands)>;

inline void check_results(const std::vector<Word>& results, const std::vector<Operands>& operands,
                          const Model& on_cpu)
{
    std::size_t wrong_results = 0;
    for (std::size_t index = 0; index < operands.size(); ++index) {
        const Operands in = operands[index];
        if (results[index] != on_cpu(in) && wrong_results++ == 0) {
            evidence("the first", text("a = ", in.a, ", b = ", in.b, " and c = ", in.c, " gave ",
                                       results[index], ", not ", on_cpu(in)));
        }
    }
    CHECK(wrong_results == 0);
}

template <class Function>
void check_words(Function on_gpu, Parts parts, const Model& on_cpu)
{
    const std::vector<Operands> operands = operands_for(parts);
    check_results(results_of(on_gpu, operands), operands, on_cpu);
}

/// Applies a formula of one, two or three numbers to each part. Its answer wraps round.
template <class Formula>
Model part_by_part(Parts parts, Formula formula)
{
    return [=](Operands in) {
        Word word = 0;
        for (unsigned index = 0; index < parts.count; ++index) {
            const auto part = [&](Word operand) { return part_of(operand, parts, index); };
            Number answer = 0;
            if constexpr (std::invocable<Formula, Number, Number>) {
                answer = static_cast<Number>(formula(part(in.a), part(in.b)));
            } else if constexpr (std::invocable<Formula, Number>) {
                answer = formula(part(in.a));
            } else {
                answer = formula(part(in.a), part(in.b), part(in.c));
            }
            word |= (static_cast<Word>(answer) & all_ones(parts)) << (index * parts.bits);
        }
        return word;
    };
}

template <class Function, class Formula>
void check_parts(Function on_gpu, Parts parts, Formula formula)
{
    check_words(on_gpu, parts, part_by_part(parts, formula));
}

} // namespace
