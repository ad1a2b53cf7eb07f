#include "commands/fleet/rules.hpp"

#include "commands/fleet/facts.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::fleet {
namespace {

using namespace model;

bool is_unfinished(const Entry* entry)
{
    return !entry->summary.problem.empty();
}

bool tested_its_gpu(const Entry* entry)
{
    return has_gpu(entry->summary) &&
           std::ranges::any_of(*entry->summary.answers, [](const Answer* answer) {
               return answer->needs_gpu && has_run(answer);
           });
}

void doubt_node(const Peers& of_host, const std::string& cause, const run::Symptom& symptom,
                Findings& findings)
{
    for (Entry* entry : of_host) {
        findings.add_doubt(*entry, {"node", entry->summary.member.host, cause}, symptom);
    }
}

std::size_t gpus_tested_on(const Peers& of_host)
{
    return static_cast<std::size_t>(
        std::ranges::count_if(split_by(of_host, &Member::gpu_uuid), [](const auto& gpu) {
            return std::ranges::any_of(gpu.second, tested_its_gpu);
        }));
}

/// A run may see fewer GPUs than its node has, as in a container. So a node owes as many as it
/// sees, and as many as most nodes tested that see no more than it does.
void doubt_untested_gpus(const Groups& hosts, Findings& findings)
{
    struct NodeCoverage {
        const Peers* entries{};
        std::size_t tested{};
    };
    std::map<std::pair<std::string_view, int>, std::vector<NodeCoverage>> alike;
    std::map<std::string_view, int> most_seen;
    bool is_any_tested = false;
    for (const auto& [host, entries] : hosts) {
        const RunSummary& last = entries.back()->summary; // one with a GPU, if there is any
        const std::size_t tested = gpus_tested_on(entries);
        is_any_tested = is_any_tested || tested > 0;
        most_seen[last.member.gpu] = std::max(most_seen[last.member.gpu], last.gpu_count);
        if (std::ranges::none_of(entries, is_unfinished)) {
            alike[{last.member.gpu, last.gpu_count}].push_back({&entries, tested});
        }
    }
    if (!is_any_tested) {
        return;
    }
    for (auto& [kind, nodes] : alike) {
        const auto& [gpu, seen] = kind;
        std::ranges::sort(nodes, {}, &NodeCoverage::tested);
        const auto owed = std::max({static_cast<std::size_t>(seen > 0 ? seen : most_seen[gpu]),
                                    nodes[nodes.size() / 2].tested, std::size_t{1}});
        for (const auto& [entries, tested] : nodes) {
            if (tested < owed) {
                doubt_node(*entries,
                           tested == 0 ? "it tested no GPU"
                                       : fmt::format("it tested {} of {} GPUs", tested, owed),
                           symptom_of_fact(FleetFact::gpus_tested, std::to_string(tested)),
                           findings);
            }
        }
    }
}

/// Each GPU owes the toolkits that another GPU of its node ran, or half of the nodes.
void doubt_untested_toolkits(const Peers& of_model, Findings& findings)
{
    const Groups hosts = split_by(of_model, &Member::host);
    std::set<std::string_view> common;
    for (const auto& [toolkit, entries] : split_by(of_model, &Member::toolkit)) {
        if (2 * split_by(entries, &Member::host).size() >= hosts.size()) {
            common.insert(toolkit);
        }
    }
    for (const auto& [host, of_host] : hosts) {
        std::set<std::string_view> owed = common;
        for (const Entry* entry : of_host) {
            owed.insert(entry->summary.member.toolkit);
        }
        for (const auto& [uuid, of_gpu] : split_by(of_host, &Member::gpu_uuid)) {
            const Groups own = split_by(of_gpu, &Member::toolkit);
            for (const std::string_view toolkit : owed) {
                for (Entry* entry : own.contains(toolkit) ? Peers{} : of_gpu) {
                    const Member& member = entry->summary.member;
                    findings.add_doubt(
                        *entry, {"toolkit", std::string{toolkit}, "a GPU has no report of it"},
                        symptom_of_fact(FleetFact::toolkit, member.toolkit));
                }
            }
        }
    }
}

/// Whether they are all of one node, which is then doubted.
bool doubt_if_alone(const Peers& peers, FleetFact fact, std::string_view value, Findings& findings)
{
    if (split_by(peers, &Member::host).size() > 1) {
        return false;
    }
    doubt_node(peers,
               fmt::format("no other node has {} {} to compare it with",
                           fact == FleetFact::gpu ? "the GPU" : "its GPU and toolkit", value),
               symptom_of_fact(fact, value), findings);
    return true;
}

} // namespace

void check_coverage(const Peers& all, Standard standard, Findings& findings)
{
    doubt_untested_gpus(split_by(all, &Member::host), findings);
    Peers with_gpu;
    std::ranges::copy_if(all, std::back_inserter(with_gpu),
                         [](const Entry* entry) { return has_gpu(entry->summary); });
    const Peers& compared = with_gpu.empty() ? all : with_gpu;
    const bool needs_peers =
        standard == Standard::peers && split_by(compared, &Member::host).size() > 1;
    for (const auto& [gpu, of_model] : split_by(compared, &Member::gpu)) {
        doubt_untested_toolkits(of_model, findings);
        if (needs_peers && !doubt_if_alone(of_model, FleetFact::gpu, gpu, findings)) {
            for (const auto& [toolkit, peers] : split_by(of_model, &Member::toolkit)) {
                doubt_if_alone(peers, FleetFact::toolkit, toolkit, findings);
            }
        }
    }
}

} // namespace cuconform::fleet
