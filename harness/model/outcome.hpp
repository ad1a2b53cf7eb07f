#pragma once

#include "model/names.hpp"
#include "model/plot.hpp"

#include <map>
#include <optional>

namespace cuconform::model {

/// In rising order of badness: a claim takes the greatest verdict of its variants.
enum class Verdict : std::uint8_t { not_run, unsupported, holds, inconclusive, refuted, error };

constexpr auto names_of(Verdict /*tag*/)
{
    return std::to_array<std::string_view>(
        {"not-run", "unsupported", "holds", "inconclusive", "refuted", "error"});
}

/// The order in which reports list verdicts.
inline constexpr std::array all_verdicts{Verdict::holds,        Verdict::refuted,
                                         Verdict::inconclusive, Verdict::unsupported,
                                         Verdict::not_run,      Verdict::error};

/// The name of the variant that takes the checks made outside any other.
inline constexpr std::string_view default_variant = "default";

/// In a reason, this leads the other work that was seen to get in the claim's way.
inline constexpr std::string_view contention_mark = "contention: ";

/// Starts the reason of a variant that a call held up, by blocking where it should not.
inline constexpr std::string_view blocked_mark = "a gate expired";

/// Starts the name of a measurement of the host alone, against which a claim's costs are read.
inline constexpr std::string_view yardstick_mark = "yardstick: ";

/// What a variant needs, and lacks on a machine with one GPU.
inline constexpr std::string_view second_gpu = "a second GPU";

struct Check {
    bool passed{};
    std::string expression{};
    std::string seen{};
    std::string expected{};

    bool operator==(const Check&) const = default;
};

/// Text that backs a verdict, such as a compiler's message. It may differ between runs.
struct Evidence {
    std::string label{};
    std::string text{};

    bool operator==(const Evidence&) const = default;
};

struct Variant {
    std::string name{};
    Verdict verdict{};
    std::string reason{};
    int checks_run{};
    std::vector<Check> checks{}; ///< the first few that passed and the first few that failed
    std::vector<Evidence> evidence{};

    bool operator==(const Variant&) const = default;
};

/// A median, and the bounds of its 99% confidence interval.
struct Measurement {
    std::string name{};
    std::string unit{};
    double value{};
    double low{};
    double high{};
    int samples{};

    bool operator==(const Measurement&) const = default;
};

/// What one run of one claim's experiment gave.
struct Outcome {
    Verdict verdict{};
    std::string reason{};
    std::vector<Variant> variants{};
    std::map<std::string, std::string> observations{};
    std::vector<Measurement> measurements{};
    std::vector<Plot> plots{};
    std::string output{}; ///< the end of what the worker printed, kept for errors
    double seconds{};

    bool operator==(const Outcome&) const = default;
};

/// A variant that fails, and the value it sees. Races and measurements give no value.
struct Failure {
    std::string variant{};
    std::optional<std::string> value{};
    bool operator==(const Failure&) const = default;
};

/// Whether the verdict answers the statement.
bool is_decided(Verdict verdict);

/// Whether the claim and each of its variants is decided, so that no part stopped early.
bool ran_through(const Outcome& outcome);

/// The variant with the distinct values that its failed checks saw.
Failure failure_of(const Variant& variant);

/// The failure of each refuted variant.
std::vector<Failure> failures_of(const Outcome& outcome);

} // namespace cuconform::model
