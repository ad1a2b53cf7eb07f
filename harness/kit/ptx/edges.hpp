#pragma once

#include "kit/ptx/type.hpp"

#include <span>
#include <vector>

// The values on which instructions are tried.
namespace cuconform::kit::ptx {

/// The same numbers from a seed on every host, which <random>'s distributions do not promise.
class Random {
public:
    explicit Random(Bits seed) : state_{seed} {}

    Bits next();
    std::size_t below(std::size_t limit) { return next() % limit; }
    bool in_percent(std::size_t share) { return below(100) < share; }

    template <class Items>
    const auto& one_of(const Items& items)
    {
        return items.at(below(items.size()));
    }

private:
    Bits state_;
};

/// Types that have the same edges share their inputs. This gives the first such type.
Type input_type(Type type);

/// Each thread of a kernel has inputs of its own, in four slots for each type. Slots 0 and 1 hold
/// every pair of the type's edges. The others hold edges and other values, by chance.
inline constexpr std::size_t edge_count = 32;
inline constexpr std::size_t threads = edge_count * edge_count;
inline constexpr std::size_t slots = 4;

/// All of them, as the kernels read them.
const std::vector<Bits>& all_inputs();

/// Where thread 0 has that input.
std::size_t place_of_input(Type type, std::size_t slot);

/// That input, of each thread.
std::span<const Bits> inputs_of(Type type, std::size_t slot);

/// An edge, a power of two, a mask or the like.
Bits some_constant(Type type, Random& random);

} // namespace cuconform::kit::ptx
