#pragma once

#include <sys/types.h>

#include <chrono>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cuconform::os {

using Clock = std::chrono::steady_clock;
using Seconds = std::chrono::duration<double>;

/// A program and its arguments. No shell ever sees them.
struct Command {
    std::filesystem::path program{};
    std::vector<std::string> arguments{};
    std::map<std::string, std::string> variables{}; ///< set on top of our own
    std::vector<std::string> unset{};               ///< those of our own that it does not inherit
    bool own_group{};                               ///< so that ending it ends all that it started
};

struct Ending {
    int code{};
    int signal{};
};

bool is_success(const Ending& ending);

/// "exit 0" or "SIGSEGV"
std::string to_string(const Ending& ending);

/// Owns a child process, and kills it when destroyed.
class Process {
public:
    /// `descriptors` maps the child's numbers to ours. Its stdin is empty.
    Process(const Command& command, const std::map<int, int>& descriptors);
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    Process(Process&&) = delete;
    Process& operator=(Process&&) = delete;
    ~Process();

    [[nodiscard]] pid_t id() const { return id_; }

    /// Does not wait.
    [[nodiscard]] std::optional<Ending> ending() const;

private:
    pid_t id_ = -1;
    bool own_group_;
};

struct Finished {
    Ending ending{};
    std::string out{};
    std::string err{};
};

/// Asks `must_stop` every millisecond, with the output so far. If it says so, the program is killed
/// and ends with SIGKILL.
Finished run_until(const Command& command,
                   const std::function<bool(const Process&, const Finished&)>& must_stop);

/// Throws if the program cannot start, outlasts `timeout` or floods its output.
Finished run_to_end(const Command& command, Seconds timeout);

/// Makes us the parent of what a dead child started, so that we can wait for it.
void adopt_orphans();

/// Our own environment variables.
std::map<std::string, std::string> variables();

std::filesystem::path own_executable();

/// The folder that holds our bin/, libexec/ and share/.
std::filesystem::path install_prefix();

} // namespace cuconform::os
