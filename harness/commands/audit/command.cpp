#include "audit/auditor.hpp"
#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "cli/files.hpp"
#include "cli/report_files.hpp"
#include "model/audit.hpp"
#include "model/json.hpp"
#include "os/parallel.hpp"
#include "render/audit_junit.hpp"
#include "render/audit_text.hpp"
#include "render/html/audit_page.hpp"
#include "render/text.hpp"
#include "run/interrupt.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace cuconform::cli {
namespace {

struct Form {
    const char* name;
    const char* file;
    std::string (*render)(const model::Audit&);
};

constexpr std::array forms{Form{"json", "audit.json", model::to_json<model::Audit>},
                           Form{"junit", "junit.xml", render::audit_junit},
                           Form{"html", "audit.html", render::html::audit_page}};

std::vector<page::Page> read_pages(const Arguments& arguments)
{
    const std::string root = arguments.audit.root.value_or("");
    if (std::error_code unknown; !root.empty() && !std::filesystem::is_directory(root, unknown)) {
        throw model::InputError{fmt::format("--root {}: there is no such folder", root)};
    }
    std::vector<page::Page> pages;
    std::set<std::string> seen;
    for (const std::string& path : arguments.paths) {
        try {
            if (seen.insert(path).second) {
                pages.push_back(
                    page::read_page(path, {.root = root, .encoding = arguments.audit.encoding}));
            }
        } catch (const model::InputError& error) {
            throw model::InputError{fmt::format("cannot read the page {}: {}", path, error.what())};
        }
    }
    return pages;
}

std::filesystem::path cache_folder(const AuditArguments& arguments)
{
    if (arguments.cache) {
        check_writable(std::filesystem::path{*arguments.cache} / "builds", "");
        return *arguments.cache;
    }
    auto variables = os::variables();
    if (arguments.no_cache || (variables["XDG_CACHE_HOME"] + variables["HOME"]).empty()) {
        return {};
    }
    return (variables["XDG_CACHE_HOME"].empty() ? variables["HOME"] + "/.cache"
                                                : variables["XDG_CACHE_HOME"]) +
           "/cuconform";
}

audit::Settings settings_of(const Arguments& arguments)
{
    const AuditArguments& own = arguments.audit;
    const os::Seconds timeout{arguments.options.timeout};
    audit::Settings settings{
        .nvcc = own.nvcc.value_or(""),
        .toolkit = own.toolkit,
        .architecture = own.architecture,
        .cache = cache_folder(own),
        .jobs = own.jobs > 0 ? own.jobs : os::usable_cores(),
        .sandboxed = !own.no_sandbox,
        .runs_programs = own.run,
        .limits = {.time = timeout, .memory_bytes = own.memory_mebibytes << 20U}};
    if (!arguments.suite.empty() || !run::installed_suites().empty()) {
        settings.claims = chosen_suite(arguments).catalog.claims;
    }
    if (!arguments.options.no_gpu) {
        settings.find_gpu = [&arguments] {
            const os::Seconds start_timeout{60};
            auto jobs = chosen_jobs(arguments, allowed_suites(arguments), {}, start_timeout);
            jobs.front().options.allow_faults = arguments.audit.run; // a page's kernel may fault
            return run::check_up(jobs.front(), start_timeout).front();
        };
    }
    return settings;
}

} // namespace

ExitCode audit_command(const Arguments& arguments)
{
    if (arguments.out) {
        for (const Form& form : forms) {
            remove_output(std::filesystem::path{*arguments.out} / form.file, form.render({}));
        }
    }
    const std::vector<page::Page> pages = read_pages(arguments);
    const audit::Settings settings = settings_of(arguments);
    if (arguments.out) {
        prepare_output(*arguments.out, 0);
    }
    run::catch_interrupts();

    const std::string format = arguments.json ? "json" : arguments.format;
    std::ostream& console = *console_for(arguments).stream;
    const render::Style style = console_for(arguments).style;
    const model::Audit audit =
        audit::audit_pages(pages, settings, [&](const model::Listing& listing) {
            console << render::audit_line(style, listing) << std::flush;
        });
    console << render::audit_summary(style, audit);

    for (const Form& form : forms) {
        if (format == form.name) {
            std::cout << form.render(audit);
        }
        if (arguments.out) {
            write_output(std::filesystem::path{*arguments.out} / form.file, form.render(audit));
        }
    }
    if (arguments.out) {
        console << "Audit: "
                << render::one_line((std::filesystem::path{*arguments.out} / "audit.html").string())
                << '\n';
    }
    return judge::exit_code_of(account_of(audit));
}

} // namespace cuconform::cli
