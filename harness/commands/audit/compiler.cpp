#include "commands/audit/compiler.hpp"

#include "base/os/files.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/diagnostics.hpp"
#include "commands/audit/machine_failure.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::audit {
namespace {

/// Raise it when an entry comes to mean something else, so that older ones are not found.
constexpr int recipe_format = 2;

Build run_nvcc(const BuildTools& tools, const Argv& command, const Sources& sources, Keep keep)
{
    const os::TemporaryFolder folder;
    for (const auto& [name, text] : sources.files) {
        os::write_atomically(folder.path() / name, text);
    }
    link_into(folder.path(), tools.libraries);
    const LimitedRun limited = tools.sandbox.build(command, folder.path());
    const std::filesystem::path program = folder.path() / program_file;
    Build build{.succeeded =
                    is_success(limited.finished.ending) && is_regular_file(symlink_status(program)),
                .log = limited.finished.out + limited.finished.err};
    if (build.succeeded) {
        build.program = keep == Keep::program ? os::read_file(program) : "";
    } else if (const std::string cause = machine_cause_of_build(limited); !cause.empty()) {
        throw MachineFailure{cause};
    }
    return build;
}

/// An error that points at no listing is the page's only if an empty program builds.
void check_blame(const BuildTools& tools, const Argv& command, Sources sources,
                 const std::string& log)
{
    if (std::ranges::any_of(errors_in(log, sources), [](const Diagnostic& error) {
            return error.place || error.is_of_linker;
        })) {
        return;
    }
    if (!contains(log, "error") && !contains(log, "fatal")) {
        throw MachineFailure{"nvcc failed, and named no error"};
    }
    for (auto& [name, text] : sources.files) {
        if (name.starts_with("unit-")) {
            text = name.starts_with("unit-0.") ? "int main() { return 0; }\n" : "";
        }
    }
    if (const Build empty = run_nvcc(tools, command, sources, Keep::verdict); !empty.succeeded) {
        throw MachineFailure{"not even an empty program builds on this machine: " +
                             errors_in(empty.log, sources).front().message};
    }
}

} // namespace

Build compile(const BuildTools& tools, const Sources& sources, Keep keep)
{
    Argv command{tools.toolkit.nvcc, "-ccbin", tools.toolkit.host_compiler};
    command.insert(command.end(), sources.arguments.begin(), sources.arguments.end());
    std::ranges::move(flags_for(tools.libraries), std::back_inserter(command));
    std::string recipe =
        fmt::format("{}\n{}\n{}\n{}\n{}\n", recipe_format, tools.toolkit.identity,
                    tools.sandbox.encloses(), fmt::join(command, " "), keep == Keep::program);
    for (const auto& [name, text] : sources.files) {
        recipe += fmt::format("{} {}\n{}", name, text.size(), text);
    }
    if (std::optional<Build> known = tools.cache.find(recipe)) {
        return std::move(*known);
    }
    Build build = run_nvcc(tools, command, sources, keep);
    if (!build.succeeded) {
        check_blame(tools, command, sources, build.log);
    }
    tools.cache.keep(recipe, build);
    return build;
}

} // namespace cuconform::audit
