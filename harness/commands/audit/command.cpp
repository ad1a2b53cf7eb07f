#include "commands/audit/command.hpp"

#include "base/os/parallel.hpp"
#include "base/output.hpp"
#include "base/text/printable.hpp"
#include "base/user_files.hpp"
#include "commands/audit/audit.hpp"
#include "commands/audit/auditor.hpp"
#include "commands/audit/course.hpp"
#include "commands/audit/junit.hpp"
#include "commands/audit/view.hpp"
#include "commands/report/files.hpp"
#include "commands/run/choice.hpp"
#include "commands/run/interrupt.hpp"
#include "model/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace cuconform::audit {
namespace {

struct AuditFlags {
    Output output{};
    run::Choice choice{};
    std::vector<std::string> paths{};
    Strings include_folders{};
    Strings library_folders{};
    Strings libraries{};
    std::optional<std::string> root{};
    std::optional<std::string> nvcc{};
    std::optional<std::string> cache{};
    std::string encoding{};
    std::string toolkit{};
    std::string architecture{};
    unsigned jobs{};
    std::size_t memory_mebibytes = 4096;
    bool run{};
    bool no_cache{};
    bool no_sandbox{};
};

const Forms<Audit>& forms()
{
    static const Forms<Audit> all{
        {"html", "audit.html", [](const Audit& audit) { return to_html(document_of(audit)); }},
        {"junit", "junit.xml", audit_junit},
        {"json", "audit.json", model::to_json<Audit>}};
    return all;
}

page::ReadOptions read_options_of(const AuditFlags& flags)
{
    const std::string root = flags.root.value_or("");
    if (std::error_code unknown; !root.empty() && !std::filesystem::is_directory(root, unknown)) {
        throw InputError{fmt::format("--root {}: there is no such folder", root)};
    }
    return {.root = root, .encoding = flags.encoding};
}

std::filesystem::path cache_folder(const AuditFlags& flags)
{
    if (!flags.include_folders.empty() || !flags.library_folders.empty()) {
        return {}; // what is in them can change unseen
    }
    if (flags.cache) {
        check_writable(std::filesystem::path{*flags.cache} / "builds", "");
        return *flags.cache;
    }
    auto variables = os::variables();
    if (flags.no_cache || (variables["XDG_CACHE_HOME"] + variables["HOME"]).empty()) {
        return {};
    }
    return (variables["XDG_CACHE_HOME"].empty() ? variables["HOME"] + "/.cache"
                                                : variables["XDG_CACHE_HOME"]) +
           "/cuconform";
}

Settings settings_of(const AuditFlags& flags)
{
    const os::Seconds timeout{flags.choice.options.timeout};
    Settings settings{
        .nvcc = flags.nvcc.value_or(""),
        .toolkit = flags.toolkit,
        .architecture = flags.architecture,
        .cache = cache_folder(flags),
        .libraries = libraries_from(flags.include_folders, flags.library_folders, flags.libraries),
        .jobs = flags.jobs > 0 ? flags.jobs : os::usable_cores(),
        .sandboxed = !flags.no_sandbox,
        .runs_programs = flags.run,
        .limits = {.time = timeout, .memory_bytes = flags.memory_mebibytes << 20U}};
    if (!flags.choice.suite.empty()) {
        settings.claims = run::chosen_suite(flags.choice).catalog.claims;
    } else if (auto suites = run::installed_suites(run::Unusable::pass_over); !suites.empty()) {
        settings.claims = std::move(suites.front().catalog.claims);
    }
    if (!flags.choice.options.no_gpu) {
        settings.find_gpu = [&flags] {
            const os::Seconds start_timeout{60};
            auto jobs = run::chosen_jobs(flags.choice, run::allowed_suites(flags.choice), {},
                                         start_timeout);
            jobs.front().options.allow_faults = flags.run; // a page's kernel may fault
            return run::check_up(jobs.front(), start_timeout).front();
        };
    }
    return settings;
}

ExitCode audit_command(const AuditFlags& flags)
{
    forms().remove_old(flags.output);
    const std::vector<page::Page> pages = read_pages(flags.paths, read_options_of(flags));
    const Settings settings = settings_of(flags);
    if (flags.output.folder) {
        report::prepare_output(*flags.output.folder, 0);
    }
    run::catch_interrupts();

    std::ostream& console = *console_for(flags.output).stream;
    const Style style = console_for(flags.output).style;
    const Audit audit = audit_pages(pages, settings, [&](const Listing& listing) {
        console << audit_line(style, listing) << std::flush;
    });
    console << '\n' << to_terminal(style, document_of(audit));

    forms().publish(flags.output, audit);
    point_to(flags.output, "Audit", "audit.html");
    return exit_code_of(account_of(audit));
}

} // namespace

void declare(const Command& program)
{
    auto [command, own] =
        add_command(program, "audit", "Build, and run, the listings of a tutorial", audit_command);
    AuditFlags& flags = own;
    command
        .list("PAGE", "", flags.paths,
              "Markdown, reST, a notebook, saved HTML, pasted text, or a folder of pages")
        .required();
    forms().take_flags(command, flags.output);
    command.path("--root", "DIR", flags.root,
                 "Let pages include files below this folder (default: their own, or the course's)");
    command.list("--include-dir", "DIR", flags.include_folders, "Search this folder for headers");
    command.list("--library-dir", "DIR", flags.library_folders, "Search this folder for libraries");
    command.list("--library", "NAME", flags.libraries,
                 "Link every program with this library, as -lNAME");
    command.text("--encoding", "NAME", flags.encoding,
                 "Read the pages in this encoding, such as GB18030");
    command.text("--toolkit", "VERSION", flags.toolkit,
                 "Build with this installed toolkit, such as 13.0");
    command.path("--nvcc", "FILE", flags.nvcc, "Build with this nvcc").excludes("--toolkit");
    command.text("--arch", "SM", flags.architecture, "Build for this architecture, such as sm_90");
    command.number<int>(
        "--jobs", "N", {1, 1024}, [&flags](int jobs) { flags.jobs = static_cast<unsigned>(jobs); },
        "Builds at a time (default: one a core)");
    command.path("--cache", "DIR", flags.cache, "Keep builds here (default: ~/.cache/cuconform)");
    command.flag("--no-cache", flags.no_cache, "Build everything afresh").excludes("--cache");
    command.flag("--no-sandbox", flags.no_sandbox, "Trust the pages with your files and network");
    command.flag("--run", flags.run, "Run the programs too; a faulty kernel can log an Xid");
    command.flag("--no-gpu", flags.choice.options.no_gpu, "Run only the programs that need no GPU");
    take_timeout(command, flags.choice, "running one program");
    take_devices(command, flags.choice).excludes("--no-gpu").needs("--run");
    take_driver(command, flags.choice).excludes("--no-gpu").needs("--run");
    command.number<std::uint64_t>(
        "--memory", "MIB", {1, 1U << 24U},
        [&flags](std::uint64_t limit) { flags.memory_mebibytes = limit; },
        fmt::format("Limit on one program's host memory (default: {})", flags.memory_mebibytes));
    command.text("--suite", "DIR", flags.choice.suite,
                 "Take errata from the worker in this folder");
}

} // namespace cuconform::audit
