#include "commands/fleet/fleet_job.hpp"

#include "base/input_error.hpp"
#include "base/os/files.hpp"
#include "base/text/strings.hpp"
#include "commands/run/interrupt.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <random>
#include <set>
#include <thread>

namespace cuconform::fleet {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

// The command comes as arguments, so no text of the user's is ever part of the script.
constexpr const char* job_script = "#!/bin/sh\n\"$@\"\necho $? >exit-code\n";

/// An earlier try's reports stay, under a name that no merge reads.
void set_aside_reports(const fs::path& folder)
{
    fs::create_directories(folder);
    fs::remove(folder / "exit-code");
    std::vector<fs::path> reports;
    std::ranges::copy_if(fs::recursive_directory_iterator{folder}, std::back_inserter(reports),
                         [](const fs::path& file) { return file.filename() == "report.json"; });
    for (const fs::path& report : reports) {
        fs::path aside = report.parent_path() / "earlier-report.json";
        for (int number = 2; fs::exists(aside); ++number) {
            aside.replace_filename(fmt::format("earlier-report.{}.json", number));
        }
        fs::rename(report, aside);
    }
}

class Dispatcher {
public:
    Dispatcher(const FleetJob& fleet_job, const std::function<void(const Node&)>& on_change)
        : fleet_job_{&fleet_job}, on_change_{&on_change}
    {
    }

    Dispatcher(const Dispatcher&) = delete;
    Dispatcher& operator=(const Dispatcher&) = delete;
    Dispatcher(Dispatcher&&) = delete;
    Dispatcher& operator=(Dispatcher&&) = delete;

    ~Dispatcher()
    {
        try {
            cancel("--name=" + job_name_);
        } catch (const std::runtime_error& error) {
            std::cerr << "cuconform: jobs named " << job_name_ << " may be left: " << error.what()
                      << '\n';
        }
    }

    void launch(Node& node, const std::map<std::string, SlurmNode>& known)
    {
        node = {.name = node.name};
        const auto found = known.find(node.name);
        if (found == known.end()) {
            change(node, NodeStatus::missing,
                   fleet_job_->partition.empty() ? "Slurm has no such node"
                                                 : "the partition has no such node");
            return;
        }
        if (!found->second.outage.empty()) {
            change(node, NodeStatus::missing, found->second.outage);
            return;
        }
        try {
            set_aside_reports(folder_of(node));
            node.job = submit(options_for(node, found->second), fleet_job_->out / "job.sh",
                              fleet_job_->command);
        } catch (const std::runtime_error& error) {
            change(node, NodeStatus::missing, error.what());
            return;
        }
        change(node, NodeStatus::queued);
    }

    /// A controller that does not answer for a while is no reason to give up; the time limits hold.
    void look_at(const std::vector<Node*>& nodes)
    {
        std::map<std::string, SlurmNode> known;
        std::optional<std::map<std::string, SlurmJob>> jobs;
        try {
            known = slurm_nodes(fleet_job_->partition);
            jobs = jobs_named(job_name_);
        } catch (const std::runtime_error&) {
            jobs.reset();
        }
        for (Node* node : nodes) {
            follow(*node, jobs ? (*jobs)[node->job] : SlurmJob{"UNKNOWN", "Slurm does not answer"},
                   known[node->name].outage);
        }
    }

    void change(Node& node, NodeStatus status, std::string reason = "")
    {
        node.status = status;
        node.reason = std::move(reason);
        since_[node.name] = os::Clock::now();
        (*on_change_)(node);
    }

private:
    [[nodiscard]] fs::path folder_of(const Node& node) const
    {
        return fleet_job_->out / "nodes" / node.name;
    }

    [[nodiscard]] Argv options_for(const Node& node, const SlurmNode& facts) const
    {
        // Slurm's own limit matters only if we die before we can cancel.
        Argv options{fmt::format(
            "--time={}", std::lround(std::ceil(fleet_job_->node_timeout.count() / 60)) + 1)};
        if (const int gpus = fleet_job_->gpus.value_or(facts.gpus); gpus > 0) {
            options.push_back(fmt::format("--gres=gpu:{}", gpus));
        }
        options.insert(options.end(), fleet_job_->slurm_options.begin(),
                       fleet_job_->slurm_options.end());
        options.insert(options.end(), {"--job-name=" + job_name_, "--partition=" + facts.partition,
                                       "--nodelist=" + node.name, "--nodes=1", "--ntasks=1",
                                       "--no-requeue", "--chdir=" + folder_of(node).string(),
                                       "--output=slurm.log", "--open-mode=append"});
        return options;
    }

    void give_up(Node& node, const std::string& reason)
    {
        change(node, NodeStatus::missing, reason);
        try {
            cancel(node.job);
        } catch (const std::runtime_error&) {
            return; // the destructor tries again
        }
    }

    void follow(Node& node, const SlurmJob& job, const std::string& outage)
    {
        const std::string code{trimmed(os::read_file_or_empty(folder_of(node) / "exit-code"))};
        const std::string log = (folder_of(node) / "slurm.log").string();
        const os::Seconds waited = os::Clock::now() - since_[node.name];
        const bool is_queued = node.status == NodeStatus::queued;
        if (code == "0" || code == "1") {
            change(node, NodeStatus::done);
        } else if (!code.empty()) {
            change(node, NodeStatus::missing,
                   fmt::format("cuconform ended with exit {}; see {}", code, log));
        } else if (job.state.empty() || job.state == "COMPLETED") {
            // A network file system may show the file late.
            if (os::Clock::now() - ended_.try_emplace(node.name, os::Clock::now()).first->second >
                60s) {
                change(node, NodeStatus::missing,
                       "its job ended with no result; the node must share " +
                           fleet_job_->out.string());
            }
        } else if (is_one_of(job.state, "BOOT_FAIL CANCELLED DEADLINE FAILED NODE_FAIL "
                                        "OUT_OF_MEMORY PREEMPTED TIMEOUT")) {
            change(node, NodeStatus::missing,
                   fmt::format("its job ended as {}; see {}", job.state, log));
        } else if (is_queued && job.state == "RUNNING") {
            change(node, NodeStatus::running);
        } else if (is_queued && job.state == "PENDING" && !outage.empty()) {
            give_up(node, outage);
        } else if (is_queued && waited > fleet_job_->queue_timeout) {
            give_up(node, fmt::format("its job did not start within {} ({})",
                                      model::format_seconds(fleet_job_->queue_timeout.count()),
                                      job.reason));
        } else if (!is_queued && waited > fleet_job_->node_timeout) {
            give_up(node,
                    fmt::format("it did not finish within {}; see {}",
                                model::format_seconds(fleet_job_->node_timeout.count()), log));
        }
    }

    const FleetJob* fleet_job_;
    const std::function<void(const Node&)>* on_change_;
    std::string job_name_ = fmt::format("cuconform-{:08x}", std::random_device{}());
    std::map<std::string, os::Clock::time_point> since_;
    std::map<std::string, os::Clock::time_point> ended_;
};

} // namespace

Roster roster_of(const std::string& partition, const std::string& node_list)
{
    std::set<std::string> names;
    for (const auto& [name, node] : slurm_nodes(partition)) {
        if (node_list.empty() && (!partition.empty() || node.is_in_default_partition)) {
            names.insert(name);
        }
    }
    if (!node_list.empty()) {
        const Strings listed = expand_hosts(node_list);
        names.insert(listed.begin(), listed.end());
    }
    if (names.empty()) {
        throw InputError{!node_list.empty()
                             ? fmt::format("--nodelist {}: that is no list of nodes", node_list)
                             : fmt::format("Slurm has no node in the partition {}",
                                           partition.empty() ? "that is the default" : partition)};
    }
    Roster roster;
    for (const std::string& name : names) {
        roster.nodes.push_back({.name = name});
    }
    return roster;
}

void run_on_nodes(const FleetJob& fleet_job, Roster& roster,
                  const std::function<void(const Node&)>& on_change)
{
    const std::map<std::string, SlurmNode> known = slurm_nodes(fleet_job.partition);
    os::write_atomically(fleet_job.out / "job.sh", job_script);
    Dispatcher dispatcher{fleet_job, on_change};
    std::vector<Node*> open;
    for (Node& node : roster.nodes) {
        if (node.status != NodeStatus::done) {
            open.push_back(&node);
            if (!run::is_interrupted()) {
                dispatcher.launch(node, known);
            }
        }
    }
    const auto began = os::Clock::now();
    while (!run::is_interrupted()) {
        std::erase_if(open, [](const Node* node) {
            return node->status == NodeStatus::done || node->status == NodeStatus::missing;
        });
        if (open.empty()) {
            return;
        }
        // A controller serves many users, so a long wait asks less often.
        const auto next = os::Clock::now() + std::clamp<os::Clock::duration>(
                                                 (os::Clock::now() - began) / 10, 500ms, 10s);
        while (os::Clock::now() < next && !run::is_interrupted()) {
            std::this_thread::sleep_for(20ms);
        }
        dispatcher.look_at(open);
    }
    for (Node* node : open) {
        if (node->status == NodeStatus::queued || node->status == NodeStatus::running) {
            dispatcher.change(*node, NodeStatus::missing, "the run was interrupted");
        }
    }
}

} // namespace cuconform::fleet
