#include "commands/run/supervisor.hpp"

#include "base/os/parallel.hpp"
#include "commands/run/contention.hpp"
#include "commands/run/fitness.hpp"
#include "model/doubt.hpp"

#include <algorithm>
#include <array>
#include <future>
#include <thread>

namespace cuconform::run {
namespace {

using model::Outcome;
using model::Verdict;

/// Other work gets this long to end.
constexpr std::array pauses_before_retries{os::Seconds{0.5}, os::Seconds{2}};
constexpr std::array pauses_before_measuring{os::Seconds{0}, os::Seconds{0.5}, os::Seconds{2}};

void turn_into_error(Outcome& outcome, const WorkerFailure& failure, const Worker& worker)
{
    outcome.verdict = Verdict::error;
    outcome.reason = failure.what();
    outcome.output = worker.output();
}

} // namespace

os::Seconds timeout_for(const model::Claim& claim, const model::Options& options)
{
    return os::Seconds{options.timeout * (claim.thorough ? 10 : 1)};
}

os::Seconds start_timeout(const model::Options& options)
{
    return os::Seconds{std::max(options.timeout, 30.0)};
}

Supervisor::Supervisor(const Suite& suite, model::Variables variables,
                       const model::Options& options, Listener listener)
    : suite_{&suite},
      variables_{std::move(variables)},
      options_{&options},
      listener_{std::move(listener)}
{
}

model::Probe Supervisor::probe()
{
    return outlasting_kills([&] {
        shared_.reset();
        return start(shared_).probe(start_timeout(*options_));
    });
}

void Supervisor::run(std::span<Docket* const> dockets, unsigned side_workers)
{
    for (int round = 1; round <= options_->repeat; ++round) {
        is_last_round_ = round == options_->repeat;
        run_round(dockets, options_->isolate ? 0 : side_workers);
    }
}

void Supervisor::try_again(std::vector<Docket*> doubtful)
{
    for (const os::Seconds pause : pauses_before_retries) {
        std::erase_if(doubtful, std::not_fn(&Docket::is_in_doubt));
        if (std::ranges::any_of(doubtful, [](const Docket* docket) {
                return met_contention(docket->result().outcome);
            })) {
            std::this_thread::sleep_for(pause);
        }
        is_last_try_ = pause == pauses_before_retries.back();
        run_round(doubtful, 0);
    }
}

void Supervisor::measure_again(std::vector<Docket*> dockets,
                               const std::function<bool(const Docket*)>& is_suspect)
{
    for (const os::Seconds pause : pauses_before_measuring) {
        std::erase_if(dockets, std::not_fn(is_suspect));
        if (!dockets.empty()) {
            std::this_thread::sleep_for(pause);
        }
        for (Docket* docket : dockets) {
            std::optional<Worker> worker;
            docket->add_timings(run_alone(worker, docket->claim()));
        }
    }
}

void Supervisor::run_round(std::span<Docket* const> dockets, unsigned side_workers)
{
    struct Claims {
        std::vector<Docket*> shared;
        std::vector<Docket*> loners;
    };
    Claims apart;
    Claims together;
    std::map<std::filesystem::path, std::vector<Docket*>> added;
    const auto list_for = [&](const model::Claim& claim) -> std::vector<Docket*>& {
        Claims& group = side_workers > 0 && claim.shares_gpu ? together : apart;
        if (options_->isolate || needs_own_process(claim)) {
            return group.loners;
        }
        const std::filesystem::path& folder = folder_of(*suite_, claim);
        return folder == suite_->folder ? group.shared : added[folder];
    };
    for (Docket* const& docket : dockets) {
        list_for(docket->claim()).push_back(docket);
    }
    run_shared(apart.shared);
    run_side_by_side(together.shared, together.loners, side_workers);
    // From here on, one context at a time: "alone" means alone.
    retire_shared_worker();
    for (const auto& [folder, theirs] : added) {
        run_shared(theirs);
        retire_shared_worker();
    }
    run_loners(apart.loners);
    rerun_unexpected();
}

/// The loners mostly wait for the driver to open a context, and the shared claims for the GPU.
void Supervisor::run_side_by_side(std::span<Docket* const> shared, std::span<Docket* const> loners,
                                  unsigned side_workers)
{
    auto side = std::async(loners.empty() ? std::launch::deferred : std::launch::async, [&] {
        os::in_parallel(loners.size(), side_workers, [&](std::size_t index) {
            std::optional<Worker> worker;
            record(*loners[index], run_alone(worker, loners[index]->claim()), true);
        });
    });
    run_shared(shared); // in this thread, since a worker dies with the thread that started it
    side.get();
}

void Supervisor::rerun_unexpected()
{
    const auto uses_gpu = [](const Docket* docket) { return needs_gpu(docket->claim()); };
    const bool is_crowded = std::ranges::any_of(to_rerun_, uses_gpu) && gpu_lacks_memory();
    for (Docket* docket : std::exchange(to_rerun_, {})) {
        if (is_crowded && uses_gpu(docket)) {
            docket->clear();
            docket->add({Verdict::inconclusive,
                         std::string{model::contention_mark}.append(too_little_memory)},
                        false);
        } else {
            std::optional<Worker> worker;
            docket->add(run_alone(worker, docket->claim()), true);
        }
        announce(*docket);
    }
}

/// Others can take the memory that was free when the run began.
bool Supervisor::gpu_lacks_memory()
{
    try {
        std::optional<Worker> worker;
        return lacks_memory(start(worker).probe(start_timeout(*options_)));
    } catch (const WorkerFailure&) {
        return false; // no cause was seen
    }
}

Worker& Supervisor::start(std::optional<Worker>& worker, const model::Claim& claim)
{
    if (!worker || worker->was_killed()) { // while it was idle, which is no claim's doing
        model::Variables variables = claim.variables;
        variables.insert(variables_.begin(), variables_.end());
        worker.emplace(folder_of(*suite_, claim), variables);
        ++processes_started_;
    }
    return *worker;
}

/// Starts the worker if need be, and discards it after an error: its state is then unknown.
Outcome Supervisor::run_in(std::optional<Worker>& worker, const model::Claim& claim)
{
    listener_.began(claim);
    const auto began = os::Clock::now();
    Worker& running = start(worker, claim);
    Outcome outcome;
    try {
        model::Reply reply = running.run(claim.id, timeout_for(claim, *options_));
        child_processes_ += reply.child_processes;
        outcome = allowing_for_contention(claim, std::move(reply));
    } catch (const WorkerFailure& failure) {
        turn_into_error(outcome, failure, running);
        outcome.seconds = os::Seconds{os::Clock::now() - began}.count();
    }
    if (outcome.verdict == Verdict::error) {
        outcome.output = running.output();
        worker.reset();
    }
    return outcome;
}

Outcome Supervisor::run_alone(std::optional<Worker>& worker, const model::Claim& claim)
{
    Outcome outcome = run_in(worker, claim);
    if (worker) {
        try {
            worker->finish(exit_timeout());
        } catch (const WorkerFailure& failure) {
            turn_into_error(outcome, failure, *worker);
        }
    }
    worker.reset();
    return outcome;
}

/// Each worker loads while the one before it runs. It leaves the driver alone until it is asked.
void Supervisor::run_loners(std::span<Docket* const> loners)
{
    std::array<std::optional<Worker>, 2> workers;
    for (std::size_t index = 0; index < loners.size(); ++index) {
        if (const std::size_t next = index + 1; next < loners.size()) {
            start(workers.at(next % 2), loners[next]->claim());
        }
        record(*loners[index], run_alone(workers.at(index % 2), loners[index]->claim()), true);
    }
}

void Supervisor::run_shared(std::span<Docket* const> dockets)
{
    for (Docket* docket : dockets) {
        record(*docket, run_in(shared_, docket->claim()), false);
        if (shared_) {
            served_by_shared_.push_back(docket);
        } else {
            served_by_shared_.clear();
        }
    }
}

void Supervisor::retire_shared_worker()
{
    const std::vector<Docket*> served = std::exchange(served_by_shared_, {});
    Outcome bad_exit;
    if (shared_ && !served.empty()) {
        try {
            shared_->finish(exit_timeout());
        } catch (const WorkerFailure& failure) {
            turn_into_error(bad_exit, failure, *shared_);
        }
    }
    shared_.reset();
    if (bad_exit.verdict != Verdict::error) {
        return;
    }
    // Any claim that the worker served may be the cause, so bisect. If none repeats it, the last
    // takes the blame, and its rerun shows it as flaky.
    std::span<Docket* const> suspects = served;
    while (suspects.size() > 1) {
        const auto first_half = suspects.first(suspects.size() / 2);
        suspects = spoil_exit(first_half) ? first_half : suspects.subspan(first_half.size());
    }
    suspects.front()->clear();
    record(*suspects.front(), std::move(bad_exit), false);
}

bool Supervisor::spoil_exit(std::span<Docket* const> dockets)
{
    std::optional<Worker> worker;
    for (const Docket* docket : dockets) {
        run_in(worker, docket->claim());
    }
    try {
        start(worker, dockets.back()->claim()).finish(exit_timeout());
        return false;
    } catch (const WorkerFailure&) {
        return true;
    }
}

void Supervisor::record(Docket& docket, Outcome outcome, bool alone)
{
    const std::scoped_lock lock{recording_};
    if (docket.add(std::move(outcome), alone)) {
        announce(docket);
    } else if (std::ranges::find(to_rerun_, &docket) == to_rerun_.end()) {
        to_rerun_.push_back(&docket);
    }
}

void Supervisor::announce(const Docket& docket) const
{
    if (is_last_round_ && (is_last_try_ || !docket.is_in_doubt())) {
        listener_.ended(docket.result());
    }
}

os::Seconds Supervisor::exit_timeout() const
{
    return os::Seconds{std::min(options_->timeout, 10.0)};
}

} // namespace cuconform::run
