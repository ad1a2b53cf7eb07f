#pragma once

#include "kit/compile.hpp"
#include "kit/output.hpp"

#include <cstddef>
#include <map>
#include <span>
#include <type_traits>
#include <utility>

namespace cuconform::kit {

using Variables = std::map<std::string, std::string>;

/// For a process that runs no streams side by side. With one hardware queue in place of eight, its
/// context opens and closes in about half the time.
Variables one_queue();

struct ChildRun {
    std::string ending{}; ///< "exit 0", "SIGSEGV"
    Lines lines{};        ///< its stdout
    std::string errors{}; ///< its stderr
};

/// Compiles and links a whole program against the worker's cudart. As with `compile`, a GPU claim
/// must make the same call in `.compiles`.
Compilation build_program(const std::string& source, const Flags& flags = {});

/// Runs a program from build_program, as the last argument of `tool` if there is one.
/// Without that tool on PATH the variant is unsupported.
ChildRun run_program(const Compilation& program, const std::vector<std::string>& tool = {});

namespace detail {

using ChildMain = void (*)(std::span<const std::string> arguments);

/// An argument travels as the hexadecimal digits of its bytes.
std::string to_digits(std::span<const std::byte> bytes);
void from_digits(const std::string& digits, std::span<std::byte> bytes);

template <class Value>
Value from_digits(const std::string& digits)
{
    Value value{};
    from_digits(digits, std::as_writable_bytes(std::span{&value, 1}));
    return value;
}

/// How many processes the claims of this one have started.
int children_started();

std::size_t add_child(ChildMain main);
ChildRun spawn_child(std::size_t index, std::span<const std::string> arguments,
                     const Variables& variables);

/// The worker's `main` when spawn_child starts it. Returns the exit code.
int child_main(std::span<const std::string> words);

/// Registered before `main`, so a fresh worker gives each lambda the same index.
template <class Program, class... Arguments>
struct Child {
    static void main([[maybe_unused]] std::span<const std::string> arguments)
    {
        call(arguments, std::index_sequence_for<Arguments...>{});
    }

    template <std::size_t... position>
    static void call([[maybe_unused]] std::span<const std::string> arguments,
                     std::index_sequence<position...> /*positions*/)
    {
        Program{}(from_digits<Arguments>(arguments[position])...);
    }

    static inline const std::size_t index = add_child(main);
};

} // namespace detail

/// Runs a lambda as the whole of a fresh process, which may crash or exit as it likes. The lambda
/// captures nothing, takes only plain values (numbers, enums, structs without pointers), and
/// reports by printing. If it throws, as MUST does, the claim is an error.
template <class Program, class... Arguments>
    requires std::is_empty_v<Program> &&
             ((std::is_trivially_copyable_v<Arguments> && !std::is_pointer_v<Arguments>) && ...)
ChildRun run_in_child(const Variables& variables, Program /*program*/, Arguments... arguments)
{
    const std::vector<std::string> words{
        detail::to_digits(std::as_bytes(std::span{&arguments, 1}))...};
    return detail::spawn_child(detail::Child<Program, Arguments...>::index, words, variables);
}

template <class Program, class... Arguments>
    requires std::is_empty_v<Program>
ChildRun run_in_child(Program program, Arguments... arguments)
{
    return run_in_child(Variables{}, program, arguments...);
}

} // namespace cuconform::kit
