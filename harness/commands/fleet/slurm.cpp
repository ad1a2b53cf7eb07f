#include "commands/fleet/slurm.hpp"

#include "base/os/pattern.hpp"
#include "base/os/process.hpp"
#include "base/text/strings.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::fleet {
namespace {

std::string ask_slurm(const char* program, Argv arguments)
{
    // These would hide jobs or nodes from us. A group of its own keeps Ctrl-C from the command.
    Argv unset;
    for (const auto& [name, value] : os::variables()) {
        if (name.starts_with("SQUEUE_") || name.starts_with("SINFO_") ||
            name.starts_with("SCANCEL_")) {
            unset.insert(unset.end(), {"-u", name});
        }
    }
    unset.emplace_back(program);
    arguments.insert(arguments.begin(), unset.begin(), unset.end());
    const os::Finished finished = os::run_to_end(
        {.program = "env", .arguments = std::move(arguments), .own_group = true}, os::Seconds{120});
    if (constexpr int not_found = 127; finished.ending.code == not_found) {
        throw std::runtime_error{
            fmt::format("Slurm's {} is not on PATH; run this on a login node", program)};
    }
    if (!is_success(finished.ending)) {
        throw std::runtime_error{fmt::format("{} failed: {}", program, trimmed(finished.err))};
    }
    return finished.out;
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

} // namespace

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

std::map<std::string, SlurmNode> slurm_nodes(const std::string& partition)
{
    Argv arguments{"--Node", "--noheader", "--format=%N|%P|%T|%G|%E"};
    if (!partition.empty()) {
        arguments.push_back("--partition=" + partition);
    }
    return parse_nodes(ask_slurm("sinfo", std::move(arguments)));
}

Strings expand_hosts(const std::string& list)
{
    return words_of(ask_slurm("scontrol", {"--", "show", "hostnames", list}));
}

std::string submit(Argv options, const std::filesystem::path& script, const Argv& arguments)
{
    options.insert(options.end(), {"--parsable", script});
    options.insert(options.end(), arguments.begin(), arguments.end());
    const std::string answer = ask_slurm("sbatch", std::move(options));
    std::string id = answer.substr(0, answer.find_first_not_of("0123456789"));
    if (id.empty()) {
        throw std::runtime_error{"sbatch gave no job id"};
    }
    return id;
}

std::map<std::string, SlurmJob> jobs_named(const std::string& name)
{
    const std::string listed = ask_slurm(
        "squeue", {"--noheader", "--all", "--states=all", "--name=" + name, "--format=%i|%T|%r"});
    std::map<std::string, SlurmJob> jobs;
    for (const std::string_view line : split(listed, '\n')) {
        if (const auto fields = split(line, '|'); fields.size() >= 3) {
            jobs[std::string{fields[0]}] = {std::string{fields[1]}, std::string{fields[2]}};
        }
    }
    return jobs;
}

void cancel(const std::string& id_or_filter)
{
    ask_slurm("scancel", {id_or_filter});
}

} // namespace cuconform::fleet
