#include "kit/measure.hpp"

#include "kit/describe.hpp"
#include "kit/recorder.hpp"
#include "model/quantities.hpp"

#include <sys/ioctl.h>

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cuconform::kit {
namespace {

/// How many of the sorted samples, at each end, lie outside the median's 99% interval. The count
/// below the true median is binomial whatever the distribution, so nothing is assumed about it.
std::size_t samples_outside_interval(std::size_t count)
{
    constexpr double tail = 0.005;
    const auto trials = static_cast<double>(count);
    double log_chance = -trials * std::numbers::ln2;
    double cumulative = std::exp(log_chance);
    for (std::size_t outside = 0;; ++outside) {
        const auto below = static_cast<double>(outside);
        log_chance += std::log((trials - below) / (below + 1));
        cumulative += std::exp(log_chance);
        if (cumulative > tail) {
            return outside;
        }
    }
}

} // namespace

bool operator==(double value, const Range& range)
{
    return value >= range.low && value <= range.high;
}

Range between(double low, double high)
{
    return {low, high};
}

Range within_percent(double percent, double centre)
{
    return {centre * (1 - (percent / 100)), centre * (1 + (percent / 100))};
}

std::string to_string(const Range& range)
{
    return text(model::format_number(range.low), " to ", model::format_number(range.high));
}

Samples::Samples(std::string name, std::string unit, std::vector<double> values)
    : values_{std::move(values)}
{
    constexpr std::size_t fewest_for_interval = 8;
    if (values_.size() < fewest_for_interval ||
        !std::ranges::all_of(values_, [](double value) { return std::isfinite(value); })) {
        throw std::runtime_error{text("\"", name, "\" needs at least ", fewest_for_interval,
                                      " samples, all of them finite")};
    }
    std::vector<double> sorted = values_;
    std::ranges::sort(sorted);
    const std::size_t count = sorted.size();
    const std::size_t outside = samples_outside_interval(count);
    summary_ = {.name = std::move(name),
                .unit = std::move(unit),
                .value = (sorted[(count - 1) / 2] + sorted[count / 2]) / 2,
                .low = sorted[outside],
                .high = sorted[count - 1 - outside],
                .samples = static_cast<int>(count)};
}

bool Samples::operator>(double threshold) const
{
    return decide(summary_.low > threshold, summary_.high <= threshold,
                  model::format_number(threshold));
}

bool Samples::operator<(double threshold) const
{
    return decide(summary_.high < threshold, summary_.low >= threshold,
                  model::format_number(threshold));
}

bool Samples::operator==(const Range& range) const
{
    return decide(summary_.low >= range.low && summary_.high <= range.high,
                  summary_.high < range.low || summary_.low > range.high,
                  "an end of " + to_string(range));
}

bool Samples::decide(bool is_surely_so, bool is_surely_not, const std::string& threshold) const
{
    if (!is_surely_so && !is_surely_not) {
        throw Undecided{
            model::Verdict::inconclusive,
            text(summary_.name, " is ", to_string(summary_), ", which straddles ", threshold)};
    }
    return is_surely_so;
}

std::string to_string(const Samples& samples)
{
    return to_string(samples.summary());
}

Samples derived(std::string name, std::string unit, std::vector<double> values)
{
    Samples samples{std::move(name), std::move(unit), std::move(values)};
    Recorder::current().add_measurement(samples.summary());
    return samples;
}

std::vector<Samples> measure_each(const std::string& unit, std::span<const Sampler> samplers,
                                  Rounds rounds)
{
    std::vector<std::vector<double>> values(samplers.size());
    for (int round = -rounds.warm_up; round < rounds.kept; ++round) {
        for (std::size_t index = 0; index < samplers.size(); ++index) {
            const double value = samplers[index].take();
            if (round >= 0) {
                values[index].push_back(value);
            }
        }
    }
    std::vector<Samples> all;
    all.reserve(samplers.size());
    for (std::size_t index = 0; index < samplers.size(); ++index) {
        all.push_back(derived(samplers[index].name, unit, std::move(values[index])));
    }
    return all;
}

Samples measure(const std::string& name, const std::string& unit,
                const std::function<double()>& take)
{
    return measure(unit, {{name, take}}).front();
}

Samples ratio(const Samples& numerator, const Samples& denominator)
{
    std::vector<double> ratios = numerator.values();
    for (std::size_t round = 0; round < ratios.size(); ++round) {
        ratios[round] /= denominator.values().at(round);
    }
    return derived(numerator.summary().name + " / " + denominator.summary().name, "×",
                   std::move(ratios));
}

void measured_once(std::string name, std::string unit, double value)
{
    Recorder::current().add_measurement({std::move(name), std::move(unit), value, value, value, 1});
}

std::vector<Sampler> yardsticks()
{
    // A call that stays in the driver's library mostly takes locks and looks things up.
    const auto compute = [] {
        std::mutex mutex;
        std::map<unsigned, unsigned> table;
        for (unsigned key = 0; key < 256; ++key) {
            const std::scoped_lock lock{mutex};
            ++table[key * 2'654'435'761U];
        }
    };
    const auto call_the_system = [] {
        for (int call = 0; call < 16; ++call) {
            ioctl(-1, 0); // NOLINT(*-vararg): it fails, once it has entered the kernel
        }
    };
    return {
        {text(model::yardstick_mark, "computing"), [=] { return 1e6 * seconds_taken(compute); }},
        {text(model::yardstick_mark, "system calls"),
         [=] { return 1e6 * seconds_taken(call_the_system); }}};
}

double seconds_taken(const std::function<void()>& work)
{
    const auto began = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double>{std::chrono::steady_clock::now() - began}.count();
}

double gigabytes_per_second(std::size_t bytes, const std::function<void()>& work)
{
    return static_cast<double>(bytes) / 1e9 / seconds_taken(work);
}

} // namespace cuconform::kit
