#include "commands/run/interrupt.hpp"

#include "base/os/process.hpp"

#include <atomic>
#include <csignal>

namespace cuconform::run {
namespace {

std::atomic<int> caught_signal = 0;

void remember(int signal)
{
    caught_signal = signal;
}

} // namespace

void catch_interrupts()
{
    std::signal(SIGINT, remember);
    std::signal(SIGTERM, remember);
    if (std::signal(SIGHUP, remember) == SIG_IGN) {
        std::signal(SIGHUP, SIG_IGN); // under nohup
    }
    std::signal(SIGPIPE, SIG_IGN);
    std::signal(SIGCHLD, SIG_DFL); // if a parent ignored it, workers would leave no exit status
}

bool is_interrupted()
{
    return caught_signal != 0;
}

void throw_if_interrupted()
{
    if (is_interrupted()) {
        throw Interrupted{"the run was interrupted by " +
                          to_string(os::Ending{.signal = caught_signal})};
    }
}

} // namespace cuconform::run
