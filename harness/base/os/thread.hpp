#pragma once

#include <chrono>
#include <ctime>
#include <string>

namespace cuconform::os {

/// What the scheduler has done with the thread that made this. Any thread may ask while it lives.
class ThreadWatch {
public:
    ThreadWatch();

    [[nodiscard]] std::chrono::nanoseconds time_on_a_core() const;

    /// How long it has been ready to run with no core free. Zero where the kernel does not say.
    [[nodiscard]] std::chrono::nanoseconds time_without_a_core() const;

    /// Whether it waits of its own accord, and not for a core or a lock in the kernel. True where
    /// the kernel does not say.
    [[nodiscard]] bool is_asleep() const;

private:
    clockid_t clock_{};
    std::string folder_;
};

} // namespace cuconform::os
