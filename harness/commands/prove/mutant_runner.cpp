#include "commands/prove/mutant_runner.hpp"

#include "model/layer.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <sstream>

namespace cuconform::prove {
namespace {

namespace layer = model::layer;

/// False if the layer never spoke.
bool read_trace(const std::string& text, TracedRun& traced)
{
    bool is_ready = false;
    std::istringstream lines{text};
    for (std::string line; std::getline(lines, line);) {
        std::string word;
        std::string function;
        std::string code;
        std::istringstream{line} >> word >> function >> code;
        if (word == layer::call_word) {
            std::vector<std::string>& codes = traced.calls[function];
            if (!code.empty() && (codes.empty() || codes.back() != code)) {
                codes.push_back(code);
            }
        } else if (word == layer::control_word) {
            if (std::string control = line.substr(word.size() + 1);
                std::ranges::count(traced.controls, control) == 0) {
                traced.controls.push_back(std::move(control));
            }
        }
        traced.faulted = traced.faulted || word == layer::fault_word;
        is_ready = is_ready || word == layer::ready_word;
    }
    return is_ready;
}

} // namespace

MutantRunner::MutantRunner(const run::Suite& suite, model::Variables variables)
    : suite_{&suite}, variables_{std::move(variables)}
{
    // The loader finds a bare name by the worker's RPATH, whatever characters its folder has.
    const std::string inherited = os::variables()["LD_PRELOAD"];
    variables_["LD_PRELOAD"] = layer::library_file + (inherited.empty() ? "" : ":" + inherited);
}

TracedRun MutantRunner::run(const model::Claim& claim, const model::Trial& trial,
                            os::Seconds timeout, const std::vector<std::string>& skipped_variants)
{
    os::write_atomically(
        folder_.path() / layer::order_file,
        fmt::format("{}\n{}\n{}", trial.function, trial.change, fmt::join(skipped_variants, "\n")));
    std::filesystem::remove(folder_.path() / layer::trace_file);
    if (needs_own_process(claim) || !worker_ || worker_folder_ != folder_of(*suite_, claim)) {
        worker_folder_ = folder_of(*suite_, claim);
        model::Variables variables = claim.variables;
        variables.insert(variables_.begin(), variables_.end());
        variables[layer::folder_variable] = std::filesystem::absolute(folder_.path());
        worker_.emplace(worker_folder_, variables);
    }
    TracedRun traced;
    try {
        traced.outcome = worker_->run(claim.id, timeout).outcome;
    } catch (const run::WorkerFailure& failure) {
        traced.outcome = {.verdict = model::Verdict::error, .reason = failure.what()};
        replace_worker();
    }
    const bool is_error = traced.outcome.verdict == model::Verdict::error;
    if (!read_trace(os::read_file_or_empty(folder_.path() / layer::trace_file), traced) &&
        !is_error) {
        throw std::runtime_error{fmt::format("the worker did not load {}",
                                             (worker_folder_ / layer::library_file).string())};
    }
    if (traced.faulted || needs_own_process(claim)) {
        replace_worker();
    }
    return traced;
}

} // namespace cuconform::prove
