#pragma once

#include "commands/fleet/fleet.hpp"
#include "commands/run/referee.hpp"

#include <chrono>
#include <set>
#include <unordered_set>

// The little that a merge keeps of each report. Whatever reports have in common is stored once.
namespace cuconform::fleet {

/// In rising order of how much it tells.
enum class AnswerState : std::uint8_t {
    left_out,         ///< by a flag
    skipped,          ///< planned, and not run
    lacks_second_gpu, ///< it needs a second GPU, and the run saw none
    doubtful,
    waived,
    unexpected,
    as_expected, ///< only these are compared, so a waiver changes no vote
};

/// A variant, an observation or a measurement, by its name.
using Detail = std::pair<DeviationKind, std::string>;

/// One result, without what differs from run to run.
struct Answer {
    std::string claim{};
    AnswerState state{};
    std::string text{};                      ///< the verdict, or why there is none
    std::map<Detail, std::string> details{}; ///< an empty value is compared with none
    std::vector<std::string> seen{};         ///< as in its Symptom
    bool needs_seen{};
    bool is_decided{};
    bool is_quick{};
    bool needs_gpu{};
    bool needs_neighbour{};

    auto operator<=>(const Answer&) const = default;
};

/// In order of their claims.
using Answers = std::vector<const Answer*>;

/// What GPUs of one model should have in common.
struct Traits {
    std::string architecture{};
    std::string driver{};
    std::string driver_cuda{};
    std::string kernel_module{};
    std::string pcie_link{};
    std::string cuconform{};
    std::map<std::string, std::string> attributes{};

    auto operator<=>(const Traits&) const = default;
};

/// A bandwidth or a time that a claim measures.
struct Metric {
    std::string claim{};
    std::string name{};
    std::string unit{};

    auto operator<=>(const Metric&) const = default;
};

/// The pointers are into an InternPool.
struct RunSummary {
    Member member{};
    std::string started{};
    std::optional<std::chrono::sys_days> day{}; ///< of `started`, if that is a date
    std::string problem{};
    model::Options options{};
    int gpu_count{}; ///< of the node; 0 if the run does not tell
    const Traits* traits{};
    const Answers* answers{};
    std::vector<std::pair<const Metric*, double>> readings{};
    std::vector<run::Objection> objections{}; ///< against a baseline
};

/// Holds one copy of each value, so that equal values have equal addresses.
struct InternPool {
    struct ByClaim {
        std::size_t operator()(const Answer& answer) const
        {
            return std::hash<std::string>{}(answer.claim);
        }
    };

    std::unordered_set<Answer, ByClaim> answers{};
    std::set<Answers> answer_lists{};
    std::set<Traits> traits{};
    std::set<Metric> metrics{};
};

inline constexpr std::string_view bandwidth_unit = "GB/s";

/// Results that lie further apart are not of one state of the fleet.
inline constexpr std::chrono::days longest_span{30};

/// One for each result. Measured claims' verdicts are kept only with `strict_timings`.
std::vector<Answer> answers_in(const model::Report& report, bool strict_timings);

RunSummary summarize(const model::Report& report, const std::vector<Answer>& its_answers,
                     const std::string& file, InternPool& pool);

bool has_run(const Answer* answer);

/// Whether a run with these options reports on the answer's claim.
bool asks_for(const model::Options& options, const Answer& answer);

bool has_gpu(const RunSummary& summary);

} // namespace cuconform::fleet
