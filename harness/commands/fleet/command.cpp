#include "commands/fleet/command.hpp"

#include "base/os/process.hpp"
#include "base/output.hpp"
#include "base/text/printable.hpp"
#include "base/text/strings.hpp"
#include "base/user_files.hpp"
#include "commands/fleet/facts.hpp"
#include "commands/fleet/files.hpp"
#include "commands/fleet/fleet_job.hpp"
#include "commands/fleet/kubernetes.hpp"
#include "commands/fleet/slurm.hpp"
#include "commands/fleet/view.hpp"
#include "commands/report/files.hpp"
#include "commands/run/choice.hpp"
#include "commands/run/interrupt.hpp"
#include "model/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>
#include <random>

namespace cuconform::fleet {
namespace {

/// Those of `fleet run`, and the few of `fleet merge`.
struct FleetFlags {
    Output output{};
    run::Choice choice{};
    std::optional<std::string> reports{};
    std::optional<std::string> waivers{};
    std::optional<std::string> baseline{};
    run::RefereeFor referee_for{};
    std::optional<std::string> bundle{};
    KubernetesChoice kubernetes{};
    std::string partition{};
    std::string node_list{};
    int gpus = -1;
    std::vector<std::string> slurm_options{};
    double queue_timeout = 3600;
    double node_timeout = 900;
    bool only_missing{};
    bool lists_hosts{};
};

namespace fs = std::filesystem;

run::Waivers fleet_waivers(const FleetFlags& flags)
{
    run::Waivers waivers = run::chosen_waivers(flags.waivers, {});
    for (const auto& [waiver, status] : waivers.uses()) {
        if (!waiver.fact.empty() && !model::from_name<FleetFact>(waiver.fact)) {
            throw InputError{fmt::format(
                "cannot read the waivers {}: line {}: there is no fact '{}'; a fleet has {}",
                flags.waivers.value_or(""), waiver.line, waiver.fact,
                fmt::join(names_of(FleetFact{}), ", "))};
        }
    }
    return waivers;
}

const Forms<Fleet>& forms()
{
    static const Forms<Fleet> all{
        {"html", "fleet.html", [](const Fleet& fleet) { return to_html(document_of(fleet)); }},
        {"json", "fleet.json", model::to_json<Fleet>}};
    return all;
}

run::Referee referee_of(const FleetFlags& flags)
{
    return flags.baseline ? flags.referee_for(*flags.baseline, flags.choice.options.strict_timings)
                          : run::Referee{};
}

ExitCode publish_fleet(const FleetFlags& flags, const fs::path& folder, run::Referee referee)
{
    const Fleet fleet = read_fleet(
        folder, {flags.choice.options.strict_timings, fleet_waivers(flags), std::move(referee)});
    Output output = flags.output;
    output.format = flags.lists_hosts ? "hosts" : output.format; // the summary then goes to stderr
    const Console console = console_for(output);
    *console.stream << to_terminal(console.style, document_of(fleet));
    if (flags.lists_hosts) {
        for (const std::string& host : fleet.drain) {
            std::cout << one_line(host) << '\n';
        }
    }
    forms().publish(output, fleet);
    point_to(output, "Fleet", "fleet.html");
    return count_gaps(fleet, GapKind::broken) > 0 ? ExitCode::bad_input
                                                  : exit_code_of(account_of(fleet));
}

/// An archive is unpacked once, where the nodes can see it.
fs::path bundled_program(const std::optional<std::string>& bundle, const fs::path& out)
{
    if (!bundle) {
        return os::own_executable();
    }
    fs::path tree = fs::absolute(*bundle);
    if (!fs::is_directory(tree)) {
        fs::create_directories(out / "bundle");
        const os::Finished tar =
            os::run_to_end({.program = "tar",
                            .arguments = {"-xf", tree, "--force-local", "-C", out / "bundle",
                                          "--strip-components=1"}},
                           os::Seconds{600});
        if (!is_success(tar.ending)) {
            throw InputError{fmt::format("cannot unpack {}: {}", *bundle,
                                         tar.err.substr(0, tar.err.find('\n')))};
        }
        tree = out / "bundle";
    }
    if (!fs::exists(tree / "bin/cuconform")) {
        throw InputError{fmt::format("{} is not a bundle: it has no bin/cuconform", *bundle)};
    }
    return tree / "bin/cuconform";
}

/// Those of `run` that `list` takes too.
Argv choice_of_claims(const run::Choice& choice)
{
    Argv words = choice.options.patterns;
    if (choice.options.quick) {
        words.emplace_back("--quick");
    }
    if (!choice.suite.empty()) {
        words.push_back("--suite=" + fs::absolute(choice.suite).string());
    }
    for (const std::string& suite : choice.added_suites) {
        words.push_back("--add-suite=" + fs::absolute(suite).string());
    }
    if (!choice.options.toolkits.empty()) {
        words.push_back(fmt::format("--toolkit={}", fmt::join(choice.options.toolkits, ",")));
    }
    return words;
}

/// So that a slip in a pattern or a toolkit costs no node a job.
void try_choice_here(const run::Choice& choice, const fs::path& program)
{
    Argv list = choice_of_claims(choice);
    list.insert(list.begin(), {program, "list"});
    // Through env, since the bundle may be for another CPU than this host's.
    const os::Finished listed =
        os::run_to_end({.program = "env", .arguments = list}, os::Seconds{60});
    if (constexpr std::string_view name = "cuconform: "; listed.err.starts_with(name)) {
        throw InputError{std::string{trimmed(listed.err).substr(name.size())}};
    }
}

Order order_of(const FleetFlags& flags, const fs::path& out)
{
    const model::Options& options = flags.choice.options;
    Argv arguments = choice_of_claims(flags.choice);
    for (const std::string& pattern : options.excluded) {
        arguments.push_back("--exclude=" + pattern);
    }
    arguments.push_back(fmt::format("--timeout={}", options.timeout));
    for (const auto& [flag, is_given] : {std::pair{"--no-gpu", options.no_gpu},
                                         {"--thorough", options.thorough},
                                         {"--allow-faults", options.allow_faults},
                                         {"--strict-timings", options.strict_timings}}) {
        arguments.insert(arguments.end(), is_given ? 1 : 0, flag);
    }
    if (flags.choice.driver) {
        arguments.push_back("--driver=" + fs::absolute(*flags.choice.driver).string());
    }
    return {.out = fs::absolute(out),
            .name = fmt::format("cuconform-{:08x}", std::random_device{}()),
            .arguments = std::move(arguments),
            .waivers = flags.waivers,
            .gpus = options.no_gpu || flags.gpus >= 0 ? std::optional{std::max(0, flags.gpus)}
                                                      : std::nullopt,
            .node_list = flags.node_list,
            .queue_seconds = flags.queue_timeout,
            .node_seconds = flags.node_timeout};
}

std::unique_ptr<Scheduler> scheduler_for(const FleetFlags& flags, const Order& order)
{
    if (!flags.kubernetes.image.empty()) {
        return kubernetes(order, flags.kubernetes);
    }
    const fs::path program = bundled_program(flags.bundle, order.out);
    try_choice_here(flags.choice, program);
    if (run::Choice left_out = flags.choice; !left_out.options.excluded.empty()) {
        left_out.options.patterns = left_out.options.excluded;
        left_out.options.quick = false;
        try_choice_here(left_out, program);
    }
    return slurm(order, {program, flags.partition, flags.slurm_options});
}

Roster starting_roster(const FleetFlags& flags, Scheduler& scheduler, const fs::path& file)
{
    if (fs::exists(file) != flags.only_missing) {
        throw InputError{fmt::format(
            fmt::runtime(flags.only_missing ? "--missing: {} holds no earlier fleet run"
                                            : "{} holds an earlier fleet run; add --missing to "
                                              "finish it, or choose another folder with --out"),
            file.parent_path().string())};
    }
    Roster roster = flags.only_missing ? read_roster(file) : roster_of(scheduler.chosen_nodes());
    for (Node& node : roster.nodes) {
        node = node.status == NodeStatus::done ? node : Node{.name = node.name};
    }
    return roster;
}

ExitCode fleet_run_command(const FleetFlags& flags)
{
    const fs::path out = flags.output.folder.value_or("");
    report::prepare_output(out, 0);
    run::Referee referee = referee_of(flags); // before a bad one costs every node a job
    fleet_waivers(flags);
    const Order order = order_of(flags, out);
    const std::unique_ptr<Scheduler> scheduler = scheduler_for(flags, order);
    Roster roster = starting_roster(flags, *scheduler, out / roster_name);
    forms().remove_old(flags.output);

    run::catch_interrupts();
    const Console console = console_for(flags.output);
    os::Clock::time_point next_save;
    run_on_nodes(*scheduler, order, roster, [&](const Node& node) {
        *console.stream << node_line(console.style, node, roster) << std::flush;
        if (os::Clock::now() >= next_save) { // in case we are killed
            write_output(out / roster_name, model::to_json(roster));
            next_save = os::Clock::now() + std::chrono::seconds{1};
        }
    });
    write_output(out / roster_name, model::to_json(roster));
    *console.stream << '\n';
    return publish_fleet(flags, out, std::move(referee));
}

ExitCode fleet_merge_command(const FleetFlags& flags)
{
    if (flags.output.folder) {
        report::prepare_output(*flags.output.folder, 0);
        forms().remove_old(flags.output);
    }
    return publish_fleet(flags, flags.reports.value_or(""), referee_of(flags));
}

void take_standards(const Command& command, FleetFlags& flags, run::RefereeFor referee_for)
{
    run::take_judging(command, flags.waivers, flags.choice.options.strict_timings);
    flags.referee_for = referee_for;
    command.path("--baseline", "OLD", flags.baseline,
                 "Judge each GPU's results against this, and not against its peers'");
}

void declare_run(const Command& group, run::RefereeFor referee_for)
{
    auto [command, own] = add_command(
        group, "run", "Run on each node through Slurm or Kubernetes, and merge", fleet_run_command);
    FleetFlags& flags = own;
    take_experiments(command, flags.choice, flags.output, "reports/local/fleet");
    take_quick(command, flags.choice);
    take_standards(command, flags, referee_for);
    command.path("--bundle", "PATH", flags.bundle,
                 "The archive of ci/bundle, or its folder (default: this program)");
    command.text("--partition", "NAME", flags.partition, "Slurm's partition");
    command.text("--nodelist", "LIST", flags.node_list,
                 "Such as 'gpu1,gpu2', or for Slurm 'gpu[001-120]' (default: all)");
    command.number<int>(
        "--gpus", "N", {0, 1024}, [&flags](int gpus) { flags.gpus = gpus; },
        "GPUs to ask of each node (default: all it has)");
    command
        .list("--slurm", "OPTION", flags.slurm_options,
              "One more option for sbatch, as --slurm=--account=ops")
        .check([](const std::string& option) {
            return option.starts_with('-') ? "" : "write it as --slurm=--name=value";
        });
    command
        .text("--image", "NAME", flags.kubernetes.image,
              "Run this image of ci/image through Kubernetes")
        .check([](const std::string& name) { return name.empty() ? "the name is empty" : ""; })
        .excludes("--bundle")
        .excludes("--partition")
        .excludes("--slurm");
    command
        .text("--selector", "LABELS", flags.kubernetes.selector,
              "Kubernetes' nodes (default: all that have GPUs)")
        .needs("--image");
    command
        .text("--namespace", "NAME", flags.kubernetes.name_space,
              "Where the Jobs go (default: kubectl's)")
        .needs("--image");
    command
        .list("--values", "FILE", flags.kubernetes.values,
              "Values for the Helm chart, such as tolerations")
        .needs("--image");
    const auto take_limit = [&own_command = command](const char* name, double& limit,
                                                     const char* of_what) {
        own_command.number<double>(
            name, "SECONDS", {1, 1e7}, [&limit](double seconds) { limit = seconds; },
            fmt::format("Time limit for {} (default: {})", of_what, limit));
    };
    take_limit("--queue-timeout", flags.queue_timeout, "a node's job to start");
    take_limit("--node-timeout", flags.node_timeout, "it to run");
    command.flag("--missing", flags.only_missing,
                 "Run again on just the nodes that --out still lacks");
}

} // namespace

void declare(const Command& program, run::RefereeFor referee_for)
{
    const Command group = program.add("fleet", "Find the few GPUs that differ among many");
    declare_run(group, referee_for);
    auto [merge, flags] =
        add_command(group, "merge", "Compare every report below a folder", fleet_merge_command);
    merge.path("DIR", "", flags.reports, "The folder").required();
    forms().take_flags(merge, flags.output);
    take_standards(merge, flags, referee_for);
    merge.flag("--drain", flags.lists_hosts, "Print the hosts to drain, one to a line")
        .excludes("--json")
        .excludes("--format");
}

} // namespace cuconform::fleet
