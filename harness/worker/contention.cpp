#include "worker/contention.hpp"

#include "base/os/thread.hpp"
#include "model/timings.hpp"
#include "worker/gpu/context.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::worker {
namespace {

std::chrono::nanoseconds time_without_a_core()
{
    thread_local const os::ThreadWatch thread;
    return thread.time_without_a_core();
}

} // namespace

ContentionWatch::ContentionWatch(const model::Claim& claim)
    : claim_{&claim}, waited_before_{time_without_a_core()}
{
}

std::string ContentionWatch::finding_for(const model::Outcome& outcome) const
{
    using namespace std::chrono_literals;
    using Milliseconds = std::chrono::duration<double, std::milli>;
    const bool is_in_doubt = std::ranges::count(outcome.variants, model::Verdict::inconclusive,
                                                &model::Variant::verdict) > 0;
    if (!needs_gpu(*claim_) || (!depends_on_timing(*claim_, outcome) && !is_in_doubt)) {
        return "";
    }
    std::vector<std::string> findings;
    const Milliseconds waited = time_without_a_core() - waited_before_;
    const double share = waited / std::chrono::duration<double>{outcome.seconds};
    if (waited > 5ms && share > 0.25) {
        findings.push_back(fmt::format("the CPU is busy, and the claim waited {:.0f} ms for a core",
                                       waited.count()));
    }
    if (std::string rival = other_work_on_gpu(); !rival.empty()) {
        findings.insert(findings.begin(), std::move(rival));
    }
    return fmt::format("{}", fmt::join(findings, "; "));
}

} // namespace cuconform::worker
