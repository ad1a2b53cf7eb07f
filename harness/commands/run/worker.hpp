#pragma once

#include "base/os/descriptor.hpp"
#include "base/os/process.hpp"
#include "model/protocol.hpp"

#include <stdexcept>

namespace cuconform::run {

/// The worker crashed, hung, flooded its output or garbled the channel. It is of no further use.
class WorkerFailure : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// SIGKILL ended it. That comes from outside, as from an operator or the kernel's OOM killer.
class WorkerKilled : public WorkerFailure {
public:
    using WorkerFailure::WorkerFailure;
};

/// What `start` returns. It is called again if its worker is killed, which says nothing of CUDA.
template <class Start>
auto outlasting_kills(const Start& start)
{
    constexpr int most_kills = 4;
    for (int kills = 0; kills < most_kills; ++kills) {
        try {
            return start();
        } catch (const WorkerKilled&) {
            continue;
        }
    }
    return start();
}

/// Our end of one worker process. Destroying it kills the worker and all that it started.
/// Each call throws WorkerFailure or Interrupted rather than outlast its timeout.
class Worker {
public:
    Worker(const std::filesystem::path& suite, const model::Variables& variables);

    model::Probe survey(os::Seconds timeout);
    model::Probe probe(os::Seconds timeout);
    model::Reply run(const std::string& id, os::Seconds timeout);

    /// Asks the worker to exit, and sees that it does so cleanly. Being killed is no fault of its.
    void finish(os::Seconds timeout);

    [[nodiscard]] bool was_killed() const;

    /// The end of what the worker has printed since the last request.
    [[nodiscard]] const std::string& output() const { return output_; }

private:
    template <class Answer>
    Answer ask(const model::Request& request, os::Seconds timeout);

    std::string await_line(os::Seconds timeout);

    /// Reads what has arrived. False if nothing does within `patience`.
    bool pump(std::chrono::milliseconds patience);

    os::Connection channel_ = os::connect();
    os::Connection console_ = os::pipe_from_child();
    os::Process process_;
    std::string received_;
    std::string output_;
    std::size_t printed_ = 0;
};

} // namespace cuconform::run
