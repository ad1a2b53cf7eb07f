#pragma once

#include "base/exit_code.hpp"

#include <functional>
#include <optional>
#include <string>
#include <vector>

// CLI11's headers take longer to compile than a whole command, so only command_line.cpp has them.
namespace CLI { // NOLINT(readability-identifier-naming)
class App;
class Option;
} // namespace CLI

namespace cuconform {

/// A flag or a positional argument that has been declared.
class Flag {
public:
    explicit Flag(CLI::Option* option) : option_{option} {}

    // NOLINTBEGIN(modernize-use-nodiscard): the results are for chaining
    Flag required() const;
    Flag excludes(const char* other) const;
    Flag needs(const char* other) const;
    Flag split_at(char delimiter) const;

    /// `objection` returns what is wrong with a value, or nothing.
    Flag check(std::function<std::string(const std::string&)> objection) const;
    // NOLINTEND(modernize-use-nodiscard)

private:
    CLI::Option* option_;
};

/// The program or one of its commands, as flags are declared on it. Each value must outlive the
/// parsing. A name without dashes is positional, and `type` stands for the value in the help.
class Command {
public:
    using Action = std::function<ExitCode()>;

    Command(CLI::App* app, Action* chosen) : app_{app}, chosen_{chosen} {}

    /// With no action, it needs a command of its own.
    [[nodiscard]] Command add(const char* name, const char* description, Action action = {}) const;

    // NOLINTBEGIN(modernize-use-nodiscard): the results are for chaining
    Flag flag(const char* name, bool& value, const char* help) const;
    Flag text(const char* name, const char* type, std::string& value, const char* help) const;
    Flag list(const char* name, const char* type, std::vector<std::string>& values,
              const char* help) const;
    Flag choice(const char* name, const std::vector<std::string>& choices, std::string& value,
                const char* help) const;

    /// An empty one, as from an unset shell variable, is refused.
    Flag path(const char* name, const char* type, std::optional<std::string>& value,
              const std::string& help) const;

    /// For int, std::uint64_t and double.
    template <class Number>
    Flag number(const char* name, const char* type, std::pair<Number, Number> range,
                std::type_identity_t<std::function<void(Number)>> store,
                const std::string& help) const;
    // NOLINTEND(modernize-use-nodiscard)

private:
    CLI::App* app_;
    Action* chosen_;
};

/// The values that a shell may offer for an argument that the help calls, say, "ID".
using Candidates = std::function<std::vector<std::string>(const std::string& argument)>;

/// Parses the words against what `declare` adds to the program, and runs the chosen command.
/// `complete WORD…` prints what the last word could become, for the scripts in completion/.
ExitCode run_command_line(int count, const char* const* words, const std::string& version,
                          const std::function<void(const Command&)>& declare,
                          const Candidates& candidates);

} // namespace cuconform
