#pragma once

#include "commands/run/waiver.hpp"
#include "model/account.hpp"
#include "model/report.hpp"

// Many GPUs' reports as one result.
namespace cuconform::fleet {

inline constexpr int fleet_format = 1;

enum class NodeStatus : std::uint8_t { queued, running, done, missing };

constexpr auto names_of(NodeStatus /*tag*/)
{
    return std::to_array<std::string_view>({"queued", "running", "done", "missing"});
}

/// A node that `fleet run` was asked for.
struct Node {
    std::string name{};
    NodeStatus status{};
    std::string reason{};
    std::string job{};
};

/// Lies beside the reports, so that a merge knows of the nodes that sent none.
struct Roster {
    std::vector<Node> nodes{};
};

/// One GPU with one toolkit; or one host, if its report has no GPU.
struct Member {
    std::string host{};
    std::string gpu{};
    std::string gpu_uuid{};
    std::string driver{};
    std::string toolkit{};
    std::string report{};
};

enum class DeviationKind : std::uint8_t {
    driver,
    fact,
    verdict,
    variant,
    observation,
    measurement, ///< a bandwidth that was not measured
    time,
    bandwidth,
};

constexpr auto names_of(DeviationKind /*tag*/)
{
    return std::to_array<std::string_view>({"driver", "fact", "verdict", "variant", "observation",
                                            "measurement", "time", "bandwidth"});
}

struct Deviation {
    DeviationKind kind{};
    std::string claim{};
    std::string name{}; ///< of the fact, variant, observation or measurement
    std::string value{};
    std::string usual{};     ///< among its peers
    std::size_t peers{};     ///< that have the usual value, or that gave the median
    bool is_from_baseline{}; ///< `usual` is then the baseline's, and there are no peers
};

struct Outlier {
    Member member{};
    std::vector<Deviation> deviations{};
};

/// Members with the same verdicts and observations, that compare alike with their peers.
struct Behaviour {
    std::size_t gpus{};
    std::vector<std::string> hosts{};
    std::vector<std::string> unexpected{}; ///< claim ids
    model::Standing standing{}; ///< beside their peers; `left_out` if a waiver excuses a difference
};

struct Setup {
    std::string gpu{};
    std::string driver{};
    std::string toolkit{};
    std::size_t gpus{};
    std::vector<Behaviour> behaviours{}; ///< the most common first
};

enum class GapKind : std::uint8_t { missing, incomplete, broken, duplicate };

constexpr auto names_of(GapKind /*tag*/)
{
    return std::to_array<std::string_view>({"missing", "incomplete", "broken", "duplicate"});
}

/// A node or a file that gave the merge less than it should.
struct Gap {
    GapKind kind{};
    std::string name{};
    std::string reason{};
};

/// Things of one kind that have no evidence, for one cause.
struct Omission {
    model::Standing standing{}; ///< `unchecked` or `left_out`
    std::string kind{};         ///< as an Item's
    std::string cause{};
    std::vector<std::string> names{};
    std::vector<std::string> hosts{}; ///< on each, at least one of the names
};

struct Fleet {
    std::size_t reports{};
    std::size_t hosts{};
    std::size_t unexpected{}; ///< reports with an unexpected result
    std::vector<Outlier> outliers{};
    std::vector<Gap> gaps{};
    std::vector<Omission> omissions{};
    std::vector<Setup> setups{};
    std::vector<Member> sound{};       ///< checked, with no finding and nothing in doubt
    std::vector<std::string> claims{}; ///< that some member answered as expected
    std::vector<std::string> drain{};  ///< hosts with a finding, or a run that did not finish
    std::vector<run::WaiverUse> waivers{};
    std::vector<run::Waiver> proposals{}; ///< would excuse the findings, and what is unchecked
};

/// "gpu017 GPU-1a2b…"
std::string to_string(const Member& member);

std::size_t count_gaps(const Fleet& fleet, GapKind kind);

/// Whether it is a slow time or bandwidth, whose value differs from run to run.
bool is_slowness(const Deviation& deviation);

/// Each node, GPU, toolkit and claim. One that is amiss anywhere is not also listed as fine.
model::Account account_of(const Fleet& fleet);

/// Throws InputError, naming the cause.
Roster parse_roster(std::string_view text);

} // namespace cuconform::fleet
