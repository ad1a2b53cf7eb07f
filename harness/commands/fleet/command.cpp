#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "cli/files.hpp"
#include "cli/fleet_files.hpp"
#include "cli/report_files.hpp"
#include "fleet/campaign.hpp"
#include "judge/fleet_facts.hpp"
#include "model/json.hpp"
#include "render/fleet_text.hpp"
#include "render/html/fleet_page.hpp"
#include "render/text.hpp"
#include "run/interrupt.hpp"
#include "text/strings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <iostream>

namespace cuconform::cli {
namespace {

namespace fs = std::filesystem;
using model::InputError;

judge::Waivers fleet_waivers(const Arguments& arguments)
{
    using judge::merging::FleetFact;
    judge::Waivers waivers = chosen_waivers(arguments, {});
    for (const auto& [waiver, status] : waivers.uses()) {
        if (!waiver.fact.empty() && !model::from_name<FleetFact>(waiver.fact)) {
            throw InputError{fmt::format(
                "cannot read the waivers {}: line {}: there is no fact '{}'; a fleet has {}",
                arguments.waivers.value_or(""), waiver.line, waiver.fact,
                fmt::join(names_of(FleetFact{}), ", "))};
        }
    }
    return waivers;
}

void remove_merge(const fs::path& out)
{
    remove_output(out / "fleet.json", model::to_json(model::Fleet{}));
    remove_output(out / "fleet.html", render::html::fleet_page({}));
}

ExitCode publish_fleet(const Arguments& arguments, const fs::path& folder,
                       const std::optional<fs::path>& out)
{
    const model::Fleet fleet =
        read_fleet(folder, arguments.options.strict_timings, fleet_waivers(arguments));
    const Console console = console_for(arguments);
    *console.stream << render::fleet_summary(console.style, fleet);
    if (arguments.json) {
        std::cout << model::to_json(fleet);
    } else if (arguments.format == "json" || arguments.format == "html") {
        std::cout << (arguments.format == "json" ? model::to_json(fleet)
                                                 : render::html::fleet_page(fleet));
    }
    if (out) {
        write_output(*out / "fleet.json", model::to_json(fleet));
        write_output(*out / "fleet.html", render::html::fleet_page(fleet));
        *console.stream << "Fleet: " << render::one_line((*out / "fleet.html").string()) << '\n';
    }
    return count_gaps(fleet, model::GapKind::broken) > 0 ? ExitCode::bad_input
                                                         : judge::exit_code_of(account_of(fleet));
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

/// Tries the patterns and toolkits here first, so that a slip costs no node a job.
fleet::Words node_command(const Arguments& arguments, const fs::path& program)
{
    const model::Options& options = arguments.options;
    fleet::Words choice = options.patterns;
    if (options.quick) {
        choice.emplace_back("--quick");
    }
    if (!arguments.suite.empty()) {
        choice.push_back("--suite=" + fs::absolute(arguments.suite).string());
    }
    if (!arguments.options.toolkits.empty()) {
        choice.push_back(fmt::format("--toolkit={}", fmt::join(arguments.options.toolkits, ",")));
    }
    fleet::Words list{program, "list"};
    list.insert(list.end(), choice.begin(), choice.end());
    // Through env, since the bundle may be for another CPU than this host's.
    const os::Finished listed =
        os::run_to_end({.program = "env", .arguments = list}, os::Seconds{60});
    if (constexpr std::string_view name = "cuconform: "; listed.err.starts_with(name)) {
        throw InputError{std::string{trimmed(listed.err).substr(name.size())}};
    }
    fleet_waivers(arguments);

    fleet::Words command{program, "run", "--out=.", fmt::format("--timeout={}", options.timeout)};
    command.insert(command.end(), choice.begin(), choice.end());
    for (const auto& [flag, is_given] : {std::pair{"--no-gpu", options.no_gpu},
                                         {"--allow-faults", options.allow_faults},
                                         {"--strict-timings", options.strict_timings}}) {
        command.insert(command.end(), is_given ? 1 : 0, flag);
    }
    for (const auto& [flag, path] :
         {std::pair{"--driver=", arguments.driver}, {"--waivers=", arguments.waivers}}) {
        if (path) {
            command.push_back(flag + fs::absolute(*path).string());
        }
    }
    return command;
}

model::Roster starting_roster(const FleetArguments& arguments, const fs::path& file)
{
    if (fs::exists(file) != arguments.only_missing) {
        throw InputError{fmt::format(
            fmt::runtime(arguments.only_missing ? "--missing: {} holds no earlier fleet run"
                                                : "{} holds an earlier fleet run; add --missing to "
                                                  "finish it, or choose another folder with --out"),
            file.parent_path().string())};
    }
    model::Roster roster = arguments.only_missing
                               ? read_roster(file)
                               : fleet::roster_of(arguments.partition, arguments.node_list);
    for (model::Node& node : roster.nodes) {
        node = node.status == model::NodeStatus::done ? node : model::Node{.name = node.name};
    }
    return roster;
}

} // namespace

ExitCode fleet_run_command(const Arguments& arguments)
{
    const FleetArguments& own = arguments.fleet;
    const fs::path out = arguments.out.value_or(default_fleet);
    prepare_output(out, 0);
    const fleet::Campaign campaign{
        .out = fs::absolute(out),
        .command = node_command(arguments, bundled_program(own.bundle, fs::absolute(out))),
        .partition = own.partition,
        .gpus = arguments.options.no_gpu || own.gpus >= 0 ? std::optional{std::max(0, own.gpus)}
                                                          : std::nullopt,
        .slurm_options = own.slurm_options,
        .queue_timeout = os::Seconds{own.queue_timeout},
        .node_timeout = os::Seconds{own.node_timeout}};
    model::Roster roster = starting_roster(own, out / roster_name);
    remove_merge(out);

    run::catch_interrupts();
    const Console console = console_for(arguments);
    os::Clock::time_point next_save;
    fleet::carry_out(campaign, roster, [&](const model::Node& node) {
        *console.stream << render::node_line(console.style, node, roster) << std::flush;
        if (os::Clock::now() >= next_save) { // in case we are killed
            write_output(out / roster_name, model::to_json(roster));
            next_save = os::Clock::now() + std::chrono::seconds{1};
        }
    });
    write_output(out / roster_name, model::to_json(roster));
    *console.stream << '\n';
    return publish_fleet(arguments, out, out);
}

ExitCode fleet_merge_command(const Arguments& arguments)
{
    if (arguments.out) {
        prepare_output(*arguments.out, 0);
        remove_merge(*arguments.out);
    }
    return publish_fleet(arguments, arguments.paths.front(), arguments.out);
}

} // namespace cuconform::cli
