#pragma once

#include "kit/kit.hpp"

#include <functional>
#include <map>
#include <random>

// Many threads call an atomic function on one word. If the calls are indivisible, then they have an
// order in which each returns what the one before it stored, and the last stores what remains.

/// Calls `function` on a word, with the arguments named: `operand`, and perhaps `compare`.
#define UNSCOPED(function, ...)                                                                    \
    [] __device__(Scope /*scope*/, auto* word, const auto& operand,                                \
                  const auto& compare [[maybe_unused]]) { return function(word, __VA_ARGS__); }

/// The same, for a function that has the forms _block and _system too.
#define SCOPED(function, ...)                                                                      \
    [] __device__(Scope scope, auto* word, const auto& operand,                                    \
                  const auto& compare [[maybe_unused]]) {                                          \
        if (scope == Scope::device) {                                                              \
            return function(word, __VA_ARGS__);                                                    \
        }                                                                                          \
        return scope == Scope::block ? function##_block(word, __VA_ARGS__)                         \
                                     : function##_system(word, __VA_ARGS__);                       \
    }

namespace {

enum class Scope : std::uint8_t { block, device, system };
enum class Memory : std::uint8_t { global, shared, mapped };

struct Place {
    const char* name{};
    Memory memory{};
    Scope scope{};
};

inline constexpr auto every_place = std::to_array<Place>({
    {"global memory", Memory::global, Scope::device},
    {"global memory, block scope", Memory::global, Scope::block},
    {"global memory, system scope", Memory::global, Scope::system},
    {"shared memory", Memory::shared, Scope::device},
    {"shared memory, block scope", Memory::shared, Scope::block},
    {"mapped memory", Memory::mapped, Scope::device},
    {"mapped memory, system scope", Memory::mapped, Scope::system},
});

/// Chooses the places that a function is tried in.
using Where = bool (*)(Place);

inline bool anywhere(Place /*place*/)
{
    return true;
}

inline bool at_device_scope(Place place)
{
    return place.scope == Scope::device;
}

inline bool in_gpu_memory(Place place)
{
    return place.memory != Memory::mapped;
}

inline constexpr unsigned racing_blocks = 8;
inline constexpr unsigned most_racers_in_block = 64;

/// One launch. Block n works on word n / blocks_per_word.
struct Race {
    Place place{};
    unsigned blocks_per_word{};
    unsigned threads_per_block{};
    void* words{};
    const void* arguments{}; ///< an operand and a value to compare, for each thread
    void* returned{};
};

template <class Word>
inline constexpr bool suits_shared_memory =
    !std::same_as<Word, float2> && !std::same_as<Word, float4>;

template <class Word, class Function>
__global__ void run_race(Function function, Race race)
{
    const unsigned thread = (blockIdx.x * blockDim.x) + threadIdx.x;
    const unsigned index = blockIdx.x / race.blocks_per_word;
    Word* const word = static_cast<Word*>(race.words) + index;
    const Word* const arguments = static_cast<const Word*>(race.arguments) + (2 * thread);
    Word& returned = static_cast<Word*>(race.returned)[thread];
    if (race.place.memory != Memory::shared) {
        returned = function(race.place.scope, word, arguments[0], arguments[1]);
    } else if constexpr (suits_shared_memory<Word>) {
        __shared__ Word copies[racing_blocks]; // so that a short word is tried at odd offsets too
        if (threadIdx.x == 0) {
            copies[index] = *word;
        }
        __syncthreads();
        returned = function(race.place.scope, &copies[index], arguments[0], arguments[1]);
        __syncthreads();
        if (threadIdx.x == 0) {
            *word = copies[index];
        }
    }
}

using Launch = std::function<void(const Race&)>;

template <class Word, class Function>
Launch launch_of(Function function)
{
    return [=](const Race& race) {
        run_race<Word><<<racing_blocks, race.threads_per_block>>>(function, race);
    };
}

/// What the words and arguments are drawn from, so that the calls go on changing the word.
enum class Values : std::uint8_t { any, one_bit_set, one_bit_clear, small, four };

template <class Element>
Element draw(Values values, std::mt19937_64& random)
{
    const std::uint64_t bits = random();
    if constexpr (std::integral<Element>) {
        constexpr unsigned width = 8 * sizeof(Element);
        const std::uint64_t one_bit = std::uint64_t{1} << (bits % width);
        const std::uint64_t all_but_one = ~one_bit;
        constexpr std::uint64_t outermost = (std::uint64_t{1} << (width - 1)) | 1U;
        switch (values) {
        case Values::one_bit_set:
            return static_cast<Element>(one_bit);
        case Values::one_bit_clear:
            return static_cast<Element>(all_but_one);
        case Values::small:
            return static_cast<Element>(bits % 16);
        case Values::four: // they differ in the highest bit, the lowest or both
            return static_cast<Element>(bits & outermost);
        default: // no signed sum of 512 overflows
            return static_cast<Element>(bits) / (std::is_signed_v<Element> ? 1024 : 1);
        }
    } else if constexpr (sizeof(Element) == 16) {
        return values == Values::four ? Element{bits & 1U, bits >> 63U} : Element{bits, random()};
    } else {
        // Sixteenths, so that no sum is subnormal. Those of floats and doubles are also exact.
        constexpr unsigned digits = sizeof(Element) == 2 ? 8 : (7 * sizeof(Element)) - 14;
        const std::int64_t sixteenths = static_cast<std::int64_t>(bits) >> (64 - digits);
        return static_cast<Element>(static_cast<double>(sixteenths) / 16);
    }
}

using Bits = std::pair<std::uint64_t, std::uint64_t>;

template <class Element>
Bits bits_of(const Element& element)
{
    std::array<std::uint64_t, 2> halves{};
    std::memcpy(halves.data(), static_cast<const void*>(&element), sizeof element);
    return {halves[0], halves[1]};
}

/// Whether the steps, each from one value to another, can all be joined into a path from `first` to
/// `last`. By Euler, each value must be left as often as it is reached, and none lie apart.
inline bool form_one_path(Bits first, std::multimap<Bits, Bits> steps, Bits last)
{
    steps.emplace(last, first);
    std::vector<Bits> reached;
    reached.reserve(steps.size());
    for (const auto& step : steps) {
        reached.push_back(step.second);
    }
    std::ranges::sort(reached);
    if (!std::ranges::equal(reached, steps, {}, {}, [](const auto& step) { return step.first; })) {
        return false;
    }
    for (reached = {first}; !reached.empty();) {
        const auto [begin, end] = steps.equal_range(reached.back());
        reached.pop_back();
        std::for_each(begin, end, [&](const auto& step) { reached.push_back(step.second); });
        steps.erase(begin, end);
    }
    return steps.empty();
}

/// What happened to one word, or to one element of a vector.
template <class Element>
struct History {
    struct Call {
        Element operand{};
        Element compare{};
        Element returned{};
    };

    Element first{};
    Element last{};
    std::vector<Call> calls{};
};

/// Runs the race in each place. A word has `width` elements, and `is_right` judges each alone.
template <class Element>
void check_races(const Launch& launch, unsigned width, Values values, Where where,
                 const std::function<bool(const History<Element>&)>& is_right)
{
    const auto drawn = [&](std::size_t words, unsigned seed) {
        std::mt19937_64 random{seed};
        std::vector<Element> elements(words * width);
        std::ranges::generate(elements, [&] { return draw<Element>(values, random); });
        return elements;
    };
    constexpr std::size_t most_threads = racing_blocks * most_racers_in_block;
    const std::vector<Element> first = drawn(racing_blocks, 1);
    const std::vector<Element> arguments = drawn(2 * most_threads, 2);
    const DeviceArray<Element> given(CONTROL(arguments, drawn(2 * most_threads, 3)));
    const DeviceArray<Element> returned(most_threads * width);

    const auto check_race = [&](Place place, const auto& words) {
        const bool is_within_block = place.memory == Memory::shared || place.scope == Scope::block;
        const Race race{.place = place,
                        .blocks_per_word = is_within_block ? 1U : 4U,
                        // Each try of a loop over compare-and-swap crosses the bus.
                        .threads_per_block =
                            place.memory == Memory::mapped ? 4 : most_racers_in_block,
                        .words = words.data(),
                        .arguments = given.data(),
                        .returned = returned.data()};
        launch(race);
        const std::vector<Element> olds = returned.read();
        const std::vector<Element> last = words.read();

        std::vector<History<Element>> histories(first.size());
        for (unsigned thread = 0; thread < racing_blocks * race.threads_per_block; ++thread) {
            const unsigned word = thread / race.threads_per_block / race.blocks_per_word;
            for (unsigned element = 0; element < width; ++element) {
                const unsigned operand = (2 * thread * width) + element;
                histories[(word * width) + element].calls.push_back(
                    {arguments[operand], arguments[operand + width],
                     olds[(thread * width) + element]});
            }
        }
        std::size_t wrong_words = 0;
        for (std::size_t index = 0; index < histories.size(); ++index) {
            histories[index].first = first[index];
            histories[index].last = last[index];
            wrong_words += is_right(histories[index]) ? 0 : 1;
        }
        CHECK(wrong_words == 0);
    };
    for (const Place place : every_place) {
        if (!where(place)) {
            continue;
        }
        variant(place.name, [&] {
            if (place.memory != Memory::mapped) {
                check_race(place, DeviceArray<Element>(first));
                return;
            }
            unsupported_unless(place.scope != Scope::system ||
                                   device_attribute(cudaDevAttrHostNativeAtomicSupported) == 1,
                               "native atomics on host memory");
            check_race(place, PinnedArray<Element>(first));
        });
    }
}

/// `formula` gives what a call stores, from the old value, the operand and perhaps that to compare.
template <class Word, class Element = Word, class Function, class Formula>
void check_atomic(Function on_gpu, Formula formula, Values values = Values::any,
                  Where where = anywhere)
{
    constexpr std::size_t word_size = sizeof(Word);
    check_races<Element>(launch_of<Word>(on_gpu), word_size / sizeof(Element), values, where,
                         [=](const History<Element>& history) {
                             std::multimap<Bits, Bits> steps;
                             for (const auto& call : history.calls) {
                                 Element stored{};
                                 if constexpr (std::invocable<Formula, Element, Element>) {
                                     stored = formula(call.returned, call.operand);
                                 } else {
                                     stored = formula(call.returned, call.operand, call.compare);
                                 }
                                 steps.emplace(bits_of(call.returned), bits_of(stored));
                             }
                             return form_one_path(bits_of(history.first), std::move(steps),
                                                  bits_of(history.last));
                         });
}

/// For calls that return nothing, and whose order makes no difference to what remains.
template <class Word, class Function, class Formula>
void check_what_remains(Function on_gpu, Formula formula)
{
    check_races<Word>(launch_of<Word>(on_gpu), 1, Values::any, in_gpu_memory,
                      [=](const History<Word>& history) {
                          Word word = history.first;
                          for (const auto& call : history.calls) {
                              word = formula(word, call.operand);
                          }
                          return word == history.last;
                      });
}

inline constexpr auto exchanged = [](auto /*old*/, auto operand) { return operand; };

inline constexpr auto exchanged_if_equal = [](auto old, auto operand, auto compare) {
    return old == compare ? operand : old;
};

/// For 16-bit reals. A float has so many more digits that rounding twice does no harm.
inline constexpr auto rounded_sum = [](auto old, auto operand) {
    return static_cast<decltype(old)>(static_cast<float>(old) + static_cast<float>(operand));
};

} // namespace
