#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "cli/report_files.hpp"
#include "model/input_error.hpp"
#include "model/json.hpp"
#include "os/process.hpp"
#include "prove/prover.hpp"
#include "render/proof_text.hpp"
#include "render/text.hpp"
#include "run/interrupt.hpp"
#include "run/supervisor.hpp"

#include <iostream>

namespace cuconform::cli {

ExitCode prove_command(const Arguments& arguments)
{
    if (!arguments.options.allow_faults && !arguments.options.no_gpu) {
        throw model::InputError{"prove needs --allow-faults: a mutant can fault a kernel, which "
                                "can put an Xid in the node's log"};
    }
    run::catch_interrupts();
    os::adopt_orphans();
    const std::vector<run::Job> jobs = chosen_jobs(arguments, allowed_suites(arguments), {},
                                                   run::start_timeout(arguments.options));
    if (jobs.size() > 1 || arguments.options.devices.size() > 1) {
        throw model::InputError{"prove takes one toolkit and one GPU at a time"};
    }
    const std::filesystem::path out = arguments.out.value_or(default_reports);
    prepare_output(out, jobs.front().suite.catalog.claims.size());

    std::ostream& console = *console_for(arguments).stream;
    const render::Style style = console_for(arguments).style;
    const model::Proof proof = prove::prove(jobs.front(), [&](const model::ClaimProof& claim) {
        console << render::proof_line(style, claim) << std::flush;
    });
    console << render::proof_summary(style, proof);
    if (arguments.json) {
        std::cout << model::to_json(proof);
    }
    const std::filesystem::path page = write_proof(proof, out, Existing::replace);
    console << "Proof: " << render::one_line(page.string()) << '\n';
    return judge::exit_code_of(proof);
}

} // namespace cuconform::cli
