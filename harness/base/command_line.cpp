#include "cli/arguments.hpp"

#include "cli/commands.hpp"
#include "model/version.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>

#include <charconv>

namespace cuconform::cli {
namespace {

constexpr const char* exit_codes = R"(Exit codes:
  0  all that was asked for was checked, and nothing is worse than is known
  1  something unexpected, or a finding
  2  bad usage or input
  3  something could not be checked)";

/// CLI11's own conversions let "nan" through a range and wrap "-1" into an unsigned number.
template <class Number>
CLI::Validator number_between(Number least, Number most)
{
    const auto check = [=](const std::string& text) {
        Number number{};
        const char* const end = text.data() + text.size();
        const auto parsed = std::from_chars(text.data(), end, number);
        const bool is_good =
            parsed.ec == std::errc{} && parsed.ptr == end && number >= least && number <= most;
        return is_good ? "" : fmt::format("'{}' is not a number from {} to {}", text, least, most);
    };
    return {check, ""};
}

class CommandLine {
public:
    CommandLine()
    {
        app_.set_version_flag("--version", fmt::format("cuconform {} (commit {})", model::version(),
                                                       model::commit()));
        app_.footer(exit_codes);
        app_.require_subcommand(0, 1);
        declare_run();
        declare_catalog_commands();
        declare_doctor();
        declare_report();
        declare_diff();
        declare_accept();
        declare_repro();
        declare_prove();
        declare_audit();
        declare_fleet();
    }

    ExitCode run(int count, const char* const* words)
    {
        try {
            app_.parse(count, words);
        } catch (const CLI::ParseError& error) {
            return app_.exit(error) == 0 ? ExitCode::success : ExitCode::bad_input;
        }
        if (chosen_ == nullptr) {
            std::cerr << app_.help();
            return ExitCode::bad_input;
        }
        return chosen_(arguments_);
    }

private:
    using Command = ExitCode (*)(const Arguments&);

    CLI::App& declare(const char* name, Command command, const char* description,
                      CLI::App* parent = nullptr)
    {
        CLI::App& app = *(parent != nullptr ? *parent : app_).add_subcommand(name, description);
        app.callback([this, command] { chosen_ = command; });
        app.add_flag("--json", arguments_.json, "Print JSON");
        return app;
    }

    void take_suite(CLI::App& app)
    {
        app.add_option("--suite", arguments_.suite, "Use the worker in this folder")
            ->type_name("DIR");
        app.add_option(
               "--toolkit", arguments_.options.toolkits,
               "Use this toolkit's worker, such as 13.0; `run` and `doctor` take several, or all")
            ->type_name("VERSION")
            ->allow_extra_args(false)
            ->delimiter(',');
    }

    /// An empty path, as from an unset shell variable, must not pass for no path.
    static CLI::Option* take_path(CLI::App& app, const char* name, const char* type,
                                  std::optional<std::string>& path, const std::string& description)
    {
        return app
            .add_option_function<std::string>(
                name, [&path](const std::string& given) { path = given; }, description)
            ->type_name(type)
            ->check(
                [](const std::string& given) { return given.empty() ? "the path is empty" : ""; });
    }

    /// Returns the flags that make sense only with a GPU.
    std::array<CLI::Option*, 2> take_machine(CLI::App& app, const char* timeout_description)
    {
        app.add_option("--timeout", arguments_.options.timeout, timeout_description)
            ->type_name("SECONDS")
            ->check(number_between(0.001, 86'400.0))
            ->capture_default_str();
        return {
            app.add_option(
                   "--device", arguments_.options.devices,
                   "A GPU, by ordinal, UUID prefix or MIG name (default: all visible; prove and "
                   "audit use one)")
                ->type_name("GPU")
                ->allow_extra_args(false)
                ->delimiter(','),
            take_path(app, "--driver", "DIR", arguments_.driver,
                      "Load the user-mode driver from this folder")};
    }

    void take_judging(CLI::App& app)
    {
        take_path(app, "--waivers", "FILE", arguments_.waivers, "Excuse what this TOML file names");
        app.add_flag("--strict-timings", arguments_.options.strict_timings,
                     "Let measured claims and timings fail the job too");
    }

    void take_format(CLI::App& app, const std::vector<std::string>& formats)
    {
        app.add_option("--format", arguments_.format, "What to print")
            ->check(CLI::IsMember(formats))
            ->capture_default_str()
            ->excludes("--json");
    }

    void take_patterns(CLI::App& app)
    {
        app.add_option("PATTERN", arguments_.options.patterns,
                       "Globs on claim ids, such as 'streams.*' (default: all)")
            ->type_name("");
    }

    void take_quick(CLI::App& app)
    {
        app.add_flag("--quick", arguments_.options.quick,
                     "Only the health check: a few claims of every area");
    }

    void take_id(CLI::App& app)
    {
        app.add_option("ID", arguments_.id, "A claim's id")->type_name("")->required();
        take_suite(app);
    }

    /// Which claims to run, where, and where the results go.
    void take_experiments(CLI::App& app, const char* default_out = default_reports)
    {
        take_patterns(app);
        take_suite(app);
        take_path(app, "--out", "DIR", arguments_.out,
                  fmt::format("Write below this folder (default: {})", default_out));
        CLI::Option* const no_gpu = app.add_flag("--no-gpu", arguments_.options.no_gpu,
                                                 "Run only the claims that need no GPU");
        for (CLI::Option* const flag : take_machine(app, "Time limit for one claim")) {
            no_gpu->excludes(flag);
        }
        app.add_flag("--allow-faults", arguments_.options.allow_faults,
                     "Allow kernels to fault, which can log an Xid");
    }

    void declare_prove()
    {
        take_experiments(declare("prove", prove_command,
                                 "Show that claims can fail, and count the functions they cover"));
    }

    void declare_run()
    {
        model::Options& options = arguments_.options;
        CLI::App& run = declare("run", run_command, "Run claims and write a report for each GPU");
        take_experiments(run);
        take_quick(run);
        take_path(run, "--baseline", "OLD", arguments_.baseline,
                  "Diff against this baseline or report, or folder of them");
        take_judging(run);
        take_path(run, "--prometheus", "FILE", arguments_.prometheus,
                  "Also write metrics for node-exporter's textfile collector");
        run.add_flag("--isolate", options.isolate, "Give every claim a process of its own");
        run.add_option_function<std::string>(
               "--shuffle",
               [&options](const std::string& seed) { options.shuffle = std::stoull(seed); },
               "Run in the order that this seed gives")
            ->type_name("SEED")
            ->check(number_between(std::uint64_t{0}, std::numeric_limits<std::uint64_t>::max()));
        run.add_option_function<std::string>(
               "--repeat",
               [&options](const std::string& count) { options.repeat = std::stoi(count); },
               "Run each claim N times; runs that disagree are flaky")
            ->type_name("N")
            ->check(number_between(1, 1'000'000));
    }

    void declare_catalog_commands()
    {
        CLI::App& list = declare("list", list_command, "List claims: id, kind and statement");
        take_patterns(list);
        take_quick(list);
        take_suite(list);

        CLI::App& explain = declare("explain", explain_command,
                                    "Show a claim's statement, sources, erratum and code");
        take_id(explain);

        take_suite(declare("lint", lint_command, "Check the claims' ids, sources and errata"));
    }

    void declare_report()
    {
        CLI::App& report = declare("report", report_command,
                                   "Make pages from stored reports, and a matrix from several");
        report.add_option("REPORT", arguments_.paths, "A report or baseline, or a folder of them")
            ->type_name("")
            ->required();
        take_path(report, "--out", "DIR", arguments_.out, "Write below this folder")->required();
    }

    void declare_doctor()
    {
        CLI::App& doctor = declare("doctor", doctor_command,
                                   "Try a kernel on each GPU, and explain a failure to start");
        take_suite(doctor);
        take_machine(doctor, "Time limit for each step");
    }

    void declare_diff()
    {
        CLI::App& diff = declare("diff", diff_command, "Show what changed between two runs");
        take_path(diff, "OLD", "", arguments_.baseline, "A report or baseline, or a folder of them")
            ->required();
        diff.add_option("NEW", arguments_.paths, "The same")
            ->type_name("")
            ->expected(1)
            ->allow_extra_args(false)
            ->required();
        take_judging(diff);
        take_format(diff, {"text", "markdown", "html", "junit", "json"});
        take_path(diff, "--out", "DIR", arguments_.out,
                  "Also write diff.json, diff.md, diff.html and diff.xml here");
    }

    void declare_accept()
    {
        CLI::App& accept = declare("accept", accept_command,
                                   "Turn runs that agree into a small baseline for each setup");
        accept.add_option("REPORT", arguments_.paths, "A report.json, or a folder of them")
            ->type_name("")
            ->required();
        take_path(accept, "--out", "DIR", arguments_.out, "Write below this folder")->required();
    }

    void declare_repro()
    {
        CLI::App& repro =
            declare("repro", repro_command, "Write one claim as a small program for a bug report");
        take_id(repro);
        take_path(repro, "--out", "DIR", arguments_.out, "The folder to make (default: repro-ID)");
    }

    void declare_audit()
    {
        AuditArguments& own = arguments_.audit;
        CLI::App& audit =
            declare("audit", audit_command, "Build, and run, the listings of a tutorial");
        audit.add_option("PAGE", arguments_.paths, "Markdown, reST, saved HTML or pasted text")
            ->type_name("")
            ->required();
        take_format(audit, {"text", "html", "junit", "json"});
        take_path(audit, "--out", "DIR", arguments_.out,
                  "Also write audit.json, audit.html and junit.xml here");
        take_path(audit, "--root", "DIR", own.root,
                  "Let pages include files below this folder (default: their own)");
        audit
            .add_option("--encoding", own.encoding,
                        "Read the pages in this encoding, such as GB18030")
            ->type_name("NAME");
        audit
            .add_option("--toolkit", own.toolkit, "Build with this installed toolkit, such as 13.0")
            ->type_name("VERSION");
        take_path(audit, "--nvcc", "FILE", own.nvcc, "Build with this nvcc")->excludes("--toolkit");
        audit.add_option("--arch", own.architecture, "Build for this architecture, such as sm_90")
            ->type_name("SM");
        audit.add_option("--jobs", own.jobs, "Builds at a time (default: one a core)")
            ->type_name("N")
            ->check(number_between(1, 1024));
        take_path(audit, "--cache", "DIR", own.cache,
                  "Keep builds here (default: ~/.cache/cuconform)");
        audit.add_flag("--no-cache", own.no_cache, "Build everything afresh")->excludes("--cache");
        audit.add_flag("--no-sandbox", own.no_sandbox,
                       "Trust the pages with your files and network");
        audit.add_flag("--run", own.run, "Run the programs too; a faulty kernel can log an Xid");
        CLI::Option* const no_gpu = audit.add_flag("--no-gpu", arguments_.options.no_gpu,
                                                   "Run only the programs that need no GPU");
        for (CLI::Option* const flag : take_machine(audit, "Time limit for running one program")) {
            flag->excludes(no_gpu)->needs("--run");
        }
        audit.add_option("--memory", own.memory_mebibytes, "Limit on one program's host memory")
            ->type_name("MIB")
            ->check(number_between(1, 1 << 24))
            ->capture_default_str();
        audit.add_option("--suite", arguments_.suite, "Take errata from the worker in this folder")
            ->type_name("DIR");
    }

    void declare_fleet()
    {
        CLI::App* const fleet =
            app_.add_subcommand("fleet", "Find the few GPUs that differ among many");
        fleet->require_subcommand(1);
        declare_fleet_run(
            declare("run", fleet_run_command, "Run on each node through Slurm, and merge", fleet));

        CLI::App& merge =
            declare("merge", fleet_merge_command, "Compare every report below a folder", fleet);
        merge.add_option("DIR", arguments_.paths, "The folder")
            ->type_name("")
            ->expected(1)
            ->allow_extra_args(false)
            ->required();
        take_format(merge, {"text", "html", "json"});
        take_path(merge, "--out", "DIR", arguments_.out,
                  "Also write fleet.json and fleet.html here");
        take_judging(merge);
    }

    void declare_fleet_run(CLI::App& run)
    {
        FleetArguments& own = arguments_.fleet;
        take_experiments(run, default_fleet);
        take_quick(run);
        run.remove_option(run.get_option("--device")); // Slurm chooses
        take_judging(run);
        take_path(run, "--bundle", "PATH", own.bundle,
                  "The archive of ci/bundle, or its folder (default: this program)");
        run.add_option("--partition", own.partition, "Slurm's partition")->type_name("NAME");
        run.add_option("--nodelist", own.node_list,
                       "Such as 'gpu[001-120]' (default: the whole partition)")
            ->type_name("LIST");
        run.add_option("--gpus", own.gpus, "GPUs to ask of each node (default: all it has)")
            ->type_name("N")
            ->check(number_between(0, 1024));
        run.add_option("--slurm", own.slurm_options,
                       "One more option for sbatch, as --slurm=--account=ops")
            ->type_name("OPTION")
            ->allow_extra_args(false)
            ->check([](const std::string& option) {
                return option.starts_with('-') ? "" : "write it as --slurm=--name=value";
            });
        for (const auto& [name, seconds, description] :
             {std::tuple{"--queue-timeout", &own.queue_timeout,
                         "Time limit for a node's job to start"},
              {"--node-timeout", &own.node_timeout, "Time limit for it to run"}}) {
            run.add_option(name, *seconds, description)
                ->type_name("SECONDS")
                ->check(number_between(1.0, 1e7))
                ->capture_default_str();
        }
        run.add_flag("--missing", own.only_missing,
                     "Run again on just the nodes that --out still lacks");
    }

    CLI::App app_{"Tests statements about CUDA on your GPU, and reports which are true.",
                  "cuconform"};
    Arguments arguments_;
    Command chosen_ = nullptr;
};

} // namespace

ExitCode run_command_line(int count, const char* const* words)
{
    return CommandLine{}.run(count, words);
}

} // namespace cuconform::cli
