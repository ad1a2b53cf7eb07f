#include "commands/audit/auditor.hpp"

#include "base/input_error.hpp"
#include "base/os/parallel.hpp"
#include "commands/audit/builder.hpp"
#include "commands/audit/flags.hpp"
#include "commands/audit/hints.hpp"
#include "commands/audit/machine_failure.hpp"
#include "commands/audit/nvcc_commands.hpp"
#include "commands/audit/page/owners.hpp"
#include "commands/audit/program_inputs.hpp"
#include "commands/audit/runner.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <mutex>

namespace cuconform::audit {
namespace {

Listing record_of(const page::Page& page, const page::Listing& listing)
{
    const page::Block& block = listing.block;
    Listing record{.page = page.facts.path,
                   .cells = page.facts.cells,
                   .line = block.line,
                   .kind = listing.kind,
                   .language = block.language,
                   .file = block.file,
                   .skipped = listing.directives.skip,
                   .unchecked = listing.doubt,
                   .left_out = listing.left_out};
    for (const page::Line& line : block.lines) {
        record.lines.push_back({line.number, line.text});
    }
    if (!block.failed_inclusion.empty() && !record.skipped) {
        record.findings.push_back({FindingKind::include, block.line, block.failed_inclusion});
    }
    return record;
}

/// With what the page alone tells of each output.
std::vector<Listing> records_of(const page::Page& page)
{
    std::vector<Listing> records;
    const page::Owners owners = page::owners_of(page.listings);
    for (const page::Listing& listing : std::span{page.listings}.first(page.shown)) {
        const std::optional<std::size_t> owner = owners[records.size()];
        Listing& record = records.emplace_back(record_of(page, listing));
        if (listing.is_of_a_tool && listing.kind == ListingKind::output) {
            record.left_out = "of another command";
        } else if (owner && page.listings[*owner].directives.skip &&
                   listing.kind == ListingKind::output) {
            record.left_out = "of a skipped program";
        }
    }
    for (const page::Program& program : page.programs) {
        Listing& record = records[program.listing];
        record.arguments = program.run.arguments.value_or(Argv{});
        for (const page::ShownOutput& shown : program.outputs) {
            Listing& output = records[shown.listing];
            if (output.kind == ListingKind::output && output.left_out.empty()) {
                output.program_line = record.line;
                record.output_line = record.output_line.value_or(output.line);
            }
        }
    }
    return records;
}

void leave_out_outputs(const page::Program& program, std::span<Listing> records, const char* cause)
{
    for (const page::ShownOutput& shown : program.outputs) {
        if (Listing& output = records[shown.listing]; output.program_line) {
            output.left_out = cause;
            output.unchecked.clear();
        }
    }
}

void apply_directives(const page::Directives& directives, Listing& record)
{
    const bool was_tried =
        record.unchecked.empty() && (directives.fails_to_build || record.run == RunStatus::passed);
    for (Finding& finding : record.findings) {
        finding.expected = directives.fails && finding.kind != FindingKind::arguments &&
                           (finding.kind != FindingKind::build || !directives.fails_to_run);
    }
    if (directives.fails && was_tried && record.findings.empty()) {
        record.findings.push_back({FindingKind::no_failure, record.line,
                                   directives.fails_to_build
                                       ? "it is meant not to build, and it builds"
                                       : "it is meant to fail, and it ran cleanly"});
    }
    std::ranges::stable_sort(record.findings, {}, &Finding::line);
}

/// A page, and the records of its listings.
struct Task {
    const page::Page* page{};
    std::span<Listing> records{};
};

class Auditor {
public:
    Auditor(const Settings& settings, Audit& audit, model::Environment& environment)
        : Auditor{settings, audit, find_toolkit(settings.nvcc, settings.toolkit)}
    {
        const Toolkit& toolkit = tools_.toolkit;
        if (!architectures_.asked.empty() && !builds_for(tools_, architectures_.asked)) {
            throw InputError{fmt::format("--arch {}: nvcc {} builds for {}", architectures_.asked,
                                         toolkit.version, fmt::join(toolkit.architectures, ", "))};
        }
        if (settings.runs_programs && settings.find_gpu) {
            model::Checkup checkup = settings.find_gpu();
            no_gpu_ = std::move(checkup.problem);
            has_gpu_ = !no_gpu_;
            environment = std::move(checkup.environment);
        }
        if (has_gpu_) {
            tools_.sandbox.admit(environment);
            audit.gpu = environment.gpu;
            audit.driver = environment.driver;
            if (builds_for(tools_, environment.architecture)) {
                architectures_.of_gpu = environment.architecture;
            }
        }
        audit.toolkit = environment.toolkit = toolkit.version;
        audit.host_compiler = toolkit.host_version;
        const std::string& given =
            architectures_.asked.empty() ? architectures_.of_gpu : architectures_.asked;
        audit.architecture = given.empty() ? default_architecture : given;
        audit.has_sanitizer = !toolkit.sanitizer.empty();
    }

    void work_through(const std::vector<Task>& tasks,
                      const std::function<void(const Listing&)>& on_program)
    {
        std::vector<std::pair<const Task*, const page::Program*>> programs;
        for (const Task& task : tasks) {
            for (std::size_t at = 0; at < task.records.size(); ++at) {
                if (!task.records[at].skipped) {
                    check_commands(tools_, task.page->listings[at], task.records[at]);
                }
            }
            for (const page::Program& program : task.page->programs) {
                programs.emplace_back(&task, &program);
            }
        }
        std::mutex telling;
        os::in_parallel(programs.size(), settings_->jobs, [&](std::size_t at) {
            const auto [task, program] = programs[at];
            const std::set<std::size_t> parts = examine(*task->page, *program, task->records);
            const Listing& record = task->records[program->listing];
            const std::scoped_lock lock{telling};
            if (record.run == RunStatus::needs_gpu) {
                audit_->problem = no_gpu_;
            }
            for (const std::size_t part : parts) { // which several programs may share
                if (part < task->records.size() &&
                    task->page->listings[part].kind == ListingKind::fragment) {
                    std::optional<int>& user = task->records[part].program_line;
                    user = std::min(user.value_or(record.line), record.line);
                }
            }
            on_program(record);
        });
    }

private:
    Auditor(const Settings& settings, Audit& audit, const Toolkit& toolkit)
        : settings_{&settings},
          audit_{&audit},
          tools_{toolkit, Sandbox{toolkit, settings.sandboxed, settings.libraries},
                 Cache{settings.cache}, settings.libraries},
          architectures_{.asked = settings.architecture}
    {
    }

    /// Returns the listings that went into the program, if it built. No other thread writes to the
    /// records of this program and its outputs.
    [[nodiscard]] std::set<std::size_t>
    examine(const page::Page& page, const page::Program& program, std::span<Listing> records) const
    {
        const page::Directives& directives = page.listings[program.listing].directives;
        Listing& record = records[program.listing];
        std::optional<BuildPlan> plan;
        try {
            plan = build_program(tools_, page, program, architectures_, record);
            record.needs_arguments = plan && needs_arguments(page, *plan);
            if (plan && settings_->runs_programs && !directives.fails_to_build) {
                run(page, program, *plan, records);
            }
        } catch (const MachineFailure& failure) {
            record.unchecked = failure.what();
            record.cached = false;
        } catch (const std::runtime_error&) { // half a record must not look like a pass
            record.build.reset();
            throw;
        }
        apply_directives(directives, record);
        if (directives.fails) {
            leave_out_outputs(program, records, "of a program that is meant to fail");
        }
        return plan ? listings_in(page, *plan) : std::set<std::size_t>{};
    }

    void run(const page::Page& page, const page::Program& program, BuildPlan plan,
             std::span<Listing> records) const
    {
        Listing& record = records[program.listing];
        const bool uses_gpu = needs_gpu(page, plan);
        if (uses_gpu && !has_gpu_) {
            record.run = RunStatus::needs_gpu;
            if (audit_->leaves_out_gpu) {
                leave_out_outputs(program, records, "--no-gpu");
            } else {
                record.unchecked = "there is no usable GPU";
            }
            return;
        }
        // The page's architecture has decided whether it builds. The GPU needs code of its own.
        if (architectures_.asked.empty() && !architectures_.of_gpu.empty() &&
            number_of_architecture(architectures_.of_gpu) !=
                number_of_architecture(plan.architecture)) {
            plan.architecture = architectures_.of_gpu;
        }
        run_program(tools_, page, program, plan, settings_->limits, records);
        if (uses_gpu && !audit_->has_sanitizer && record.findings.empty() &&
            page.listings[program.listing].directives.fails) {
            record.unchecked = "it is meant to fail, which may take compute-sanitizer to see";
        }
    }

    const Settings* settings_;
    Audit* audit_;
    BuildTools tools_;
    Architectures architectures_;
    bool has_gpu_ = false;
    std::optional<model::Problem> no_gpu_;
};

} // namespace

Audit audit_pages(const std::vector<page::Page>& pages, const Settings& settings,
                  const std::function<void(const Listing&)>& on_program)
{
    const auto began = os::Clock::now();
    Audit audit{.sandboxed = settings.sandboxed,
                .runs_programs = settings.runs_programs,
                .leaves_out_gpu = !settings.find_gpu};
    std::vector<const page::Listing*> listings;
    for (const page::Page& page : pages) {
        audit.pages.push_back(page.facts);
        std::ranges::move(records_of(page), std::back_inserter(audit.listings));
        for (const page::Listing& listing : std::span{page.listings}.first(page.shown)) {
            listings.push_back(&listing);
        }
    }
    std::vector<Task> tasks;
    std::span<Listing> rest{audit.listings};
    for (const page::Page& page : pages) {
        tasks.push_back({&page, rest.first(page.shown)});
        rest = rest.subspan(page.shown);
    }
    model::Environment environment;
    try {
        if (std::ranges::any_of(pages,
                                [](const page::Page& page) { return !page.programs.empty(); })) {
            Auditor{settings, audit, environment}.work_through(tasks, on_program);
        }
    } catch (const InputError&) {
        throw;
    } catch (const UnusableTool& unusable) {
        audit.problem = unusable.problem();
    } catch (const std::runtime_error& error) { // interrupted, or out of disk or processes
        audit.problem = {.cause = error.what()};
    }
    for (std::size_t at = 0; at < listings.size(); ++at) {
        for (Finding& finding : audit.listings[at].findings) {
            finding.cell = audit.listings[at].cells.cell_of(finding.line);
        }
        if (!listings[at]->directives.skip) {
            std::ranges::move(hints_for(*listings[at], settings.claims, environment),
                              std::back_inserter(audit.listings[at].hints));
        }
    }
    audit.seconds = os::Seconds{os::Clock::now() - began}.count();
    return audit;
}

} // namespace cuconform::audit
