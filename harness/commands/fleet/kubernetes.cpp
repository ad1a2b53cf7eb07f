#include "commands/fleet/kubernetes.hpp"

#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "base/user_files.hpp"
#include "commands/fleet/cluster_listings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cuconform::fleet {
namespace {

constexpr const char* install_it = "a fleet run on Kubernetes needs kubectl, helm and xz";
constexpr std::string_view opening = "-----BEGIN REPORTS-----\n";

/// The log is what chart/files/node.sh printed.
void unpack_reports(const std::string& log, const std::filesystem::path& folder)
{
    const std::size_t start = log.rfind(opening);
    const std::size_t end = log.rfind("-----END REPORTS-----");
    if (start == std::string::npos || end == std::string::npos || end < start) {
        throw std::runtime_error{"its log does not hold them whole"};
    }
    const os::TemporaryFolder scratch;
    os::write_atomically(scratch.path() / "text",
                         std::string_view{log}.substr(0, end).substr(start + opening.size()));
    os::write_atomically(scratch.path() / "archive",
                         ask_cluster({"base64", "--decode", scratch.path() / "text"}, install_it));
    ask_cluster({"tar", "-xJf", scratch.path() / "archive", "-C", folder, "--no-same-owner",
                 "--no-same-permissions"},
                install_it);
}

class Kubernetes : public Scheduler {
public:
    Kubernetes(Order order, KubernetesChoice choice)
        : order_{std::move(order)}, choice_{std::move(choice)}
    {
        // Where the class exists it may not be the default; where it does not, naming it fails.
        const bool has_class =
            !kubectl({"get", "runtimeclass", "nvidia", "--ignore-not-found"}).empty();
        os::write_atomically(scratch_.path() / "defaults.yaml",
                             has_class ? "runtimeClassName: nvidia\n" : "");
        try {
            [[maybe_unused]] const std::string trial = job_for("node", 0);
        } catch (const std::runtime_error& error) {
            throw InputError{error.what()};
        }
    }

    Strings chosen_nodes() override
    {
        refresh();
        Strings names;
        for (const std::string_view name : split(order_.node_list, ',')) {
            names.emplace_back(name);
        }
        for (const auto& [name, node] : nodes_) {
            if (order_.node_list.empty() && (node.is_for_gpus || !choice_.selector.empty())) {
                names.push_back(name);
            }
        }
        if (names.empty()) {
            throw InputError{
                choice_.selector.empty()
                    ? "no node has nvidia.com/gpu; is NVIDIA's device plugin running?"
                    : fmt::format("--selector {}: no node has such labels", choice_.selector)};
        }
        return names;
    }

    void refresh() override
    {
        nodes_ = parse_cluster_nodes(
            kubectl({"get", "nodes", "--selector=" + choice_.selector, format_of_nodes()}));
        // Jobs first: a pod that has failed since is then still listed.
        const std::string jobs = kubectl({"get", "jobs", own_selector(), format_of_jobs()});
        jobs_ =
            parse_cluster_jobs(jobs, kubectl({"get", "pods", own_selector(), format_of_pods()}));
    }

    [[nodiscard]] std::string outage_of(const std::string& node) const override
    {
        if (const auto found = nodes_.find(node); found != nodes_.end()) {
            return fleet::outage_of(found->second, order_.gpus);
        }
        return choice_.selector.empty() ? "Kubernetes has no such node"
                                        : "the selector picks no such node";
    }

    JobState state_of(const std::string& job, const std::filesystem::path& folder) override
    {
        const auto found = jobs_.find(job);
        if (found == jobs_.end()) {
            return {JobPhase::lost, "its job was deleted"};
        }
        const auto& [pod, state] = found->second;
        if (state.phase != JobPhase::ended) {
            return state;
        }
        try {
            const std::string log = kubectl({"logs", pod, "--container=cuconform"});
            os::write_atomically(log_in(folder), log.substr(0, log.find(opening)));
            unpack_reports(log, folder);
        } catch (const std::runtime_error& error) {
            if (state.exit_code <= 1) { // else that is the better reason
                return {JobPhase::lost,
                        fmt::format("its reports did not come back: {}", error.what())};
            }
        }
        return state;
    }

    std::string submit(const std::string& node, const std::filesystem::path& folder) override
    {
        remove(log_in(folder));
        const std::filesystem::path file = folder / "job.yaml";
        os::write_atomically(file, job_for(node, order_.gpus.value_or(nodes_.at(node).gpus)));
        return kubectl({"create", "--filename", file, "--output=jsonpath={.metadata.name}"});
    }

    void cancel(const std::string& job) override { remove_jobs(job); }
    void cancel_all() override { remove_jobs(own_selector()); }

    [[nodiscard]] std::filesystem::path log_in(const std::filesystem::path& folder) const override
    {
        return folder / "pod.log";
    }

private:
    [[nodiscard]] std::string own_selector() const
    {
        return "--selector=app.kubernetes.io/instance=" + order_.name;
    }

    [[nodiscard]] std::string kubectl(Argv words) const
    {
        words.insert(words.begin(), {"kubectl", "--namespace=" + choice_.name_space});
        return ask_cluster(words, install_it);
    }

    void remove_jobs(const std::string& name_or_selector) const
    {
        [[maybe_unused]] const std::string said =
            kubectl({"delete", "jobs", name_or_selector, "--ignore-not-found", "--wait=false"});
    }

    [[nodiscard]] std::string job_for(const std::string& node, int gpus) const
    {
        Argv helm{"helm",
                  "template",
                  order_.name,
                  os::install_prefix() / "share/cuconform/chart",
                  "--show-only=templates/jobs.yaml",
                  "--values",
                  scratch_.path() / "defaults.yaml"};
        for (const std::string& file : choice_.values) {
            helm.insert(helm.end(), {"--values", std::filesystem::absolute(file)});
        }
        const auto set = [&](const std::string& name, const auto& value) {
            helm.push_back(fmt::format("--set-literal={}={}", name, value));
        };
        set("image", choice_.image);
        set("nodes[0].name", node);
        set("nodes[0].gpus", gpus);
        // The cluster's own limit matters only if we die before we can cancel.
        set("activeDeadlineSeconds", std::lround(order_.queue_seconds + order_.node_seconds) + 60);
        set("waivers", order_.waivers ? read_text(*order_.waivers) : "");
        for (std::size_t at = 0; at < order_.arguments.size(); ++at) {
            set(fmt::format("arguments[{}]", at), order_.arguments[at]);
        }
        return ask_cluster(helm, install_it);
    }

    Order order_;
    KubernetesChoice choice_;
    os::TemporaryFolder scratch_;
    std::map<std::string, ClusterNode> nodes_;
    std::map<std::string, ClusterJob> jobs_;
};

} // namespace

std::unique_ptr<Scheduler> kubernetes(Order order, KubernetesChoice choice)
{
    return std::make_unique<Kubernetes>(std::move(order), std::move(choice));
}

} // namespace cuconform::fleet
