#pragma once

#include "base/output.hpp"
#include "commands/run/job.hpp"
#include "commands/run/usage/usage.hpp"
#include "commands/run/waivers.hpp"

namespace cuconform::run {

/// What another command has `run` do once its reports are made, as `diff` does for --baseline.
struct FollowUp {
    std::vector<std::string> toolkits{}; ///< to run, unless --toolkit names some
    std::vector<model::Claim> claims{};  ///< that waivers may name, beside the suite's
    Suspicion looks_slow{};
    /// Shows its answer and what became of the waivers. Empty if there is nothing to do.
    std::function<model::Account(const std::vector<model::Report>&, Waivers&)> judge{};
    /// A sentence on the run, which changes no exit code.
    std::function<std::string(const model::Report&)> remark{};
};

/// Called before anything runs.
using Extension = std::function<FollowUp(const Output&, const std::optional<Usage>&)>;

/// `run`, for another command to add flags and a follow-up to.
struct Extensible {
    Command command;
    Extension* extension{};
};

/// The claims' ids, for an argument that takes one.
std::vector<std::string> candidates_for(const std::string& argument);

/// Adds `run`, `list`, `explain`, `lint` and `doctor`.
Extensible declare(const Command& program);

} // namespace cuconform::run
