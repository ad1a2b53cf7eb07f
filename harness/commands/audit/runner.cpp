#include "commands/audit/runner.hpp"

#include "base/os/files.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/diagnostics.hpp"
#include "commands/audit/machine_failure.hpp"
#include "commands/audit/output_comparison.hpp"
#include "commands/audit/program_inputs.hpp"
#include "commands/audit/sanitizer.hpp"
#include "commands/audit/watch.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <mutex>

namespace cuconform::audit {
namespace {

using page::Certainty;

/// One run of a program.
struct Execution {
    os::Ending ending{};
    std::string excess{};
    std::string out{};
    WatcherLog watched{};
};

bool reached_its_end(const Execution& ran)
{
    return ran.excess.empty() && ran.ending.signal == 0;
}

std::string failure_of(const Execution& ran)
{
    if (!ran.excess.empty()) {
        return "it " + ran.excess;
    }
    return (ran.ending.signal != 0 ? "it crashed with " : "it ended with ") + to_string(ran.ending);
}

/// A benchmark may time its kernels on whatever the memory holds, and the kernels of Thrust and CUB
/// read past what they use.
bool depends_on_what_kernels_read(const page::Page& page, const BuildPlan& plan)
{
    const auto is_mentioned = [&](const char* name) { return mentions(page, plan, name); };
    return has_launch(page, plan) &&
           std::ranges::none_of(std::array{"thrust", "cub"}, is_mentioned) &&
           std::ranges::any_of(std::array{"cudaMemcpyDeviceToHost", "cudaMemcpyDefault",
                                          "cudaMallocManaged", "cudaMemcpyFromSymbol"},
                               is_mentioned);
}

class ProgramRunner {
public:
    ProgramRunner(const BuildTools& tools, const page::Page& page, const page::Program& program,
                  const BuildPlan& plan, const Limits& limits, std::span<Listing> records)
        : tools_{&tools},
          page_{&page},
          program_{&program},
          plan_{&plan},
          limits_{limits},
          records_{records},
          record_{&records[program.listing]}
    {
    }

    void prepare()
    {
        sources_ = watched_sources(*page_, *plan_, Watch::crashes_and_errors);
        Build build = compile(*tools_, sources_, Keep::program);
        if (!build.succeeded) {
            record_->unchecked = "the errors that it drops could not be watched";
            sources_ = watched_sources(*page_, *plan_, Watch::crashes);
            build = compile(*tools_, sources_, Keep::program);
        }
        if (!build.succeeded) {
            throw MachineFailure{fmt::format("to run here it must build for {}, and does not: {}",
                                             plan_->architecture,
                                             errors_in(build.log, sources_).front().message)};
        }
        os::write_atomically(folder_.path() / program_file, build.program);
        permissions(folder_.path() / program_file, std::filesystem::perms::owner_all);
    }

    void run()
    {
        const Execution& ran = start(program_->run);
        constexpr std::size_t longest = 16'000;
        record_->printed = (ran.out + ran.watched.err).substr(0, longest);
        const bool ends_well = reached_its_end(ran) && ran.ending.code == 0;
        if (const std::string lack = missing_input_of(*page_, *plan_, program_->run);
            !ends_well && !lack.empty()) {
            record_->run = RunStatus::needs_input;
            record_->unchecked = lack;
            return;
        }
        if (!ends_well) {
            report_failure(ran);
        }
        // One error often makes every later call fail alike.
        std::set<std::string> codes;
        for (const auto& [place, code, call] : ran.watched.dropped) {
            if (codes.insert(code).second) {
                report(FindingKind::cuda_error, place_in(place, sources_),
                       fmt::format("{} gave {}, which the program ignores", call, code));
            }
        }
        if (reached_its_end(ran) && needs_gpu(*page_, *plan_) &&
            !tools_->toolkit.sanitizer.empty()) {
            sanitize("memcheck");
            if (mentions(*page_, *plan_, "__shared__")) {
                sanitize("racecheck");
            }
            if (depends_on_what_kernels_read(*page_, *plan_)) {
                sanitize("initcheck");
            }
        }
        for (std::size_t at = 0; ends_well && at < program_->outputs.size(); ++at) {
            compare(program_->outputs[at]);
        }
    }

private:
    /// `words` go before the program's name.
    [[nodiscard]] LimitedRun launch(Argv words, const page::Invocation& run,
                                    const Limits& limits) const
    {
        const Argv arguments = run.arguments.value_or(Argv{});
        words.push_back(fmt::format("./{}", program_file));
        words.insert(words.end(), arguments.begin(), arguments.end());
        os::write_atomically(folder_.path() / input_file, run.input.value_or(""));
        return tools_->sandbox.run(words, folder_.path(), limits);
    }

    /// Once for the same arguments and input.
    const Execution& start(const page::Invocation& run)
    {
        constexpr std::size_t most_runs = 20;
        const std::pair key{run.arguments.value_or(Argv{}), run.input.value_or("")};
        if (!runs_.contains(key)) {
            if (runs_.size() == most_runs) {
                throw MachineFailure{
                    fmt::format("the page runs it in more than {} ways", most_runs)};
            }
            const LimitedRun limited = launch({}, run, limits_);
            if (const std::string cause = machine_cause_of_run(limited); !cause.empty()) {
                throw MachineFailure{cause};
            }
            runs_[key] = {limited.finished.ending, limited.excess, limited.finished.out,
                          read_watcher(limited.finished.err)};
        }
        return runs_.at(key);
    }

    void report_failure(const Execution& ran)
    {
        if (!ran.excess.empty()) {
            report(FindingKind::limit, {}, failure_of(ran));
        } else if (ran.ending.signal != 0) {
            report(FindingKind::crash, place_of(ran.watched.crash_addresses), failure_of(ran));
        } else {
            const bool may_want_arguments =
                !program_->run.arguments &&
                first_read_of_arguments(page_->listings[program_->listing]);
            report(FindingKind::exit, {},
                   failure_of(ran) +
                       (may_want_arguments
                            ? "; it takes arguments, which `cuconform: args …` can give"
                            : ""),
                   record_->printed);
        }
    }

    /// Each thing once a line, however many threads or rounds of a loop did it.
    void report(FindingKind kind, const std::optional<Place>& place, const std::string& message,
                const std::string& evidence = "")
    {
        Finding finding =
            finding_at(*page_, place.value_or(Place{program_->listing, 0}), kind, message);
        finding.evidence = in_page_terms(evidence, *page_, sources_);
        if (std::ranges::none_of(record_->findings, [&](const Finding& known) {
                return known.line == finding.line && known.message == finding.message;
            })) {
            record_->findings.push_back(std::move(finding));
        }
    }

    [[nodiscard]] std::optional<Place> place_of(const Strings& addresses) const
    {
        Argv words{"addr2line", "--inlines", "--exe", program_file};
        std::ranges::copy_if(addresses, std::back_inserter(words), [](const std::string& address) {
            return address.starts_with("0x") &&
                   address.find_first_not_of("x0123456789abcdef") == std::string::npos;
        });
        constexpr std::size_t most = 64;
        words.resize(std::min(words.size(), most));
        return place_in(tools_->sandbox.run(words, folder_.path(), {}).finished.out, sources_);
    }

    void compare(const page::ShownOutput& shown)
    {
        std::string out;
        std::string err;
        std::string doubt; // why a difference may be no fault of the page
        for (const page::Invocation& run : shown.runs) {
            const Execution& ran = start(run);
            doubt = doubt.empty() ? missing_input_of(*page_, *plan_, run) : doubt;
            if (!reached_its_end(ran) && shown.certainty == Certainty::certain && doubt.empty()) {
                report_failure(ran);
                return;
            }
            out += ran.out;
            err += ran.watched.err;
        }
        const std::vector<page::Line>& lines = page_->listings[shown.listing].block.lines;
        auto difference = compare_output(
            lines, out, has_launch(*page_, *plan_) ? LineOrder::any : LineOrder::fixed);
        // A terminal mixes the two streams.
        if (!err.empty() && !compare_output(lines, out + '\n' + err, LineOrder::any)) {
            difference.reset();
        }
        Listing& output = records_[shown.listing];
        const bool is_mere_guess = shown.certainty == Certainty::possible ||
                                   (output.kind != ListingKind::output && out.empty());
        if (is_mere_guess && (out.empty() || (difference && !resembles(lines, out)))) {
            return;
        }
        output.kind = ListingKind::output;
        output.left_out.clear();
        output.program_line = record_->line;
        output.output_matches = !difference;
        if (!record_->output_matches) {
            record_->output_line = output.line;
            record_->output_matches = !difference;
        }
        if (difference && shown.certainty == Certainty::certain && doubt.empty()) {
            record_->findings.push_back(
                {FindingKind::output, difference->line, difference->message});
        } else if (difference) {
            output.unchecked = fmt::format(
                "{}; {}", difference->message,
                doubt.empty()
                    ? fmt::format("mark it skip if the program at {} is not meant to print it",
                                  record_->cells.words(record_->line))
                    : doubt);
        }
    }

    void sanitize(const std::string& tool)
    {
        constexpr int slowdown = 5;
        Limits limits = limits_;
        limits.time *= slowdown;
        limits.output_bytes *= 2;
        limits.memory_bytes *= 2;
        Argv words = sanitizer_flags(tool);
        words.insert(words.begin(), tools_->toolkit.sanitizer);
        const auto [finished, excess] = launch(words, program_->run, limits);
        const auto [errors, failure] = read_sanitizer(finished.out + '\n' + finished.err);
        for (const SanitizerError& complaint : errors) {
            const auto place = place_in(complaint.text, sources_);
            report(complaint.kind, place ? place : place_of(complaint.addresses), complaint.message,
                   complaint.text);
        }
        // A program that never came to call CUDA leaves the tool nothing to check.
        if (excess.empty() &&
            (failure.empty() || contains(failure, "first instrumented API call"))) {
            record_->sanitizers.push_back(tool);
        } else if (errors.empty()) {
            record_->unchecked = fmt::format("compute-sanitizer's {} could not check it: {}", tool,
                                             excess.empty() ? failure : "it " + excess);
        }
    }

    const BuildTools* tools_;
    const page::Page* page_;
    const page::Program* program_;
    const BuildPlan* plan_;
    Limits limits_;
    std::span<Listing> records_;
    Listing* record_;
    os::TemporaryFolder folder_;
    Sources sources_;
    std::map<std::pair<Argv, std::string>, Execution> runs_; ///< by arguments and input
};

} // namespace

void run_program(const BuildTools& tools, const page::Page& page, const page::Program& program,
                 const BuildPlan& plan, const Limits& limits, std::span<Listing> records)
{
    static std::mutex turn;
    Listing& record = records[program.listing];
    if (!record.needs_arguments || program.run.arguments) {
        ProgramRunner trial{tools, page, program, plan, limits, records};
        trial.prepare();
        const std::scoped_lock lock{turn};
        trial.run();
    }
    const auto first_read = first_read_of_arguments(page.listings[program.listing]);
    const bool has_shown_usage =
        record.findings.size() == 1 && record.findings.front().kind == FindingKind::exit &&
        (contains(lowered(record.printed), "usage") || contains(record.printed, "./program"));
    if (first_read && !program.run.arguments && (record.needs_arguments || has_shown_usage)) {
        record.needs_arguments = true;
        record.run = RunStatus::needs_arguments;
        record.findings = {
            finding_at(page, {program.listing, *first_read}, FindingKind::arguments,
                       "it needs arguments; a `cuconform: args …` comment can give them")};
    } else if (!record.run) {
        record.run = record.findings.empty() ? RunStatus::passed : RunStatus::failed;
    }
}

} // namespace cuconform::audit
