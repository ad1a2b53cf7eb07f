#pragma once

#include "base/os/files.hpp"
#include "commands/prove/trials.hpp"
#include "commands/run/suite.hpp"
#include "commands/run/worker.hpp"

namespace cuconform::prove {

/// Runs claims in workers that have the layer of mutants preloaded. One worker serves until it
/// dies, faults or is replaced, or a claim needs its own, so switching mutants costs no process.
class MutantRunner {
public:
    /// The suite must outlive the runner.
    MutantRunner(const run::Suite& suite, model::Variables variables);

    /// What a worker is given beyond the environment that it inherits.
    [[nodiscard]] const model::Variables& variables() const { return variables_; }

    /// Runs the claim with the trial's mutant or control; an empty trial breaks nothing.
    TracedRun run(const model::Claim& claim, const model::Trial& trial, os::Seconds timeout,
                  const std::vector<std::string>& skipped_variants = {});

    [[nodiscard]] bool has_worker() const { return worker_.has_value(); }
    void replace_worker() { worker_.reset(); }

private:
    os::TemporaryFolder folder_;
    const run::Suite* suite_;
    std::filesystem::path worker_folder_;
    model::Variables variables_;
    std::optional<run::Worker> worker_;
};

} // namespace cuconform::prove
