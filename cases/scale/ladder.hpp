#pragma once

#include "kit/kit.hpp"

inline constexpr std::size_t GiB = 1024 * MiB; // NOLINT(readability-identifier-naming)

inline std::size_t prime_below(std::size_t number)
{
    const auto is_prime = [](std::size_t candidate) {
        std::size_t divisor = 2;
        while (divisor * divisor <= candidate && candidate % divisor != 0) {
            ++divisor;
        }
        return divisor * divisor > candidate;
    };
    while (!is_prime(--number)) {
    }
    return number;
}

struct Ladder {
    std::size_t bottom = 1; ///< a power of two
    std::size_t top{};
    std::size_t dense_until{};
};

/// Each power of two, its neighbours and a prime on the way to the next, and last a prime near the
/// top. Where the ladder is no longer dense it has one of those four for each power, in turn.
inline std::vector<std::size_t> sizes_on(const Ladder& ladder)
{
    std::vector<std::size_t> sizes;
    std::size_t turn = 0;
    for (std::size_t power = ladder.bottom; power < ladder.top; power *= 2, ++turn) {
        const std::array near{power - 1, power, power + 1, prime_below((power * 3 / 2) + 2)};
        for (std::size_t which = 0; which < near.size(); ++which) {
            const bool is_new = near[which] > (sizes.empty() ? 0 : sizes.back());
            if (is_new && near[which] < ladder.top &&
                (power <= ladder.dense_until || which == turn % near.size())) {
                sizes.push_back(near[which]);
            }
        }
    }
    sizes.push_back(prime_below(ladder.top));
    return sizes;
}

/// Where a copy or memset lies in its two buffers, in bytes. A slice has `rows` rows on both sides.
struct Layout {
    std::size_t width{};
    std::size_t height = 1;
    std::size_t depth = 1;
    std::size_t to{};
    std::size_t from{};
    std::size_t to_pitch{};
    std::size_t from_pitch{};
    std::size_t rows{};
};

inline std::string to_string(const Layout& layout)
{
    return text(layout.width, " × ", layout.height, " × ", layout.depth, " bytes, from offset ",
                layout.from, " to ", layout.to);
}

/// Bytes that must stay zero lie on both sides of every destination.
inline constexpr std::size_t guard = 4 * KiB;

/// Rows and slices get gaps, which must stay zero too. The driver asks for aligned pitches.
inline Layout laid_out(Layout layout)
{
    constexpr std::size_t alignment = 512;
    layout.to += guard;
    layout.to_pitch = ((layout.width / alignment) + 1) * alignment;
    layout.from_pitch = layout.to_pitch + (layout.height <= 3 && layout.depth <= 2 ? alignment : 0);
    layout.rows = layout.height + (layout.depth > 1 ? 1 : 0);
    return layout;
}

inline std::size_t end_of(const Layout& layout, std::size_t offset, std::size_t pitch)
{
    return offset + (pitch * ((layout.rows * (layout.depth - 1)) + layout.height - 1)) +
           layout.width;
}

/// A buffer that holds every rung of the ladder.
inline std::size_t room_for(const Ladder& ladder)
{
    return ladder.top + (128 * KiB);
}

/// The width climbs the ladder, aligned and at offsets from a ladder of their own. Then so do the
/// offset, the height and the depth, each alone. `unit` is the size of an element.
inline std::vector<Layout> rungs_of(const Ladder& ladder, int axes, std::size_t unit)
{
    const std::vector<std::size_t> offsets = sizes_on({.top = 64 * KiB, .dense_until = 64 * KiB});
    const std::size_t height = axes == 1 ? 1 : 2;
    const std::size_t depth = axes == 3 ? 2 : 1;
    const std::size_t spanned = axes == 3 ? 5 : height;
    std::vector<Layout> rungs;
    const auto add = [&](Layout layout) {
        layout.to *= unit;
        layout.width *= unit;
        layout = laid_out(layout);
        if (std::max(end_of(layout, layout.to, layout.to_pitch),
                     end_of(layout, layout.from, layout.from_pitch)) +
                guard <=
            room_for(ladder)) {
            rungs.push_back(layout);
        }
    };
    constexpr std::size_t widest_row = (2 * GiB) - MiB; // a pitch has 31 bits
    const std::size_t widest = axes == 1 ? ladder.top : std::min(ladder.top / spanned, widest_row);
    std::size_t turn = 0;
    for (const std::size_t width : sizes_on(
             {std::max(ladder.bottom / unit, std::size_t{1}), widest / unit, ladder.dense_until})) {
        const bool is_dense = width <= ladder.dense_until;
        if (++turn % 2 == 0 || is_dense) {
            add({width, height, depth});
        }
        if (turn % 2 == 1 || is_dense) {
            add({width, height, depth, offsets[turn % offsets.size()] / unit,
                 offsets[7 * turn % offsets.size()]});
        }
    }
    for (const std::size_t offset : sizes_on({ladder.bottom, ladder.top, ladder.top})) {
        add({61, height, depth, offset / unit, offset / 3});
    }
    if (axes >= 2) { // past 65,535 rows, where a grid's height ends
        for (const std::size_t rows :
             sizes_on({ladder.bottom == 1 ? 1U : 64 * KiB, 200 * KiB, 64})) {
            add({5, rows, depth});
        }
    }
    if (axes >= 2) { // rows so far apart that the last begins near the top
        Layout spread = laid_out({60, 257});
        spread.to_pitch = spread.from_pitch = ladder.top / 256 / 512 * 512;
        rungs.push_back(spread);
    }
    if (axes == 3 && ladder.bottom == 1) {
        for (const std::size_t slices : sizes_on({.top = 300, .dense_until = 8})) {
            add({5, 2, slices});
        }
    }
    return rungs;
}
