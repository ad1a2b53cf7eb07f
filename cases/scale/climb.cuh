#pragma once

#include "pattern.cuh"

/// One rung, as the calls take it.
struct Transfer : Layout {
    void* destination{};
    void* source{};
    cudaMemcpyKind kind{};
    cudaStream_t stream{}; ///< it is ordered with the default stream, where the checks run
};

/// A function that copies or sets memory.
struct Mover {
    std::string name{};
    int axes{};
    void (*move)(const Transfer&){};
    cudaMemcpyKind only = cudaMemcpyDefault; ///< its direction, if it has but one
    std::size_t unit = 1;                    ///< the size of its elements
    Word repeated{};                         ///< what a memset sets, repeated to fill a word
};

using Movers = std::vector<Mover>;

/// A mover's name and call. In the call, `t` is the transfer.
#define MOVER(axes, function, ...)                                                                 \
    #function, axes, [](const Transfer& t) { MUST(function(__VA_ARGS__)); }

inline constexpr Ladder small_ladder{.top = 12 * MiB, .dense_until = 256 * KiB};

/// Shorter, since the host is slower to reach.
inline constexpr Ladder host_ladder{.top = 5 * MiB, .dense_until = 128 * KiB};

inline cudaMemcpyKind kind_of(Residence from, Residence to)
{
    if (from == Residence::device) {
        return to == Residence::device ? cudaMemcpyDeviceToDevice : cudaMemcpyDeviceToHost;
    }
    return to == Residence::device ? cudaMemcpyHostToDevice : cudaMemcpyHostToHost;
}

/// The names of those that can serve either direction between two kinds of memory, for `.about`.
inline std::vector<std::string> functions_of(const Movers& movers, Residence one, Residence other)
{
    std::vector<std::string> names;
    for (const Mover& mover : movers) {
        if (mover.only == cudaMemcpyDefault || mover.only == kind_of(one, other) ||
            mover.only == kind_of(other, one)) {
            names.push_back(mover.name);
        }
    }
    return names;
}

inline Movers linear_of(Movers movers)
{
    std::erase_if(movers, [](const Mover& mover) { return mover.axes > 1; });
    return movers;
}

/// Takes each mover up the ladder. At its foot, each also moves `pieces` small pieces in a row.
inline void climb(const Movers& movers, const Ladder& ladder, const LargeMemory& from,
                  const LargeMemory& to, std::size_t pieces)
{
    const Stream stream;
    Inspector inspector{to};
    const cudaMemcpyKind kind = kind_of(from.residence, to.residence);
    const std::string route = text(" from ", from.residence, " to ", to.residence);
    for (const Mover& mover : movers) {
        if (mover.only != cudaMemcpyDefault && mover.only != kind) {
            continue;
        }
        const auto move = [&](const Layout& at) {
            if (kind == cudaMemcpyHostToHost) {
                synchronize(); // the host may copy at once, and overtake the last check
            }
            mover.move({at, to.bytes.get() + at.to, from.bytes.get() + at.from, kind, stream});
        };
        variant(mover.name + (mover.repeated == 0 ? route : ""), [&] {
            for (const Layout& rung : rungs_of(ladder, mover.axes, mover.unit)) {
                move(rung);
                inspector.inspect({rung, mover.repeated});
            }
            constexpr std::size_t piece = 52;
            for (std::size_t at = 0; at < pieces * piece; at += piece) {
                move(laid_out({.width = piece, .to = at, .from = at}));
            }
            inspector.inspect({laid_out({.width = pieces * piece}), mover.repeated});
            inspector.check();
        });
    }
}

/// Copies from `first` to `second` and, if they differ in kind, the other way.
inline void check_both_ways(const Movers& movers, const LargeMemory& first,
                            const LargeMemory& second, const Ladder& ladder, std::size_t pieces)
{
    const auto copy = [&](const LargeMemory& from, const LargeMemory& to) {
        fill(from, true);
        fill(to, false);
        climb(movers, ladder, from, to, pieces);
    };
    copy(first, second);
    if (first.residence != second.residence) {
        copy(second, first);
    }
}

inline void check_copies(const Movers& movers, Residence one, Residence other, const Ladder& ladder,
                         std::size_t pieces = 0)
{
    const LargeMemory first = large_memory(one, room_for(ladder));
    const LargeMemory second = large_memory(other, room_for(ladder));
    check_both_ways(movers, first, second, ladder, pieces);
}
