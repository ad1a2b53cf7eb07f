#pragma once

#include "model/names.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace cuconform::model {

enum class PlotKind : std::uint8_t {
    lines,    ///< `value` against a size in bytes, `x`
    bars,     ///< one `value` per series
    timeline, ///< a lane per series, busy from each point's `low` to its `high`
    profile,  ///< a `value` for each of a row of ranges, each named by its `label`
};

constexpr auto names_of(PlotKind /*tag*/)
{
    return std::to_array<std::string_view>({"lines", "bars", "timeline", "profile"});
}

struct Point {
    double x{};
    double value{};
    double low{};
    double high{};
    std::string label{};

    bool operator==(const Point&) const = default;
};

struct Series {
    std::string name{};
    std::vector<Point> points{};

    bool operator==(const Series&) const = default;
};

struct Plot {
    PlotKind kind{};
    std::string title{};
    std::string unit{};
    std::vector<Series> series{};

    bool operator==(const Plot&) const = default;
};

} // namespace cuconform::model
