#pragma once

#include "model/outcome.hpp"

#include <chrono>
#include <functional>
#include <span>

namespace cuconform::kit {

/// The bounds of "about": `CHECK(rate == within_percent(25, 8.0))`.
struct Range {
    double low{};
    double high{};
};

bool operator==(double value, const Range& range);

Range between(double low, double high);
Range within_percent(double percent, double centre);
std::string to_string(const Range& range);

/// Samples of one quantity. A comparison with a threshold uses the 99% confidence interval of
/// their median, and ends the variant as inconclusive if the interval straddles the threshold.
class Samples {
public:
    Samples() = default;
    Samples(std::string name, std::string unit, std::vector<double> values);

    [[nodiscard]] const model::Measurement& summary() const { return summary_; }
    [[nodiscard]] const std::vector<double>& values() const { return values_; }
    [[nodiscard]] double median() const { return summary_.value; }

    bool operator>(double threshold) const;
    bool operator<(double threshold) const;
    bool operator==(const Range& range) const;

private:
    [[nodiscard]] bool decide(bool is_surely_so, bool is_surely_not,
                              const std::string& threshold) const;

    model::Measurement summary_;
    std::vector<double> values_;
};

std::string to_string(const Samples& samples);

/// One thing to measure: `take` returns one sample.
struct Sampler {
    std::string name;
    std::function<double()> take;
};

struct Rounds {
    int warm_up = 2;
    int kept = 15;
};

/// For samples that take milliseconds. The interval is as sure, but spans them all.
inline constexpr Rounds few_rounds{1, 9};

/// Warms up, then samples each in turn, round after round, so that drift hits all alike.
/// Records each in the report.
std::vector<Samples> measure_each(const std::string& unit, std::span<const Sampler> samplers,
                                  Rounds rounds = {});

/// `auto [pinned, pageable] = measure("GB/s", {{"pinned", f}, {"pageable", g}});`
template <std::size_t count>
std::array<Samples, count> measure(const std::string& unit,
                                   const Sampler (&samplers)[count], // NOLINT(*-c-arrays)
                                   Rounds rounds = {})
{
    std::vector<Samples> measured = measure_each(unit, samplers, rounds);
    std::array<Samples, count> all;
    std::move(measured.begin(), measured.end(), all.begin());
    return all;
}

Samples measure(const std::string& name, const std::string& unit,
                const std::function<double()>& take);

/// The ratio round by round, of samples that were measured together. Records it in the report.
Samples ratio(const Samples& numerator, const Samples& denominator);

/// Records samples that the case worked out itself, round by round, from others.
Samples derived(std::string name, std::string unit, std::vector<double> values);

/// Records what a process can measure only once, such as its start-up.
void measured_once(std::string name, std::string unit, double value);

/// Work of a fixed size that makes no call of CUDA, in µs. Measured beside a claim's costs, it
/// tells a diff how much slower the host itself is.
std::vector<Sampler> yardsticks();

/// By the host's clock. The work must wait for the GPU itself.
double seconds_taken(const std::function<void()>& work);
double gigabytes_per_second(std::size_t bytes, const std::function<void()>& work);

} // namespace cuconform::kit
