#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "cli/files.hpp"
#include "os/files.hpp"
#include "repro/reproducer.hpp"
#include "run/plan.hpp"

#include <fmt/format.h>

#include <iostream>

namespace cuconform::cli {

ExitCode repro_command(const Arguments& arguments)
{
    const run::Suite suite = chosen_suite(arguments);
    const model::Claim& claim = run::find_claim(suite.catalog.claims, arguments.id);
    const std::filesystem::path folder = arguments.out.value_or("repro-" + claim.id);
    const auto files = repro::reproducer(claim, run::materials_of(suite));

    // People trim a reproducer by hand before they send it.
    for (const auto& [name, text] : files) {
        if (std::error_code unreadable; std::filesystem::exists(folder / name, unreadable) &&
                                        os::read_file_or_empty(folder / name) != text) {
            throw model::InputError{fmt::format("{} is already there and differs; remove it, or "
                                                "choose another folder with --out",
                                                (folder / name).string())};
        }
    }
    std::vector<std::string> paths;
    for (const auto& [name, text] : files) {
        write_output(paths.emplace_back(folder / name), text);
    }
    print_paths(arguments, paths);
    if (!arguments.json) {
        std::cout << fmt::format("\nIn that folder:\n  {}\n  {}\n", repro::build_command,
                                 repro::run_command(claim));
    }
    return ExitCode::success;
}

} // namespace cuconform::cli
