#include "commands/report/plots.hpp"

#include "model/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <set>

namespace cuconform::report {
namespace {

using namespace model;

constexpr double width = 440;
constexpr double row_height = 26;
constexpr std::size_t colours = 4; // .series-0 to .series-3 in page.css

/// Maps values to a stretch of the picture.
struct Scale {
    double least;
    double most;
    double from;
    double to;
};

double place(const Scale& scale, double value)
{
    const double share = (value - scale.least) / (scale.most - scale.least);
    return scale.from +
           ((std::isfinite(share) ? std::clamp(share, 0.0, 1.0) : 0.5) * (scale.to - scale.from));
}

/// Round values from 0 to just past the plot's largest, at most six of them.
std::vector<double> ticks_for(const Plot& plot)
{
    double largest = 1e-30;
    for (const Series& series : plot.series) {
        for (const Point& point : series.points) {
            largest = std::clamp(std::max(point.value, point.high), largest, 1e30);
        }
    }
    double step = std::pow(10.0, std::floor(std::log10(largest / 5)));
    for (const double factor : {2.0, 2.5, 2.0}) {
        step *= largest > 5 * step ? factor : 1;
    }
    std::vector<double> ticks{0};
    while (ticks.back() < largest) {
        ticks.push_back(step * static_cast<double>(ticks.size()));
    }
    return ticks;
}

Element add_canvas(const Element& figure, const Plot& plot, double height)
{
    return figure.add("svg")
        .set("viewBox", fmt::format("0 0 {} {}", width, height))
        .set("role", "img")
        .set("aria-label", plot.title);
}

void add_label(const Element& svg, std::string_view anchor, double x, double y,
               std::string_view text)
{
    svg.add("text", text).set("x", x).set("y", y).set("text-anchor", anchor);
}

Element add_line(const Element& svg, std::string_view tag, double x1, double y1, double x2,
                 double y2)
{
    return svg.add(tag).set("x1", x1).set("y1", y1).set("x2", x2).set("y2", y2);
}

Element add_box(const Element& svg, std::size_t colour, double left, double right, double top)
{
    return svg.add(fmt::format("rect.series-{}", colour % colours))
        .set("x", left)
        .set("y", top + 4)
        .set("width", std::max(right - left, 1.0))
        .set("height", row_height - 8);
}

void add_legend(const Element& figure, const std::vector<std::string>& names)
{
    const Element legend = figure.add("ul.legend");
    for (std::size_t index = 0; names.size() > 1 && index < names.size(); ++index) {
        legend.add(fmt::format("li.series-{}", index % colours), names[index]);
    }
}

std::string reading_of(const Point& point, const std::string& unit)
{
    return to_string(
        Measurement{.unit = unit, .value = point.value, .low = point.low, .high = point.high});
}

/// Adds the label to those known, if it is new.
std::size_t colour_of(const std::string& label, std::vector<std::string>& known)
{
    if (std::ranges::count(known, label) == 0) {
        known.push_back(label);
    }
    return static_cast<std::size_t>(std::ranges::find(known, label) - known.begin());
}

void draw_lines(const Element& figure, const Plot& plot)
{
    constexpr double bottom = 215;
    const auto octave = [](double bytes) { return std::log2(std::max(bytes, 1.0)); };
    std::set<double> sizes;
    for (const Series& series : plot.series) {
        std::ranges::transform(series.points, std::inserter(sizes, sizes.end()), &Point::x);
    }
    if (sizes.empty()) {
        return;
    }
    const std::vector<double> ticks = ticks_for(plot);
    const Scale x{octave(*sizes.begin()), octave(*sizes.rbegin()), 48, width - 28};
    const Scale y{0, ticks.back(), bottom, 12};
    const Element svg = add_canvas(figure, plot, bottom + 25);
    for (const double tick : ticks) {
        add_line(svg, "line.grid", x.from, place(y, tick), x.to, place(y, tick));
        add_label(svg, "end", x.from - 8, place(y, tick) + 4, format_number(tick));
    }
    double free_from = 0;
    for (const double size : sizes) {
        if (const double at = place(x, octave(size)); at >= free_from) {
            add_label(svg, "middle", at, bottom + 19, format_bytes(size));
            free_from = at + 58;
        }
    }
    std::vector<std::string> names;
    for (const Series& series : plot.series) {
        const Element group = svg.add(fmt::format("g.curve.series-{}", names.size() % colours));
        names.push_back(series.name);
        std::string path;
        for (const Point& point : series.points) {
            const double at = place(x, octave(point.x));
            path += fmt::format("{:.1f},{:.1f} ", at, place(y, point.value));
            add_line(group, "line", at, place(y, point.low), at, place(y, point.high));
            group.add("circle")
                .set("cx", at)
                .set("cy", place(y, point.value))
                .set("r", 3)
                .add("title", fmt::format("{}, {}: {}", series.name, format_bytes(point.x),
                                          reading_of(point, plot.unit)));
        }
        group.add("polyline").set("points", path);
    }
    add_legend(figure, names);
}

/// A series has a bar for each point. Points with one label share a colour.
void draw_bars(const Element& figure, const Plot& plot)
{
    constexpr double letter = 6.2;
    double margin = 125;
    double bars = 0;
    double longest = 0;
    for (const Series& series : plot.series) {
        margin = std::clamp(8 + (letter * static_cast<double>(series.name.size())), margin, 300.0);
        bars += static_cast<double>(series.points.size());
        for (const Point& point : series.points) {
            longest = std::max(longest, point.value);
        }
    }
    const Scale x{0, longest, margin, width - 44};
    const Element svg = add_canvas(figure, plot, row_height * bars);
    std::vector<std::string> labels;
    double top = 0;
    for (const Series& series : plot.series) {
        add_label(svg, "end", x.from - 8, top + 17, series.name);
        for (const Point& point : series.points) {
            add_box(svg, colour_of(point.label, labels), x.from, place(x, point.value), top)
                .add("title", reading_of(point, plot.unit));
            add_label(svg, "start", place(x, point.value) + 5, top + 17,
                      format_number(point.value));
            top += row_height;
        }
    }
    add_legend(figure, labels);
}

void draw_timeline(const Element& figure, const Plot& plot)
{
    const std::vector<double> ticks = ticks_for(plot);
    const Scale x{0, ticks.back(), 72, width - 16};
    const double bottom = row_height * static_cast<double>(plot.series.size());
    const Element svg = add_canvas(figure, plot, bottom + 22);
    for (const double tick : ticks) {
        add_line(svg, "line.grid", place(x, tick), 0, place(x, tick), bottom);
        add_label(svg, "middle", place(x, tick), bottom + 16, format_number(tick));
    }
    std::vector<std::string> activities;
    double top = 0;
    for (const Series& lane : plot.series) {
        add_label(svg, "end", x.from - 8, top + 17, lane.name);
        for (const Point& point : lane.points) {
            add_box(svg, colour_of(point.label, activities), place(x, point.low),
                    place(x, point.high), top)
                .add("title",
                     fmt::format("{}: {} {}", point.label, format_number(point.value), plot.unit));
        }
        top += row_height;
    }
    add_legend(figure, activities);
}

/// A column for each range, with every fourth named where it begins.
void draw_profile(const Element& figure, const Plot& plot)
{
    constexpr double bottom = 110;
    const std::vector<double> ticks = ticks_for(plot);
    const Scale y{0, ticks.back(), bottom, 12};
    const Element svg = add_canvas(figure, plot, bottom + 25);
    for (const double tick : {0.0, ticks.back()}) {
        add_line(svg, "line.grid", 56, place(y, tick), width - 12, place(y, tick));
        add_label(svg, "end", 48, place(y, tick) + 4, fmt::format("{:.3g}", tick));
    }
    for (const Series& series : plot.series) {
        const Scale x{0, static_cast<double>(series.points.size()), 56, width - 12};
        for (std::size_t index = 0; index < series.points.size(); ++index) {
            const Point& point = series.points[index];
            const double left = place(x, static_cast<double>(index));
            if (index % 4 == 0) {
                add_label(svg, "middle", left, bottom + 19, point.label);
            }
            if (point.value > 0) {
                svg.add("rect.series-0")
                    .set("x", left)
                    .set("y", place(y, point.value))
                    .set("width", 0.85 * (place(x, 1) - x.from))
                    .set("height", bottom - place(y, point.value))
                    .add("title", fmt::format("from {}: {:.3g}", point.label, point.value));
            }
        }
    }
}

} // namespace

Element add_plot(const Element& parent, const Plot& plot)
{
    const Element figure = parent.add("figure");
    const Element caption = figure.add("figcaption");
    caption.add("strong", plot.title);
    caption.add("span.faint", fmt::format(", {} ", plot.unit));
    switch (plot.kind) {
    case PlotKind::lines:
        draw_lines(figure, plot);
        break;
    case PlotKind::bars:
        draw_bars(figure, plot);
        break;
    case PlotKind::timeline:
        draw_timeline(figure, plot);
        break;
    case PlotKind::profile:
        draw_profile(figure, plot);
        break;
    }
    return caption;
}

} // namespace cuconform::report
