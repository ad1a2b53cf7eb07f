#include "commands/fleet/cluster_listings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

namespace cuconform::fleet {
namespace {

constexpr std::array node_fields{
    ".metadata.name",
    R"(.metadata.labels.nvidia\.com/gpu\.present)",
    R"(.status.capacity.nvidia\.com/gpu)",
    R"(.status.allocatable.nvidia\.com/gpu)",
    ".spec.unschedulable",
    R"(.status.conditions[?(@.type=="Ready")].status)",
};

constexpr std::array job_fields{".metadata.name", ".status.failed"};

constexpr std::array pod_fields{
    ".metadata.labels.job-name",
    ".metadata.name",
    ".status.phase",
    ".status.reason",
    R"(.status.conditions[?(@.type=="DisruptionTarget")].reason)",
    R"(.status.containerStatuses[?(@.name=="cuconform")].state.waiting.reason)",
    R"(.status.containerStatuses[?(@.name=="cuconform")].state.terminated.reason)",
    R"(.status.containerStatuses[?(@.name=="cuconform")].state.terminated.exitCode)",
    R"(.status.conditions[?(@.type=="PodScheduled")].message)",
};

template <std::size_t count>
std::string format_of(const std::array<const char*, count>& fields)
{
    std::string row;
    for (const char* field : fields) {
        row += fmt::format(R"({{{}}}{{"\t"}})", field);
    }
    return "--output=jsonpath={range .items[*]}" + row + R"({"\n"}{end})";
}

/// Only the last field can hold a line break, and what follows one is dropped.
template <std::size_t count>
std::vector<std::array<std::string, count>>
rows_in(std::string_view listing, const std::array<const char*, count>& /*fields*/)
{
    std::vector<std::array<std::string, count>> rows;
    for (const std::string_view line : split(listing, '\n')) {
        if (const auto fields = split(line, '\t'); fields.size() >= count) {
            std::ranges::copy_n(fields.begin(), count, rows.emplace_back().begin());
        }
    }
    return rows;
}

JobState state_of_pod(const std::array<std::string, pod_fields.size()>& row)
{
    const auto& [job, pod, phase, reason, disruption, waiting, ending, exit_code, scheduling] = row;
    constexpr int highest_own_code = 3;
    if (const int code = number_in(exit_code); code >= 0 && code <= highest_own_code) {
        return {.phase = JobPhase::ended, .exit_code = code};
    }
    if (reason == "Evicted" || !disruption.empty()) {
        return {JobPhase::lost,
                "its pod was evicted" + (disruption.empty() ? "" : " (" + disruption + ")")};
    }
    if (phase == "Failed" || !exit_code.empty()) {
        return {JobPhase::lost,
                fmt::format("its pod failed ({}{})", reason.empty() ? ending : reason,
                            exit_code.empty() ? "" : ", exit " + exit_code)};
    }
    if (is_one_of(
            waiting,
            "CreateContainerConfigError ErrImageNeverPull ImagePullBackOff InvalidImageName")) {
        return {JobPhase::lost, "its pod cannot start (" + waiting + ")"};
    }
    if (phase != "Pending") {
        return {JobPhase::running};
    }
    return {JobPhase::queued,
            scheduling.empty() ? "its pod is pending" : "unschedulable: " + scheduling};
}

} // namespace

std::string format_of_nodes()
{
    return format_of(node_fields);
}

std::string format_of_jobs()
{
    return format_of(job_fields);
}

std::string format_of_pods()
{
    return format_of(pod_fields);
}

std::map<std::string, ClusterNode> parse_cluster_nodes(std::string_view nodes)
{
    std::map<std::string, ClusterNode> parsed;
    for (const auto& [name, label, gpus, healthy, cordoned, ready] : rows_in(nodes, node_fields)) {
        parsed[name] = {.is_for_gpus = label == "true" || !gpus.empty(),
                        .gpus = std::max(0, number_in(gpus)),
                        .healthy_gpus = std::max(0, number_in(healthy)),
                        .is_cordoned = cordoned == "true",
                        .is_ready = ready == "True"};
    }
    return parsed;
}

std::map<std::string, ClusterJob> parse_cluster_jobs(std::string_view jobs, std::string_view pods)
{
    std::map<std::string, ClusterJob> parsed;
    for (const auto& [name, failures] : rows_in(jobs, job_fields)) {
        parsed[name].state =
            failures.empty() ? JobState{JobPhase::queued,
                                        "it has no pod, as when a quota or a policy refuses one"}
                             : JobState{JobPhase::lost, "its pod was evicted or deleted"};
    }
    for (const auto& row : rows_in(pods, pod_fields)) {
        if (const auto job = parsed.find(row[0]); job != parsed.end()) {
            job->second = {row[1], state_of_pod(row)};
        }
    }
    return parsed;
}

std::string outage_of(const ClusterNode& node, std::optional<int> gpus)
{
    if (!node.is_ready) {
        return "Kubernetes lists it as not ready";
    }
    if (node.is_cordoned) {
        return "it is cordoned, and so unschedulable";
    }
    if (const int wanted = gpus.value_or(std::max(1, node.gpus)); node.healthy_gpus < wanted) {
        return fmt::format("it offers {} nvidia.com/gpu, and not {}", node.healthy_gpus, wanted);
    }
    return "";
}

} // namespace cuconform::fleet
