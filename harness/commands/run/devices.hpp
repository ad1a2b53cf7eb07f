#pragma once

#include "model/protocol.hpp"

namespace cuconform::run {

/// A GPU to test, and what makes a worker see it as device 0. Then every thread and child process
/// of a case is on the right GPU without asking.
struct Target {
    std::string uuid{};
    model::Variables variables{};
};

/// The GPUs that `--device` names, by number or by UUID prefix; all if it names none. A worker sees
/// no others, and a peer comes second. Throws InputError for a name that fits no GPU, or several.
std::vector<Target> targets_named(const std::vector<std::string>& names, const model::Probe& survey,
                                  const model::Variables& inherited);

} // namespace cuconform::run
