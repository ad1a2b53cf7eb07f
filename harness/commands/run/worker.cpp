#include "commands/run/worker.hpp"

#include "base/input_error.hpp"
#include "commands/run/interrupt.hpp"
#include "model/json.hpp"
#include "model/variables.hpp"

#include <fmt/format.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <csignal>

namespace cuconform::run {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t flood_mebibytes = 16;
constexpr std::size_t flood_bytes = flood_mebibytes << 20U;
constexpr std::size_t kept_output_bytes = 4096;

[[noreturn]] void throw_garbled(std::string_view detail)
{
    throw WorkerFailure{fmt::format("the worker garbled its channel: {}", detail)};
}

} // namespace

Worker::Worker(const std::filesystem::path& suite, const model::Variables& variables)
    : process_{{.program = suite / model::worker_file,
                .variables = variables,
                .unset = model::disturbing_variables(),
                .own_group = true},
               {{STDOUT_FILENO, console_.theirs.number()},
                {STDERR_FILENO, console_.theirs.number()},
                {model::channel_descriptor, channel_.theirs.number()}}}
{
    channel_.theirs.close();
    console_.theirs.close();
}

model::Probe Worker::survey(os::Seconds timeout)
{
    return ask<model::Probe>({.action = model::Action::survey}, timeout);
}

model::Probe Worker::probe(os::Seconds timeout)
{
    return ask<model::Probe>({.action = model::Action::probe}, timeout);
}

model::Reply Worker::run(const std::string& id, os::Seconds timeout)
{
    auto reply = ask<model::Reply>({.action = model::Action::run, .id = id}, timeout);
    if (reply.id != id) {
        throw_garbled("it answered for another claim");
    }
    return reply;
}

void Worker::finish(os::Seconds timeout)
{
    shutdown(channel_.ours.number(), SHUT_WR);
    const auto deadline = os::Clock::now() + timeout;
    std::optional<os::Ending> ending;
    while (!(ending = process_.ending())) {
        if (os::Clock::now() > deadline) {
            throw WorkerFailure{
                fmt::format("the worker hung at exit for more than {} s", timeout.count())};
        }
        pump(1ms);
    }
    if (!is_success(*ending) && !was_killed()) {
        while (pump(0ms)) {
        }
        throw WorkerFailure{fmt::format("the worker failed at exit with {}", to_string(*ending))};
    }
}

bool Worker::was_killed() const
{
    return process_.ending().value_or(os::Ending{}).signal == SIGKILL;
}

template <class Answer>
Answer Worker::ask(const model::Request& request, os::Seconds timeout)
{
    output_.clear();
    printed_ = 0;
    // If this fails the worker is gone, and await_line says how it went.
    const std::string line = line_of(request);
    send(channel_.ours.number(), line.data(), line.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    channel_.ours.expect_input();
    try {
        return model::from_line<Answer>(await_line(timeout));
    } catch (const InputError& error) {
        throw_garbled(error.what());
    }
}

std::string Worker::await_line(os::Seconds timeout)
{
    const auto deadline = os::Clock::now() + timeout;
    while (received_.find('\n') == std::string::npos) {
        const std::optional<os::Ending> ending = process_.ending();
        if (!pump(ending ? 0ms : 10ms) && ending) {
            const std::string what =
                fmt::format("the worker ended with {} before it answered", to_string(*ending));
            if (was_killed()) {
                throw WorkerKilled{what};
            }
            throw WorkerFailure{what};
        }
        if (os::Clock::now() > deadline) {
            throw WorkerFailure{fmt::format("timed out after {} s", timeout.count())};
        }
    }
    return std::exchange(received_, {});
}

bool Worker::pump(std::chrono::milliseconds patience)
{
    throw_if_interrupted();
    std::array watched{pollfd{channel_.ours.number(), POLLIN, 0},
                       pollfd{console_.ours.number(), POLLIN, 0}};
    if (poll(watched.data(), watched.size(), static_cast<int>(patience.count())) <= 0) {
        return false;
    }
    if (watched[0].revents != 0) {
        channel_.ours.read_into(received_);
    }
    if (watched[1].revents != 0) {
        const std::size_t before = output_.size();
        console_.ours.read_into(output_);
        printed_ += output_.size() - before;
        output_.erase(0, output_.size() - std::min(output_.size(), kept_output_bytes));
    }
    if (printed_ > flood_bytes) {
        throw WorkerFailure{
            fmt::format("the worker flooded its output with more than {} MiB", flood_mebibytes)};
    }
    if (received_.size() > flood_bytes) {
        throw_garbled(fmt::format("it sent more than {} MiB", flood_mebibytes));
    }
    return true;
}

} // namespace cuconform::run
