#include "commands/fleet/scheduler.hpp"

#include "base/os/process.hpp"

#include <fmt/format.h>

namespace cuconform::fleet {

std::string ask_cluster(const Argv& command, const char* hint, const Strings& unset)
{
    // A group of its own keeps Ctrl-C from the command.
    const os::Finished finished =
        os::run_to_end({.program = "env", .arguments = command, .unset = unset, .own_group = true},
                       os::Seconds{120});
    if (constexpr int not_found = 127; finished.ending.code == not_found) {
        throw std::runtime_error{fmt::format("{} is not on PATH; {}", command.front(), hint)};
    }
    if (!is_success(finished.ending)) {
        throw std::runtime_error{
            fmt::format("{} failed: {}", command.front(), trimmed(finished.err))};
    }
    return finished.out;
}

} // namespace cuconform::fleet
