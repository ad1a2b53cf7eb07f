#pragma once

#include "commands/audit/sources.hpp"

// Our side of harness/watcher, which tells of a program's dropped errors and of where it crashes.
namespace cuconform::audit {

enum class Watch : std::uint8_t { crashes, crashes_and_errors };

Sources watched_sources(const page::Page& page, const BuildPlan& plan, Watch watch);

struct DroppedError {
    std::string place{};
    std::string code{};
    std::string call{};
};

struct WatcherLog {
    std::string err{}; ///< what the program itself printed there
    std::vector<DroppedError> dropped{};
    Strings crash_addresses{};
};

WatcherLog read_watcher(const std::string& err);

} // namespace cuconform::audit
