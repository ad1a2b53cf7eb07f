#include "kit/kit.hpp"

namespace {

/// Every round runs every cycle, so that a passing disturbance spoils one sample of each.
void time_each(const CallCycles& cycles)
{
    const CallRunner runner;
    std::vector<Sampler> samplers = yardsticks();
    std::vector<double> costs;
    for (const CallCycle& cycle : cycles) {
        bool is_first = true;
        for (std::size_t at = 0; at < cycle.calls.size(); ++at) {
            if (!cycle.calls[at].name.empty()) {
                samplers.push_back({cycle.calls[at].name, [&, at, is_first] {
                                        costs = is_first ? runner.run(cycle) : costs;
                                        return costs[at];
                                    }});
                is_first = false;
            }
        }
    }
    for (const Samples& microseconds : measure_each("µs", samplers, {.warm_up = 2, .kept = 11})) {
        CHECK(microseconds.median() < 50'000);
    }
}

} // namespace

TABLE(.sources = {observed("Frameworks and MPI libraries make these calls in their inner loops.")},
      .kind = Kind::measured,
      .remark = "No document promises a cost, so the bound is loose. Each call's time is recorded, "
                "and a diff finds one that has tripled.");

ROW("cost.runtime.queries", time_each(runtime_calls(CallGroup::queries)),
    .says = "The runtime's queries and settings each take under 50 ms.",
    .about = functions_in(runtime_calls(CallGroup::queries)));
ROW("cost.runtime.streams", time_each(runtime_calls(CallGroup::streams)),
    .says = "The runtime's calls on streams and events each take under 50 ms.",
    .about = functions_in(runtime_calls(CallGroup::streams)));
ROW("cost.runtime.launches", time_each(runtime_calls(CallGroup::launches)),
    .says = "The runtime's launches and callbacks each take under 50 ms.",
    .about = functions_in(runtime_calls(CallGroup::launches)),
    .needs = needs_of(CallGroup::launches), .quick = true);
ROW("cost.runtime.copies", time_each(runtime_calls(CallGroup::copies)),
    .says = "The runtime's small copies and memsets each take under 50 ms.",
    .about = functions_in(runtime_calls(CallGroup::copies)));
ROW("cost.runtime.memory", time_each(runtime_calls(CallGroup::memory)),
    .says = "The runtime's allocations and their frees each take under 50 ms.",
    .about = functions_in(runtime_calls(CallGroup::memory)), .needs = needs_of(CallGroup::memory));
ROW("cost.runtime.pools", time_each(runtime_calls(CallGroup::pools)),
    .says = "The runtime's calls on memory pools each take under 50 ms.",
    .about = functions_in(runtime_calls(CallGroup::pools)), .needs = needs_of(CallGroup::pools));
ROW("cost.runtime.graphs", time_each(runtime_calls(CallGroup::graphs)),
    .says = "The runtime's calls on graphs and captures each take under 50 ms.",
    .about = functions_in(runtime_calls(CallGroup::graphs)));
ROW("cost.runtime.sharing", time_each(runtime_calls(CallGroup::sharing)),
    .says = "The runtime's requests for a handle to share each take under 50 ms.",
    .about = functions_in(runtime_calls(CallGroup::sharing)),
    .needs = needs_of(CallGroup::sharing));
ROW("cost.runtime.textures", time_each(runtime_calls(CallGroup::textures)),
    .says = "The runtime's arrays, textures and surfaces each take under 50 ms.",
    .about = functions_in(runtime_calls(CallGroup::textures)));

ROW("cost.driver.queries", time_each(driver_calls(CallGroup::queries)),
    .says = "The driver's queries and settings each take under 50 ms.",
    .about = functions_in(driver_calls(CallGroup::queries)));
ROW("cost.driver.streams", time_each(driver_calls(CallGroup::streams)),
    .says = "The driver's calls on streams and events each take under 50 ms.",
    .about = functions_in(driver_calls(CallGroup::streams)));
ROW("cost.driver.launches", time_each(driver_calls(CallGroup::launches)),
    .says = "The driver's launches and callbacks each take under 50 ms.",
    .about = functions_in(driver_calls(CallGroup::launches)),
    .needs = needs_of(CallGroup::launches));
ROW("cost.driver.copies", time_each(driver_calls(CallGroup::copies)),
    .says = "The driver's small copies and memsets each take under 50 ms.",
    .about = functions_in(driver_calls(CallGroup::copies)));
ROW("cost.driver.memory", time_each(driver_calls(CallGroup::memory)),
    .says = "The driver's allocations and their frees each take under 50 ms.",
    .about = functions_in(driver_calls(CallGroup::memory)), .needs = needs_of(CallGroup::memory));
ROW("cost.driver.pools", time_each(driver_calls(CallGroup::pools)),
    .says = "The driver's calls on memory pools each take under 50 ms.",
    .about = functions_in(driver_calls(CallGroup::pools)), .needs = needs_of(CallGroup::pools));
ROW("cost.driver.graphs", time_each(driver_calls(CallGroup::graphs)),
    .says = "The driver's calls on graphs and captures each take under 50 ms.",
    .about = functions_in(driver_calls(CallGroup::graphs)));
ROW("cost.driver.sharing", time_each(driver_calls(CallGroup::sharing)),
    .says = "The driver's requests for a handle to share each take under 50 ms.",
    .about = functions_in(driver_calls(CallGroup::sharing)), .needs = needs_of(CallGroup::sharing));
ROW("cost.driver.textures", time_each(driver_calls(CallGroup::textures)),
    .says = "The driver's arrays, textures and surfaces each take under 50 ms.",
    .about = functions_in(driver_calls(CallGroup::textures)));
ROW("cost.driver.modules", time_each(driver_calls(CallGroup::modules)),
    .says = "The driver's loads of modules and libraries each take under 50 ms.",
    .about = functions_in(driver_calls(CallGroup::modules)), .compiles = build_small_module);
ROW("cost.driver.virtual-memory", time_each(driver_calls(CallGroup::virtual_memory)),
    .says = "The driver's calls on virtual memory each take under 50 ms.",
    .about = functions_in(driver_calls(CallGroup::virtual_memory)));
