#include "commands/run/gpu_run.hpp"

#include "commands/run/clock.hpp"
#include "commands/run/plan.hpp"
#include "model/conditions.hpp"

namespace cuconform::run {
namespace {

using namespace model;

Result without_running(const Claim& claim, Verdict verdict, std::string reason, bool planned = true)
{
    return {.claim = claim,
            .outcome = {.verdict = verdict, .reason = std::move(reason)},
            .planned = planned};
}

/// The result of a claim that is not to be run here.
std::optional<Result> settle_beforehand(const Claim& claim, const Report& report)
{
    if (auto reason = left_out_by(report.options, claim)) {
        return without_running(claim, Verdict::not_run, std::move(*reason), false);
    }
    if (report.problem && needs_gpu(claim)) {
        return without_running(claim, Verdict::not_run, report.problem->cause);
    }
    if (auto reason = model::first_unmet(claim.needs, report.environment)) {
        return without_running(claim, Verdict::unsupported, std::move(*reason));
    }
    return std::nullopt;
}

} // namespace

Startup try_gpu(const Job& job, const Environment& known, Demand demand,
                const std::function<Probe()>& probe)
{
    Startup startup = try_startup(known, job.driver, probe);
    if (!startup.problem && job.options.allow_faults) {
        startup.problem = objection_to_faults(startup.environment);
    }
    if (!startup.problem) {
        startup.problem = unmet_demand(demand, startup.probe, startup.environment);
    }
    return startup;
}

GpuRun::GpuRun(const Job& job, Startup startup, Supervisor::Listener listener,
               os::Clock::time_point began)
    : job_{&job},
      startup_{std::move(startup)},
      listener_{std::move(listener)},
      supervisor_{job.suite, startup_.environment.harness_variables, job.options, listener_},
      report_{.started = utc_now(),
              .seconds = os::Seconds{os::Clock::now() - began}.count(),
              .options = job.options}
{
}

void GpuRun::start()
{
    const auto began = os::Clock::now();
    if (!job_->options.no_gpu && !startup_.problem) {
        startup_ = try_gpu(*job_, startup_.environment, Demand::memory,
                           [&] { return supervisor_.probe(); });
    }
    report_.environment = startup_.environment;
    report_.problem = startup_.problem;
    const std::vector<Claim>& claims = job_->suite.catalog.claims;
    report_.results.resize(claims.size());
    for (std::size_t index = 0; index < claims.size(); ++index) {
        if (auto result = settle_beforehand(claims[index], report_)) {
            report_.results[index] = std::move(*result);
        } else {
            dockets_.try_emplace(index, claims[index], report_.environment,
                                 job_->options.strict_timings);
        }
    }
    report_.seconds += os::Seconds{os::Clock::now() - began}.count();
}

void GpuRun::run(const std::function<bool(const Claim&)>& is_due, unsigned side_workers)
{
    const std::vector<Claim>& claims = job_->suite.catalog.claims;
    std::vector<Docket*> in_order;
    for (const std::size_t index : running_order(claims.size(), job_->options.shuffle)) {
        if (!is_due(claims[index])) {
            continue;
        }
        if (const auto docket = dockets_.find(index); docket != dockets_.end()) {
            in_order.push_back(&docket->second);
        } else {
            for (int round = 0; report_.results[index].planned && round < job_->options.repeat;
                 ++round) {
                listener_.began(claims[index]); // it was counted on
            }
            listener_.ended(report_.results[index]);
        }
    }
    const bool can_share = job_->options.no_gpu || has_room_to_share(startup_.probe);
    attempt([&] { supervisor_.run(in_order, can_share ? side_workers : 0); });
}

const Report& GpuRun::finish()
{
    std::vector<Docket*> all;
    all.reserve(dockets_.size());
    for (auto& [index, docket] : dockets_) {
        all.push_back(&docket);
    }
    attempt([&] { supervisor_.try_again(all); });
    if (job_->looks_slow) {
        attempt([&] {
            supervisor_.measure_again(all, [&](const Docket* docket) {
                return job_->looks_slow(docket->result(), report_);
            });
        });
    }
    for (const auto& [index, docket] : dockets_) {
        report_.results[index] =
            docket.empty() ? without_running(docket.claim(), Verdict::not_run, stopped_because_)
                           : docket.result();
    }
    const int surveyors = job_->options.no_gpu ? 0 : 1;
    report_.processes = supervisor_.processes_started() + surveyors;
    report_.child_processes = supervisor_.child_processes();
    report_.complete = !report_.problem;
    return report_;
}

void GpuRun::attempt(const std::function<void()>& step)
{
    if (!stopped_because_.empty()) {
        return;
    }
    const auto began = os::Clock::now();
    try {
        step();
    } catch (const std::runtime_error& error) { // interrupted, or no process can be started
        stopped_because_ = error.what();
        report_.problem = {.cause = stopped_because_};
        supervisor_.stop();
    }
    report_.seconds += os::Seconds{os::Clock::now() - began}.count();
}

} // namespace cuconform::run
