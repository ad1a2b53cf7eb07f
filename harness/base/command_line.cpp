#include "base/command_line.hpp"

#include "base/text/strings.hpp"

#include <CLI/CLI.hpp>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <charconv>
#include <iterator>
#include <ranges>
#include <span>

namespace cuconform {
namespace {

/// CLI11 reads "[a,b]" as a list, though it may be a file's name or a glob. So a word that ends
/// in a bracket is parsed with this after it, which no argument can hold.
constexpr char end_mark = '\0';

std::string marked(const std::string& word)
{
    return word.ends_with(']') ? word + end_mark : word;
}

Flag taking_value(CLI::Option* option, const std::string& type)
{
    return Flag{option->type_name(type)->transform([](std::string value) {
        std::erase(value, end_mark);
        return value;
    })};
}

/// What may stand in place of the last of `words`. Nothing, where a shell should offer files.
std::vector<std::string> possible_words(const CLI::App* command, std::span<const std::string> words,
                                        const Candidates& candidates)
{
    const CLI::Option* awaits_value = nullptr;
    for (const std::string& word : words.first(words.size() - 1)) {
        const auto named =
            command->get_subcommands([&](const CLI::App* each) { return each->check_name(word); });
        command = named.empty() ? command : named.front();
        const CLI::Option* const flag =
            word.starts_with('-') ? command->get_option_no_throw(word) : nullptr;
        awaits_value = flag != nullptr && flag->get_expected_min() > 0 ? flag : nullptr;
    }
    if (awaits_value != nullptr) {
        const std::string type = awaits_value->get_type_name();
        const std::vector<std::string_view> choices = split(type, '|');
        return choices.size() > 1 ? Strings(choices.begin(), choices.end()) : candidates(type);
    }
    std::vector<std::string> possible;
    const bool is_flag = words.back().starts_with('-');
    for (const CLI::Option* option : command->get_options()) {
        if (is_flag && !option->get_positional()) {
            possible.push_back(option->get_name());
        } else if (!is_flag && option->get_positional()) {
            return candidates(option->get_name());
        }
    }
    for (const CLI::App* each : command->get_subcommands({})) {
        possible.push_back(each->get_name());
    }
    return possible;
}

} // namespace

Flag Flag::required() const
{
    return Flag{option_->required()};
}

Flag Flag::excludes(const char* other) const
{
    return Flag{option_->excludes(other)};
}

Flag Flag::needs(const char* other) const
{
    return Flag{option_->needs(other)};
}

Flag Flag::split_at(char delimiter) const
{
    return Flag{option_->delimiter(delimiter)};
}

Flag Flag::check(std::function<std::string(const std::string&)> objection) const
{
    return Flag{option_->check(std::move(objection))};
}

Command Command::add(const char* name, const char* description, Action action) const
{
    CLI::App* const app = app_->add_subcommand(name, description);
    if (action) {
        app->callback([chosen = chosen_, action = std::move(action)] { *chosen = action; });
    } else {
        app->require_subcommand(1);
    }
    return {app, chosen_};
}

Flag Command::flag(const char* name, bool& value, const char* help) const
{
    return Flag{app_->add_flag(name, value, help)};
}

Flag Command::text(const char* name, const char* type, std::string& value, const char* help) const
{
    return taking_value(app_->add_option(name, value, help), type);
}

Flag Command::list(const char* name, const char* type, std::vector<std::string>& values,
                   const char* help) const
{
    CLI::Option* const option = app_->add_option(name, values, help);
    return taking_value(option->allow_extra_args(option->get_positional()), type);
}

Flag Command::choice(const char* name, const std::vector<std::string>& choices, std::string& value,
                     const char* help) const
{
    const std::string type = fmt::format("{}", fmt::join(choices, "|"));
    CLI::Option* const option =
        app_->add_option(name, value, fmt::format("{} (default: {})", help, value));
    return taking_value(option, type).check([=](const std::string& given) {
        return std::ranges::count(choices, given) > 0
                   ? ""
                   : fmt::format("'{}' is none of {}", given, fmt::join(choices, ", "));
    });
}

Flag Command::path(const char* name, const char* type, std::optional<std::string>& value,
                   const std::string& help) const
{
    const auto store = [&value](const std::string& given) { value = given; };
    return taking_value(app_->add_option_function<std::string>(name, store, help), type)
        .check([](const std::string& given) { return given.empty() ? "the path is empty" : ""; });
}

/// CLI11's own conversions let "nan" through a range and wrap "-1" into an unsigned number.
template <class Number>
Flag Command::number(const char* name, const char* type, std::pair<Number, Number> range,
                     std::type_identity_t<std::function<void(Number)>> store,
                     const std::string& help) const
{
    const auto parse = [name, range, store = std::move(store)](const std::string& text) {
        Number number{};
        const char* const end = text.data() + text.size();
        const auto parsed = std::from_chars(text.data(), end, number);
        const bool is_in_range = number >= range.first && number <= range.second;
        if (parsed.ec != std::errc{} || parsed.ptr != end || !is_in_range) {
            throw CLI::ValidationError{name, fmt::format("'{}' is not a number from {} to {}", text,
                                                         range.first, range.second)};
        }
        store(number);
    };
    return taking_value(app_->add_option_function<std::string>(name, parse, help), type);
}

template Flag Command::number(const char*, const char*, std::pair<int, int>,
                              std::function<void(int)>, const std::string&) const;
template Flag Command::number(const char*, const char*, std::pair<std::uint64_t, std::uint64_t>,
                              std::function<void(std::uint64_t)>, const std::string&) const;
template Flag Command::number(const char*, const char*, std::pair<double, double>,
                              std::function<void(double)>, const std::string&) const;

ExitCode run_command_line(int count, const char* const* words, const std::string& version,
                          const std::function<void(const Command&)>& declare,
                          const Candidates& candidates)
{
    CLI::App app{"Tests statements about CUDA on your GPU, and reports which are true.",
                 "cuconform"};
    app.set_version_flag("--version", version);
    app.footer(R"(Exit codes:
  0  all that was asked for was checked, and nothing is worse than is known
  1  something unexpected, or a finding
  2  bad usage or input
  3  something could not be checked)");
    app.require_subcommand(0, 1);
    Command::Action chosen;
    declare({&app, &chosen});
    const std::vector<std::string> given(words + 1, words + count);
    if (given.size() > 1 && given.front() == "complete") {
        for (const std::string& word :
             possible_words(&app, std::span{given}.subspan(1), candidates)) {
            std::cout << (word.starts_with(given.back()) ? word + '\n' : "");
        }
        return ExitCode::success;
    }
    std::vector<std::string> last_first;
    std::ranges::transform(std::views::reverse(given), std::back_inserter(last_first), marked);
    try {
        app.parse(last_first);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? ExitCode::success : ExitCode::bad_input;
    }
    if (!chosen) {
        std::cerr << app.help();
        return ExitCode::bad_input;
    }
    return chosen();
}

} // namespace cuconform
