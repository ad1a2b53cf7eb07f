#include "commands/repro/command.hpp"

#include "base/os/files.hpp"
#include "base/output.hpp"
#include "base/user_files.hpp"
#include "commands/report/files.hpp"
#include "commands/repro/reproducer.hpp"
#include "commands/run/choice.hpp"
#include "commands/run/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace cuconform::repro {
namespace {

struct Flags {
    Output output{};
    run::Choice choice{};
    std::string id{};
    std::optional<std::string> from{};
};

/// Nodes that are alike count once. A fleet's reports are large, so one is read at a time.
std::vector<Sighting> sightings_at(const std::string& path, const model::Claim& claim)
{
    std::vector<Sighting> sightings;
    for (const std::filesystem::path& file : report::report_files_in(path)) {
        if (auto sighting = sighting_in(report::read_report(file), claim);
            sighting && std::ranges::count(sightings, *sighting) == 0) {
            sightings.push_back(std::move(*sighting));
        }
    }
    if (sightings.empty()) {
        throw InputError{fmt::format(
            "{} was not run in {}{}", claim.id, path,
            claim.kind == model::Kind::fault ? "; it runs only with --allow-faults" : "")};
    }
    return sightings;
}

ExitCode repro_command(const Flags& flags)
{
    run::Suite suite = run::chosen_suite(flags.choice);
    const model::Claim claim = run::find_claim(suite.catalog.claims, flags.id);
    if (const std::filesystem::path home = folder_of(suite, claim); home != suite.folder) {
        suite = run::load_suite(home);
    }
    const std::filesystem::path folder = flags.output.folder.value_or("repro-" + claim.id);
    const auto sightings = flags.from ? sightings_at(*flags.from, claim) : std::vector<Sighting>{};
    const auto files =
        reproducer(claim, run::reproducer_sources_of(suite), suite.catalog, sightings);

    // People trim a reproducer by hand before they send it.
    for (const auto& [name, text] : files) {
        if (std::error_code unreadable; std::filesystem::exists(folder / name, unreadable) &&
                                        os::read_file_or_empty(folder / name) != text) {
            throw InputError{fmt::format("{} is already there and differs; remove it, or "
                                         "choose another folder with --out",
                                         (folder / name).string())};
        }
    }
    std::vector<std::string> paths;
    for (const auto& [name, text] : files) {
        write_output(paths.emplace_back(folder / name), text);
    }
    report::print_paths(flags.output, paths);
    if (!flags.output.json) {
        std::cout << fmt::format("\nIn that folder:\n  {}\n  {}\n",
                                 build_command(claim, suite.catalog), run_command(claim));
    }
    return ExitCode::success;
}

} // namespace

void declare(const Command& program)
{
    auto [command, flags] = add_command(
        program, "repro", "Write one claim as a small program for a bug report", repro_command);
    command.text("ID", "", flags.id, "A claim's id").required();
    command.path("--from", "REPORT", flags.from,
                 "Say where it fails and how, by this report or baseline, or folder of them");
    take_suite(command, flags.choice);
    command.path("--out", "DIR", flags.output.folder, "The folder to make (default: repro-ID)");
}

} // namespace cuconform::repro
