#include "commands/prove/command.hpp"

#include "base/input_error.hpp"
#include "base/os/process.hpp"
#include "base/output.hpp"
#include "base/text/printable.hpp"
#include "commands/prove/prover.hpp"
#include "commands/report/files.hpp"
#include "commands/report/proof_view.hpp"
#include "commands/run/choice.hpp"
#include "commands/run/interrupt.hpp"
#include "commands/run/progress.hpp"
#include "commands/run/supervisor.hpp"
#include "model/json.hpp"

#include <algorithm>
#include <iostream>

namespace cuconform::prove {
namespace {

struct Flags {
    Output output{};
    run::Choice choice{};
};

ExitCode exit_code_for(const model::Proof& proof)
{
    if (!proof.complete ||
        std::ranges::none_of(proof.claims, model::is_decided, &model::ClaimProof::verdict)) {
        return ExitCode::unusable;
    }
    return std::ranges::any_of(proof.claims, model::is_finding) ? ExitCode::unexpected
                                                                : ExitCode::success;
}

ExitCode prove_command(const Flags& flags)
{
    if (!flags.choice.options.allow_faults && !flags.choice.options.no_gpu) {
        throw InputError{"prove needs --allow-faults: a mutant can fault a kernel, which "
                         "can put an Xid in the node's log"};
    }
    run::catch_interrupts();
    os::adopt_orphans();
    const std::vector<run::Job> jobs =
        run::chosen_jobs(flags.choice, run::allowed_suites(flags.choice), {},
                         run::start_timeout(flags.choice.options));
    if (jobs.size() > 1 || flags.choice.options.devices.size() > 1) {
        throw InputError{"prove takes one toolkit and one GPU at a time"};
    }
    const std::filesystem::path out = flags.output.folder.value_or("");
    report::prepare_output(out, jobs.front().suite.catalog.claims.size());

    std::ostream& console = *console_for(flags.output).stream;
    const Style style = console_for(flags.output).style;
    run::Progress progress{console, style};
    const model::Proof proof =
        prove(jobs.front(), {.advanced = std::bind_front(&run::Progress::advanced, &progress),
                             .claim_ended = [&](const model::ClaimProof& claim) {
                                 progress.print(report::proof_line(style, claim));
                             }});
    progress.print("\n");
    console << to_terminal(style, report::document_of(proof));
    if (flags.output.json) {
        std::cout << model::to_json(proof);
    }
    const std::filesystem::path page = report::write_proof(proof, out, report::Existing::replace);
    console << "Proof: " << one_line(page.string()) << '\n';
    return exit_code_for(proof);
}

} // namespace

void declare(const Command& program)
{
    auto [command, flags] =
        add_command(program, "prove",
                    "Show that claims can fail, and count the functions they cover", prove_command);
    take_experiments(command, flags.choice, flags.output, report::default_folder);
    take_devices(command, flags.choice).excludes("--no-gpu");
}

} // namespace cuconform::prove
