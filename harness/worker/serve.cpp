#include "worker/serve.hpp"

#include "base/os/descriptor.hpp"
#include "kit/child.hpp"
#include "kit/claim.hpp"
#include "kit/gpu/handles.hpp"
#include "kit/measure.hpp"
#include "kit/recorder.hpp"
#include "model/json.hpp"
#include "worker/assertions.hpp"
#include "worker/contention.hpp"
#include "worker/gpu/context.hpp"
#include "worker/gpu/probe.hpp"

#include <fcntl.h>

#include <algorithm>
#include <cstdio>

namespace cuconform::worker {
namespace {

using namespace model;

/// What the claim left behind for the next one to trip over; empty if nothing.
std::string leftover_of(const Claim& claim)
{
    if (const int handles = kit::live_handles(); handles != 0) {
        return kit::text("it left ", handles, " of the kit's handles alive");
    }
    return shares_context(claim) ? leftover_error() : "";
}

Outcome run_case(const kit::Case& running)
{
    Outcome outcome;
    kit::detail::hooks().begin_claim();
    const double seconds = kit::seconds_taken([&] {
        outcome = kit::Recorder::record(running.setting, [&] {
            if (shares_context(running.claim)) {
                open_context();
            }
            running.body();
        });
    });
    kit::detail::hooks().end_claim();
    outcome.seconds = seconds;
    if (std::string leftover = leftover_of(running.claim);
        !leftover.empty() && outcome.verdict != Verdict::error) {
        outcome.verdict = Verdict::error;
        outcome.reason = std::move(leftover);
    }
    return outcome;
}

Reply reply_for(const std::string& id)
{
    const auto running = std::ranges::find_if(
        kit::all_cases(), [&](const kit::Case& candidate) { return candidate.claim.id == id; });
    if (running == kit::all_cases().end()) {
        return {id, {.verdict = Verdict::error, .reason = "the worker has no such claim"}};
    }
    const int children_before = kit::detail::children_started();
    const ContentionWatch watch{running->claim};
    Reply reply{id, run_case(*running)};
    reply.contention = watch.finding_for(reply.outcome);
    reply.child_processes = kit::detail::children_started() - children_before;
    return reply;
}

std::string answer(const Request& request)
{
    switch (request.action) {
    case Action::survey:
        return to_line(survey());
    case Action::probe:
        return to_line(probe());
    case Action::run:
        break;
    }
    return to_line(reply_for(request.id));
}

} // namespace

int serve()
{
    if (fcntl(channel_descriptor, F_SETFD, FD_CLOEXEC) != 0) {
        throw std::runtime_error{"this program is started by cuconform"};
    }
    with_assertions([] {
        os::Descriptor channel{channel_descriptor};
        for (std::string line; channel.is_open();) {
            channel.expect_input();
            channel.read_into(line);
            if (line.ends_with('\n')) {
                const std::string reply = answer(request_in(std::exchange(line, {})));
                std::fflush(stdout);
                channel.write_all(reply);
            }
        }
    });
    return 0;
}

int run_bare(const std::string& id)
{
    if (std::ranges::any_of(kit::all_cases(), [&](const kit::Case& each) {
            return each.claim.id == id && each.setting.may_fault;
        })) {
        throw std::runtime_error{id + " faults a kernel: use `cuconform run --allow-faults`"};
    }
    Outcome outcome;
    with_assertions([&] { outcome = reply_for(id).outcome; });
    std::puts(kit::text("verdict: ", outcome.verdict, "\n", outcome.reason).c_str());
    return outcome.verdict == Verdict::holds ? 0 : 1;
}

} // namespace cuconform::worker
