#include "base/os/thread.hpp"

#include "base/os/files.hpp"

#include <pthread.h>

#include <sstream>

namespace cuconform::os {

ThreadWatch::ThreadWatch()
{
    pthread_getcpuclockid(pthread_self(), &clock_);
    std::error_code absent;
    folder_ = "/proc" / std::filesystem::read_symlink("/proc/thread-self", absent);
}

std::chrono::nanoseconds ThreadWatch::time_on_a_core() const
{
    timespec used{};
    clock_gettime(clock_, &used);
    return std::chrono::seconds{used.tv_sec} + std::chrono::nanoseconds{used.tv_nsec};
}

std::chrono::nanoseconds ThreadWatch::time_without_a_core() const
{
    std::chrono::nanoseconds::rep running = 0;
    std::chrono::nanoseconds::rep waiting = 0;
    std::istringstream{read_file_or_empty(folder_ + "/schedstat")} >> running >> waiting;
    return std::chrono::nanoseconds{waiting};
}

bool ThreadWatch::is_asleep() const
{
    const std::string status = read_file_or_empty(folder_ + "/stat"); // "17 (any name) S …"
    const std::size_t end_of_name = status.rfind(')');
    return end_of_name == std::string::npos || status.substr(end_of_name).starts_with(") S");
}

} // namespace cuconform::os
