#include "base/os/process.hpp"

#include "base/os/descriptor.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <cmath>
#include <csignal>
#include <memory>
#include <thread>

namespace cuconform::os {
namespace {

using namespace std::chrono_literals;

std::vector<char*> pointers_to(std::vector<std::string>& strings)
{
    std::vector<char*> pointers;
    pointers.reserve(strings.size() + 1);
    for (std::string& string : strings) {
        pointers.push_back(string.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> assignments_for(const Command& command)
{
    auto merged = command.variables;
    auto inherited = variables();
    for (const std::string& name : command.unset) {
        inherited.erase(name);
    }
    merged.merge(inherited);
    std::vector<std::string> assignments;
    assignments.reserve(merged.size());
    for (const auto& [name, value] : merged) {
        assignments.emplace_back(name).append("=").append(value);
    }
    return assignments;
}

std::string signal_name(int signal)
{
    static const std::map<int, std::string> names{
        {SIGABRT, "SIGABRT"}, {SIGBUS, "SIGBUS"},   {SIGFPE, "SIGFPE"},   {SIGHUP, "SIGHUP"},
        {SIGILL, "SIGILL"},   {SIGINT, "SIGINT"},   {SIGKILL, "SIGKILL"}, {SIGPIPE, "SIGPIPE"},
        {SIGSEGV, "SIGSEGV"}, {SIGTERM, "SIGTERM"}, {SIGTRAP, "SIGTRAP"}};
    const auto name = names.find(signal);
    return name != names.end() ? name->second : "signal " + std::to_string(signal);
}

} // namespace

bool is_success(const Ending& ending)
{
    return ending.code == 0 && ending.signal == 0;
}

std::string to_string(const Ending& ending)
{
    return ending.signal != 0 ? signal_name(ending.signal) : "exit " + std::to_string(ending.code);
}

Process::Process(const Command& command, const std::map<int, int>& descriptors)
    : own_group_{command.own_group}
{
    posix_spawn_file_actions_t actions{};
    posix_spawn_file_actions_init(&actions);
    const std::unique_ptr<posix_spawn_file_actions_t, int (*)(posix_spawn_file_actions_t*)>
        actions_owner{&actions, posix_spawn_file_actions_destroy};
    posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    for (const auto& [theirs, ours] : descriptors) {
        posix_spawn_file_actions_adddup2(&actions, ours, theirs);
    }

    posix_spawnattr_t attributes{};
    posix_spawnattr_init(&attributes);
    const std::unique_ptr<posix_spawnattr_t, int (*)(posix_spawnattr_t*)> attributes_owner{
        &attributes, posix_spawnattr_destroy};
    sigset_t every_signal{}; // what we ignore, the child must not
    sigfillset(&every_signal);
    posix_spawnattr_setsigdefault(&attributes, &every_signal);
    posix_spawnattr_setflags(
        &attributes,
        static_cast<short>(POSIX_SPAWN_SETSIGDEF | (own_group_ ? POSIX_SPAWN_SETPGROUP : 0)));

    std::vector<std::string> arguments = command.arguments;
    arguments.insert(arguments.begin(), command.program.string());
    std::vector<std::string> assignments = assignments_for(command);
    const int error = posix_spawnp(&id_, command.program.c_str(), &actions, &attributes,
                                   pointers_to(arguments).data(), pointers_to(assignments).data());
    if (error != 0) {
        throw std::system_error{error, std::generic_category(),
                                "cannot start " + command.program.string()};
    }
}

Process::~Process()
{
    const pid_t target = own_group_ ? -id_ : id_;
    kill(target, SIGKILL);
    // A process stuck inside a driver cannot die, and must not hold up the run.
    const auto deadline = Clock::now() + 5s;
    for (pid_t reaped = 0; reaped >= 0 && Clock::now() < deadline;) {
        reaped = waitpid(target, nullptr, WNOHANG);
        if (reaped == 0) {
            std::this_thread::sleep_for(200us);
        }
    }
}

std::optional<Ending> Process::ending() const
{
    // WNOWAIT keeps the id ours until the destructor has signalled it.
    siginfo_t info{};
    if (waitid(P_PID, static_cast<id_t>(id_), &info, WEXITED | WNOHANG | WNOWAIT) != 0) {
        throw_errno("cannot wait for a child process");
    }
    if (info.si_pid == 0) {
        return std::nullopt;
    }
    return info.si_code == CLD_EXITED ? Ending{.code = info.si_status}
                                      : Ending{.signal = info.si_status};
}

Finished run_until(const Command& command,
                   const std::function<bool(const Process&, const Finished&)>& must_stop)
{
    Connection out = pipe_from_child();
    Connection err = pipe_from_child();
    const Process process{
        command, {{STDOUT_FILENO, out.theirs.number()}, {STDERR_FILENO, err.theirs.number()}}};
    out.theirs.close();
    err.theirs.close();

    Finished finished;
    while (!must_stop(process, finished)) {
        const std::optional<Ending> ending = process.ending();
        std::array watched{pollfd{out.ours.number(), POLLIN, 0},
                           pollfd{err.ours.number(), POLLIN, 0}};
        if (poll(watched.data(), watched.size(), ending ? 0 : 1) == 0 && ending) {
            finished.ending = *ending;
            return finished;
        }
        if (watched[0].revents != 0) {
            out.ours.read_into(finished.out);
        }
        if (watched[1].revents != 0) {
            err.ours.read_into(finished.err);
        }
    }
    finished.ending = {.signal = SIGKILL};
    return finished;
}

Finished run_to_end(const Command& command, Seconds timeout)
{
    constexpr std::size_t most_output = std::size_t{64} << 20U;
    const auto deadline = Clock::now() + timeout;
    return run_until(command, [&](const Process& /*process*/, const Finished& so_far) {
        if (so_far.out.size() + so_far.err.size() > most_output) {
            throw std::runtime_error{command.program.filename().string() + " flooded its output"};
        }
        if (Clock::now() >= deadline) {
            throw std::runtime_error{command.program.filename().string() + " did not end within " +
                                     std::to_string(std::lround(timeout.count())) + " s"};
        }
        return false;
    });
}

void adopt_orphans()
{
    prctl(PR_SET_CHILD_SUBREAPER, 1);
}

std::map<std::string, std::string> variables()
{
    std::map<std::string, std::string> all;
    for (char* const* entry = environ; *entry != nullptr; ++entry) {
        const std::string_view assignment = *entry;
        if (const auto equals = assignment.find('='); equals != std::string_view::npos) {
            all.emplace(assignment.substr(0, equals), assignment.substr(equals + 1));
        }
    }
    return all;
}

std::filesystem::path own_executable()
{
    return std::filesystem::read_symlink("/proc/self/exe");
}

std::filesystem::path install_prefix()
{
    return own_executable().parent_path().parent_path();
}

} // namespace cuconform::os
