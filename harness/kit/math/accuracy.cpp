#include "kit/math/accuracy.hpp"

#include "kit/check.hpp"
#include "kit/host.hpp"
#include "kit/measure.hpp"
#include "kit/recorder.hpp"

#include <algorithm>
#include <iomanip>
#include <sstream>

namespace cuconform::kit {
namespace {

/// Inside the tolerance's range, or outside.
using Side = WorstError RangeErrors::*;

std::string hexadecimal(std::uint64_t word, unsigned digits)
{
    std::ostringstream out;
    out << std::hex << std::setfill('0') << std::setw(static_cast<int>(digits))
        << (word >> (64 - (4 * digits)));
    return out.str();
}

std::string unit_of(const ErrorLimit& limit)
{
    if (limit.measure == ErrorMeasure::absolute || limit.measure == ErrorMeasure::relative) {
        return limit.measure == ErrorMeasure::absolute ? "absolute" : "relative";
    }
    return limit.growth > 0 ? text("ulps beyond ", limit.growth, " |x|") : "ulps";
}

/// JSON has no infinity.
double storable(double error)
{
    return std::min(error, 1e30);
}

WorstError worst_on(Side side, const MathErrors& errors)
{
    WorstError worst;
    for (const RangeErrors& range : errors.ranges) {
        keep_worse(worst, range.*side);
    }
    return worst;
}

void plot_errors(Side side, const MathErrors& errors, const ErrorLimit& limit)
{
    model::Series series{"worst error"};
    for (std::size_t range = 0; range < model::range_count; ++range) {
        series.points.push_back({.value = storable((errors.ranges.at(range).*side).error),
                                 .label = model::start_of_range(range)});
    }
    Recorder::current().add_plot(
        {model::PlotKind::profile, "The worst error across x", unit_of(limit), {series}});
}

void check_side(Side side, const Implementation& function, const MathErrors& errors,
                const ErrorLimit& limit)
{
    const WorstError worst = worst_on(side, errors);
    evidence("inputs", errors.inputs);
    if (worst.error > 0) {
        plot_errors(side, errors, limit);
        std::ostringstream result;
        result << std::hexfloat << function.results_for({worst.at}).front();
        evidence("worst input",
                 text(describe_operands(worst.at, errors.takes), " gives ", result.str()));
    }
    detail::judge({.passed = worst.error <= limit.most,
                   .expression = text("worst error (", unit_of(limit), ") <= ", limit.most),
                   .left = describe(worst.error),
                   .relation = "<=",
                   .right = describe(limit.most)});
}

void record_results(const std::string& name, const MathErrors& errors, const Tolerance& tolerance)
{
    model::Digest digest{name, errors.inputs};
    std::uint64_t of_all = 0;
    std::uint64_t misrounded = 0;
    for (const RangeErrors& range : errors.ranges) {
        digest.by_range += hexadecimal(stirred(range.digest), 4);
        of_all = stirred(of_all + range.digest);
        misrounded += range.misrounded;
    }
    digest.of_all = hexadecimal(of_all, 16);
    for (const auto& [what, value] : model::observations_of(digest)) {
        detail::observe(what, value);
    }
    // These depend on the reference too, so they are no observations.
    if (misrounded > 0) {
        const bool is_inside = tolerance.inside.measure != ErrorMeasure::none;
        const Side side = is_inside ? &RangeErrors::inside : &RangeErrors::outside;
        measured_once(std::string{model::worst_error},
                      unit_of(is_inside ? tolerance.inside : tolerance.outside),
                      storable(worst_on(side, errors).error));
        measured_once(std::string{model::misrounded}, "%",
                      100 * static_cast<double>(misrounded) /
                          static_cast<double>(errors.input_count));
    }
}

std::vector<double> results_under_control(const Implementation& function,
                                          std::vector<Operands> inputs)
{
    if (detail::hooks().is_changed("each input → the next")) {
        std::ranges::rotate(inputs, inputs.begin() + 1);
    }
    return function.results_for(inputs);
}

} // namespace

void keep_worse(WorstError& kept, const WorstError& other)
{
    if (other.error > kept.error) {
        kept = other;
    }
}

void check_errors(const Implementation& function, const MathErrors& errors,
                  const Tolerance& tolerance)
{
    record_results(function.name, errors, tolerance);
    const bool has_inside = tolerance.inside.measure != ErrorMeasure::none;
    if (has_inside) {
        variant("accuracy",
                [&] { check_side(&RangeErrors::inside, function, errors, tolerance.inside); });
    }
    if (tolerance.outside.measure != ErrorMeasure::none) {
        variant(has_inside ? "accuracy outside the range" : "accuracy",
                [&] { check_side(&RangeErrors::outside, function, errors, tolerance.outside); });
    }
}

void check_accuracy(const Implementation& function, const std::vector<Operands>& inputs,
                    const TrueValue& truth, const Tolerance& tolerance)
{
    constexpr unsigned threads = 8;
    const std::vector<double> results = results_under_control(function, inputs);
    std::array<MathErrors, threads> shares;
    in_threads(threads, [&](unsigned thread) {
        for (std::size_t index = thread; index < inputs.size(); index += threads) {
            const Operands& operands = inputs[index];
            const bool is_within = is_inside(tolerance, operands);
            const auto [error, is_misrounded] =
                deviation_of(results.at(index), truth, operands, function.format,
                             is_within ? tolerance.inside : tolerance.outside);
            RangeErrors& range = shares.at(thread).ranges.at(model::range_of(operands.x));
            range.digest += stirred(stirred(index) + plain_bits(results[index], function.format));
            range.misrounded += is_misrounded ? 1 : 0;
            keep_worse(is_within ? range.inside : range.outside, {error, operands});
        }
    });
    MathErrors errors{text(inputs.size(), " inputs"), inputs.size(), truth.takes};
    for (const MathErrors& share : shares) {
        for (std::size_t at = 0; at < model::range_count; ++at) {
            RangeErrors& range = errors.ranges.at(at);
            range.digest += share.ranges.at(at).digest;
            range.misrounded += share.ranges.at(at).misrounded;
            keep_worse(range.inside, share.ranges.at(at).inside);
            keep_worse(range.outside, share.ranges.at(at).outside);
        }
    }
    check_errors(function, errors, tolerance);
}

void check_special_values(const Implementation& function, Takes takes, const SpecialValues& values)
{
    if (values.empty()) {
        return;
    }
    std::vector<Operands> inputs;
    std::ranges::transform(values, std::back_inserter(inputs), &SpecialValue::operands);
    const std::vector<double> results = results_under_control(function, inputs);
    variant("special values", [&] {
        for (std::size_t index = 0; index < values.size(); ++index) {
            const auto& [operands, listed] = values[index];
            const double seen = results.at(index);
            detail::judge(
                {.passed = plain_bits(seen, function.format) == plain_bits(listed, function.format),
                 .expression = text(function.name, " at ", describe_operands(operands, takes)),
                 .left = describe(seen),
                 .relation = "==",
                 .right = describe(listed)});
        }
    });
}

} // namespace cuconform::kit
