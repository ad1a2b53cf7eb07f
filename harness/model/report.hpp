#pragma once

#include "model/account.hpp"
#include "model/environment.hpp"
#include "model/outcome.hpp"

namespace cuconform::model {

inline constexpr int report_format = 1;

/// How the errata that apply in the run's environment bear on a result.
enum class ErratumStatus : std::uint8_t {
    absent,     ///< none applies, or the claim was not decided
    matches,    ///< refuted just as an erratum says
    differs,    ///< refuted, but not as any erratum says
    superseded, ///< holds despite its erratum
};

constexpr auto names_of(ErratumStatus /*tag*/)
{
    return std::to_array<std::string_view>({"absent", "matches", "differs", "superseded"});
}

/// One or more runs of a claim that ended alike.
struct Attempt {
    Outcome outcome{};
    bool alone{};
    int times = 1;

    bool operator==(const Attempt&) const = default;
};

struct Result {
    Claim claim{};
    Outcome outcome{};
    bool planned = true;
    bool expected = true;
    bool flaky{};
    ErratumStatus erratum{};
    std::string correction{};
    std::vector<Attempt> attempts{}; ///< empty when the claim ran once
    std::string waiver{};            ///< the reason for which it counts as expected after all
    std::string code_digest{};       ///< a baseline has this in place of the claim's code

    bool operator==(const Result&) const = default;
};

/// The verdict, or "flaky" where runs disagreed.
inline std::string label(const Result& result)
{
    return std::string{result.flaky ? "flaky" : name_of(result.outcome.verdict)};
}

/// Changes when the claim's code does.
std::string digest_of_code(const Result& result);

/// The flags that decide what is run and how it is judged.
struct Options {
    std::vector<std::string> patterns{};
    std::vector<std::string> excluded{}; ///< patterns too
    std::vector<std::string> devices{};
    std::vector<std::string> toolkits{};
    std::vector<std::string> suites{}; ///< the names of the user's own
    bool quick{};
    bool thorough{};
    bool no_gpu{};
    bool allow_faults{};
    bool isolate{};
    bool strict_timings{};
    std::optional<std::uint64_t> shuffle{};
    int repeat = 1;
    double timeout = 30;
    std::vector<std::string> unused{}; ///< the ids that --for rules out, in order

    bool operator==(const Options&) const = default;
};

/// Whether a run with these options reports on the claim at all.
inline bool is_selected(const Options& options, const Claim& claim)
{
    return (claim.quick || !options.quick) && is_selected(options.patterns, claim.id);
}

/// The first of the user's suites that `earlier` had and `later` lacks; empty if there is none.
std::string dropped_suite(const Options& earlier, const Options& later);

inline constexpr const char* unused_by_program = "not used by the program of --for";
inline constexpr const char* excluded_by_pattern = "named by --exclude";

/// How a flag keeps a selected claim from running; empty if none does.
std::string flag_against(const Options& options, const Claim& claim);

/// Why a run could not do what it planned.
struct Problem {
    std::string cause{};
    std::string fix{};
    bool blames_toolkit{}; ///< an older toolkit might work; not stored

    bool operator==(const Problem&) const = default;
};

/// How far CUDA gets on one GPU with one toolkit.
struct Checkup {
    Environment environment{};
    std::optional<Problem> problem{};
};

struct Report {
    bool is_baseline{}; ///< the bulk is left out, and so is what tells the machine
    bool complete{};
    std::optional<Problem> problem{};
    std::string started{};
    double seconds{};
    int processes{};       ///< workers
    int child_processes{}; ///< what their claims started
    Options options{};
    Environment environment{};
    std::vector<Result> results{};
    int slot = 1; ///< which of its setup's folders it lies in; not stored

    bool operator==(const Report&) const = default;
};

/// The setup's folder, with ".2" for the second slot and so on.
std::string folder_of(const Report& report);

/// Each claim that the run lists, and the run itself if it gave no answer.
Account account_of(const Report& report);

} // namespace cuconform::model
