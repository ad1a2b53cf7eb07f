#include "commands/fleet/slurm.hpp"

#include "base/input_error.hpp"
#include "base/os/files.hpp"
#include "base/os/pattern.hpp"
#include "base/os/process.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace cuconform::fleet {
namespace {

// The command comes as arguments, so no text of the user's is ever part of the script.
constexpr const char* job_script = "#!/bin/sh\n\"$@\"\necho $? >exit-code\n";

std::string ask_slurm(const Argv& command)
{
    Strings unset; // these would hide jobs or nodes from us
    for (const auto& [name, value] : os::variables()) {
        if (name.starts_with("SQUEUE_") || name.starts_with("SINFO_") ||
            name.starts_with("SCANCEL_")) {
            unset.push_back(name);
        }
    }
    return ask_cluster(command, "run this on a Slurm login node, or pass --image for Kubernetes",
                       unset);
}

/// Of "gpu:a100:4(S:0-1),gpu:t4:2,nic:1"
int gpus_in(std::string_view resources)
{
    static const os::Pattern gpu{R"(^gpu(:[^:(]+)?:([0-9]+)(\(|$))"};
    int count = 0;
    for (const std::string_view resource : split(resources, ',')) {
        const auto match = gpu.find_in(std::string{resource});
        count += match ? std::max(0, number_in(match->at(2))) : 0;
    }
    return count;
}

class Slurm : public Scheduler {
public:
    Slurm(Order order, SlurmChoice choice) : order_{std::move(order)}, choice_{std::move(choice)} {}

    Strings chosen_nodes() override
    {
        refresh();
        Strings names;
        if (!order_.node_list.empty()) {
            names = words_of(ask_slurm({"scontrol", "--", "show", "hostnames", order_.node_list}));
        }
        for (const auto& [name, node] : nodes_) {
            if (order_.node_list.empty() &&
                (!choice_.partition.empty() || node.is_in_default_partition)) {
                names.push_back(name);
            }
        }
        if (names.empty()) {
            throw InputError{
                !order_.node_list.empty()
                    ? fmt::format("--nodelist {}: that is no list of nodes", order_.node_list)
                    : fmt::format("Slurm has no node in the partition {}",
                                  choice_.partition.empty() ? "that is the default"
                                                            : choice_.partition)};
        }
        return names;
    }

    void refresh() override
    {
        Argv sinfo{"sinfo", "--Node", "--noheader", "--format=%N|%P|%T|%G|%E"};
        if (!choice_.partition.empty()) {
            sinfo.push_back("--partition=" + choice_.partition);
        }
        nodes_ = parse_nodes(ask_slurm(sinfo));
        const std::string listed = ask_slurm({"squeue", "--noheader", "--all", "--states=all",
                                              "--name=" + order_.name, "--format=%i|%T|%r"});
        jobs_.clear();
        for (const std::string_view line : split(listed, '\n')) {
            if (const auto fields = split(line, '|'); fields.size() >= 3) {
                jobs_[std::string{fields[0]}] = {std::string{fields[1]}, std::string{fields[2]}};
            }
        }
    }

    [[nodiscard]] std::string outage_of(const std::string& node) const override
    {
        if (const auto found = nodes_.find(node); found != nodes_.end()) {
            return found->second.outage;
        }
        return choice_.partition.empty() ? "Slurm has no such node"
                                         : "the partition has no such node";
    }

    JobState state_of(const std::string& job, const std::filesystem::path& folder) override
    {
        const auto& [state, reason] = jobs_[job];
        if (const int code = number_in(trimmed(os::read_file_or_empty(folder / "exit-code")));
            code >= 0) {
            return {.phase = JobPhase::ended, .exit_code = code};
        }
        if (is_one_of(
                state,
                "BOOT_FAIL CANCELLED DEADLINE FAILED NODE_FAIL OUT_OF_MEMORY PREEMPTED TIMEOUT")) {
            return {JobPhase::lost, "its job ended as " + state};
        }
        // A network file system may show the file late.
        if ((state.empty() || state == "COMPLETED") &&
            os::Clock::now() - ended_.try_emplace(job, os::Clock::now()).first->second >
                std::chrono::minutes{1}) {
            return {JobPhase::lost,
                    "its job ended with no result; the node must share " + order_.out.string()};
        }
        return {is_one_of(state, "PENDING CONFIGURING") ? JobPhase::queued : JobPhase::running,
                reason};
    }

    std::string submit(const std::string& node, const std::filesystem::path& folder) override
    {
        const SlurmNode& facts = nodes_.at(node);
        // Slurm's own limit matters only if we die before we can cancel.
        Argv sbatch{"sbatch",
                    fmt::format("--time={}", std::lround(std::ceil(order_.node_seconds / 60)) + 1)};
        if (const int gpus = order_.gpus.value_or(facts.gpus); gpus > 0) {
            sbatch.push_back(fmt::format("--gres=gpu:{}", gpus));
        }
        std::ranges::copy(choice_.options, std::back_inserter(sbatch));
        sbatch.insert(sbatch.end(),
                      {"--job-name=" + order_.name, "--partition=" + facts.partition,
                       "--nodelist=" + node, "--nodes=1", "--ntasks=1", "--no-requeue",
                       "--chdir=" + folder.string(), "--output=slurm.log", "--open-mode=append",
                       "--parsable", order_.out / "job.sh", choice_.program, "run", "--out=."});
        std::ranges::copy(order_.arguments, std::back_inserter(sbatch));
        if (order_.waivers) {
            sbatch.push_back("--waivers=" + std::filesystem::absolute(*order_.waivers).string());
        }
        os::write_atomically(order_.out / "job.sh", job_script);
        remove(folder / "exit-code");
        const std::string answer = ask_slurm(sbatch);
        std::string id = answer.substr(0, answer.find_first_not_of("0123456789"));
        if (id.empty()) {
            throw std::runtime_error{"sbatch gave no job id"};
        }
        return id;
    }

    void cancel(const std::string& job) override { ask_slurm({"scancel", job}); }
    void cancel_all() override { cancel("--name=" + order_.name); }

    [[nodiscard]] std::filesystem::path log_in(const std::filesystem::path& folder) const override
    {
        return folder / "slurm.log";
    }

private:
    struct Job {
        std::string state{};
        std::string reason{};
    };

    Order order_;
    SlurmChoice choice_;
    std::map<std::string, SlurmNode> nodes_;
    std::map<std::string, Job> jobs_;
    std::map<std::string, os::Clock::time_point> ended_;
};

} // namespace

std::unique_ptr<Scheduler> slurm(Order order, SlurmChoice choice)
{
    return std::make_unique<Slurm>(std::move(order), std::move(choice));
}

std::map<std::string, SlurmNode> parse_nodes(std::string_view sinfo_output)
{
    static const os::Pattern out_of_service{R"(^(down|drain|fail|future|inval|unknown\*)|\*$)"};
    std::map<std::string, SlurmNode> nodes;
    for (const std::string_view line : split(sinfo_output, '\n')) {
        const std::vector<std::string_view> fields = split(line, '|');
        if (fields.size() < 5) {
            continue;
        }
        SlurmNode& node = nodes[std::string{fields[0]}];
        if (node.partition.empty() || fields[1].ends_with('*')) {
            node.is_in_default_partition = fields[1].ends_with('*');
            node.partition = fields[1].substr(0, fields[1].find('*'));
        }
        node.gpus = gpus_in(fields[3]);
        if (const std::string state{fields[2]}; out_of_service.is_in(state)) {
            const std::string_view reason{fields[4].begin(), line.end()};
            node.outage = fmt::format("Slurm lists it as {}: {}", state,
                                      reason == "none" ? "not responding" : reason);
        }
    }
    return nodes;
}

} // namespace cuconform::fleet
