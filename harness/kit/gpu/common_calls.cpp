#include "kit/gpu/common_calls.hpp"

#include "kit/gpu/common_driver_calls.hpp"
#include "kit/gpu/common_runtime_calls.hpp"
#include "kit/gpu/device.hpp"

#include <algorithm>
#include <chrono>

namespace cuconform::kit {

CallCycles runtime_calls(CallGroup group)
{
    return detail::runtime_cycles().at(group);
}

CallCycles driver_calls(CallGroup group)
{
    return detail::driver_cycles().at(group);
}

std::vector<std::string> functions_in(const CallCycles& cycles)
{
    std::vector<std::string> functions;
    for (const CallCycle& cycle : cycles) {
        for (const CommonCall& call : cycle.calls) {
            std::string function = call.name.substr(0, call.name.find(' '));
            if (!function.empty() && std::ranges::count(functions, function) == 0) {
                functions.push_back(std::move(function));
            }
        }
    }
    return functions;
}

std::string to_string(const CallCycle& cycle)
{
    std::string names;
    for (const CommonCall& call : cycle.calls) {
        names += (names.empty() || call.name.empty() ? "" : ", ") + call.name;
    }
    return names;
}

CallRunner::CallRunner() : bench_{std::make_shared<detail::Workbench>()} {}

std::vector<double> CallRunner::run(const CallCycle& cycle) const
{
    using Clock = std::chrono::steady_clock;
    const auto batch = static_cast<std::size_t>(cycle.batch);
    std::vector<double> costs;
    costs.reserve(cycle.calls.size());
    for (const CommonCall& call : cycle.calls) {
        const Clock::time_point began = Clock::now();
        for (std::size_t made = 0; made < batch; ++made) {
            call.make(*bench_, bench_->pieces[made % bench_->pieces.size()]);
        }
        costs.push_back(std::chrono::duration<double, std::micro>{Clock::now() - began}.count() /
                        cycle.batch);
    }
    synchronize();
    return costs;
}

} // namespace cuconform::kit
