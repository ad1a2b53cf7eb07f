#pragma once

#include "commands/fleet/scheduler.hpp"

#include <functional>

namespace cuconform::fleet {

/// Each node once, in order.
Roster roster_of(const Strings& names);

/// Gives a job to each node that is not done, and returns once each is done or missing. `on_change`
/// hears of every step. No job outlives the call, however it ends.
void run_on_nodes(Scheduler& scheduler, const Order& order, Roster& roster,
                  const std::function<void(const Node&)>& on_change);

} // namespace cuconform::fleet
