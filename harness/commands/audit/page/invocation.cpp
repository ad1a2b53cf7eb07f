#include "commands/audit/page/invocation.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace cuconform::audit::page {
namespace {

using Stage = std::span<const std::string>;

bool names_own_program(const std::string& word)
{
    static const os::Pattern own{R"(^(\.\.?[/\]|(build|bin|out|/tmp|/content)/|a\.out$)|\.exe$)"};
    static const os::Pattern of_others{"(bandwidthTest|configure|deviceQuery|nvcc|nvidia-smi)"};
    return own.is_in(head_of(word)) && !of_others.is_in(head_of(word));
}

bool is_special_to_shell(const std::string& word)
{
    return word.find_first_of("|<>$`{") != std::string::npos;
}

/// Nothing if it has an escape that only a shell would know.
std::optional<std::string> unescaped(std::string_view text)
{
    std::string plain;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] != '\\') {
            plain += text[at];
        } else if (const std::string_view code = text.substr(++at, 1); is_one_of(code, "n t")) {
            plain += code == "n" ? '\n' : '\t';
        } else {
            return std::nullopt;
        }
    }
    return plain;
}

/// What a plain `echo` or `printf` writes.
std::optional<std::string> text_written_by(Stage source)
{
    if (source.size() < 2 || std::ranges::any_of(source, is_special_to_shell)) {
        return std::nullopt;
    }
    if (source.front() == "printf" && source.size() == 2 && !contains(source[1], "%")) {
        return unescaped(source[1]);
    }
    if (source.front() != "echo") {
        return std::nullopt;
    }
    const std::string flag = is_one_of(source[1], "-e -n -en -ne") ? source[1] : "";
    const std::string text =
        fmt::format("{}{}", fmt::join(source.subspan(flag.empty() ? 1 : 2), " "),
                    contains(flag, "n") ? "" : "\n");
    return contains(flag, "e") ? unescaped(text) : text;
}

/// `words` follow the program's name.
void take_arguments(Stage words, Invocation& invocation)
{
    const auto special = std::ranges::find_if(words, is_special_to_shell);
    Stage rest{special, words.end()};
    const bool is_operator =
        !rest.empty() && (is_one_of(rest.front(), "< << <<< |") || rest.front().starts_with('>') ||
                          rest.front().starts_with("2>"));
    if (rest.empty() || is_operator) { // and not a placeholder, such as <size> or $N
        invocation.arguments.emplace(words.begin(), special);
    }
    if (rest.size() >= 2 && is_one_of(rest.front(), "< <<<") && !is_special_to_shell(rest[1])) {
        if (rest.front() == "<") {
            invocation.input_file = rest[1];
        } else {
            invocation.input = rest[1] + '\n';
        }
        rest = rest.subspan(2);
    }
    invocation.is_exact &= rest.empty() || (rest.size() == 1 && rest.front() == "2>&1");
}

} // namespace

std::optional<Invocation> invocation_of(const Argv& command)
{
    if (command.empty()) {
        return std::nullopt;
    }
    if (is_nvcc(command)) {
        const bool runs = std::ranges::any_of(
            command, [](const std::string& word) { return is_one_of(word, "-run --run"); });
        return runs ? std::optional{Invocation{.arguments = Argv{}}} : std::nullopt;
    }
    for (auto name = command.begin(); name != command.end(); ++name) {
        const Stage before{command.begin(), name};
        const bool is_piped = !before.empty() && before.back() == "|";
        const bool is_launched =
            !before.empty() && (contains(before.front(), "=") ||
                                is_one_of(before.front(), "env mpiexec mpirun numactl optirun "
                                                          "prime-run sudo taskset timeout"));
        if (!names_own_program(*name) || !(before.empty() || is_piped || is_launched)) {
            continue;
        }
        if (name->ends_with(".sh") || is_special_to_shell(*name)) {
            return Invocation{.is_exact = false};
        }
        Invocation invocation{.is_exact = !is_launched};
        if (is_piped && before.size() == 3 && before.front() == "cat") {
            invocation.input_file = before[1];
        } else if (is_piped) {
            invocation.input = text_written_by(before.first(before.size() - 1));
            invocation.is_exact &= invocation.input.has_value();
        }
        take_arguments({std::next(name), command.end()}, invocation);
        return invocation;
    }
    const bool may_run =
        (command.front() == "make" && std::ranges::count(command, "run") > 0) ||
        std::ranges::any_of(command, [](const std::string& word) { return contains(word, "|./"); });
    return may_run ? std::optional{Invocation{.is_exact = false}} : std::nullopt;
}

bool is_nvcc(const Argv& command)
{
    return !command.empty() && (command.front() == "nvcc" || command.front().ends_with("/nvcc"));
}

bool is_preparation(const Argv& command)
{
    return is_nvcc(command) ||
           (!command.empty() &&
            is_one_of(command.front(), "cd chmod clang clang++ cmake export g++ gcc make mkdir "
                                       "module ninja nvc++"));
}

} // namespace cuconform::audit::page
