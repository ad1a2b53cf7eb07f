#include "kit/child.hpp"

#include "base/os/descriptor.hpp"
#include "base/os/process.hpp"
#include "kit/describe.hpp"
#include "kit/recorder.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdio>

namespace cuconform::kit {
namespace {

// Exit codes that tell the parent why the child gave up. Its stderr has the reason.
constexpr int unsupported_code = 123;
constexpr int inconclusive_code = 124;
constexpr int error_code = 125;

constexpr os::Seconds child_timeout{20};

std::atomic<int> started_children{0};

std::vector<detail::ChildMain>& children()
{
    static std::vector<detail::ChildMain> all;
    return all;
}

os::Finished run_child(const os::Command& command)
{
    ++started_children;
    return os::run_to_end(command, child_timeout);
}

ChildRun reported(const std::string& label, const os::Finished& child)
{
    Recorder::current().add_evidence(
        {label + " ended with " + to_string(child.ending), child.out + child.err});
    return {to_string(child.ending), lines_of(child.out), child.err};
}

} // namespace

Variables one_queue()
{
    return {{"CUDA_DEVICE_MAX_CONNECTIONS", "1"}};
}

Compilation build_program(const std::string& source, const Flags& flags)
{
    Flags all{"--cudart=shared", "-Xlinker=--strip-all",
              "-Xcompiler=-static-libstdc++,-static-libgcc"};
    all.insert(all.end(), flags.begin(), flags.end());
    return compile(source, all);
}

ChildRun run_program(const Compilation& program, const std::vector<std::string>& tool)
{
    if (program.answer != Nvcc::accepts) {
        throw std::runtime_error{"the program did not build"};
    }
    // It runs from memory, since a node's temporary folder may forbid executables.
    const os::Descriptor file = os::memory_file();
    file.write_all(program.output);
    std::vector<std::string> words = tool;
    words.push_back(text("/proc/", getpid(), "/fd/", file.number()));
    const std::string libraries = os::variables()["LD_LIBRARY_PATH"];
    const os::Command command{
        .program = words.front(),
        .arguments = {words.begin() + 1, words.end()},
        .variables = {{"LD_LIBRARY_PATH", os::own_executable().parent_path().string() +
                                              (libraries.empty() ? "" : ":" + libraries)}}};
    try {
        return reported(tool.empty() ? "the program" : tool.front(), run_child(command));
    } catch (const std::system_error& error) {
        if (!tool.empty() && error.code() == std::errc::no_such_file_or_directory) {
            throw Undecided{model::Verdict::unsupported, "needs " + tool.front() + " on PATH"};
        }
        throw;
    }
}

std::string detail::to_digits(std::span<const std::byte> bytes)
{
    constexpr std::string_view alphabet = "0123456789abcdef";
    std::string digits;
    for (const std::byte byte : bytes) {
        digits += alphabet[std::to_integer<std::size_t>(byte) / 16];
        digits += alphabet[std::to_integer<std::size_t>(byte) % 16];
    }
    return digits;
}

void detail::from_digits(const std::string& digits, std::span<std::byte> bytes)
{
    for (std::size_t index = 0; index < bytes.size(); ++index) {
        bytes[index] = static_cast<std::byte>(std::stoi(digits.substr(2 * index, 2), nullptr, 16));
    }
}

int detail::children_started()
{
    return started_children;
}

std::size_t detail::add_child(ChildMain main)
{
    children().push_back(main);
    return children().size() - 1;
}

ChildRun detail::spawn_child(std::size_t index, std::span<const std::string> arguments,
                             const Variables& variables)
{
    os::Command command{.program = os::own_executable(),
                        .arguments = {"--child", std::to_string(index)},
                        .variables = variables};
    command.arguments.insert(command.arguments.end(), arguments.begin(), arguments.end());
    const os::Finished child = run_child(command);
    switch (child.ending.code) {
    case unsupported_code:
        throw Undecided{model::Verdict::unsupported, child.err};
    case inconclusive_code:
        throw Undecided{model::Verdict::inconclusive, child.err};
    case error_code:
        throw std::runtime_error{"in the child process: " + child.err};
    default:
        break;
    }
    std::string label = "a child process";
    for (const auto& [name, value] : variables) {
        label.append(" with ").append(name).append("=").append(value);
    }
    return reported(label, child);
}

int detail::child_main(std::span<const std::string> words)
{
    try {
        children().at(std::stoul(words.front()))(words.subspan(1));
        return 0;
    } catch (const Undecided& undecided) {
        std::fputs(undecided.what(), stderr);
        return undecided.verdict() == model::Verdict::unsupported ? unsupported_code
                                                                  : inconclusive_code;
    } catch (const std::exception& exception) {
        std::fputs(exception.what(), stderr);
        return error_code;
    }
}

} // namespace cuconform::kit
