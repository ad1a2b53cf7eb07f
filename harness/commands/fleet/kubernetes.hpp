#pragma once

#include "commands/fleet/scheduler.hpp"

#include <memory>

namespace cuconform::fleet {

struct KubernetesChoice {
    std::string image{};
    std::string selector{};
    std::string name_space{}; ///< empty for that of kubectl's context
    Strings values{};         ///< files of the chart's values
};

/// Helm writes each node's Job from our chart, and kubectl does the rest.
std::unique_ptr<Scheduler> kubernetes(Order order, KubernetesChoice choice);

} // namespace cuconform::fleet
