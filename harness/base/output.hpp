#pragma once

#include "base/command_line.hpp"
#include "base/view/style.hpp"

#include <filesystem>
#include <memory>

// Where a command's answer goes.
namespace cuconform {

/// The flags that say so.
struct Output {
    bool json{};
    std::string format = "text";
    std::optional<std::string> folder{};
};

/// Adds a command whose flags are a `Flags`, which has an `Output output`. Each takes --json.
template <class Flags>
std::pair<Command, Flags&> add_command(const Command& parent, const char* name,
                                       const char* description, ExitCode (*act)(const Flags&))
{
    const auto flags = std::make_shared<Flags>();
    const Command command = parent.add(name, description, [act, flags] { return act(*flags); });
    command.flag("--json", flags->output.json, "Print JSON");
    return {command, *flags};
}

/// Where progress and summaries go: to stderr while stdout carries data.
struct Console {
    std::ostream* stream{};
    Style style{};
};

Console console_for(const Output& output);

/// One way to write a command's answer.
template <class Answer>
struct Form {
    const char* format{};
    const char* file{};
    std::string (*write)(const Answer&){};
};

/// Takes --format and --out for these formats and files.
void take_forms(const Command& command, Output& output, std::vector<std::string> formats,
                const std::vector<std::string>& files);

/// Prints the text if --format or --json asks for it, and writes it if there is an --out.
void publish_form(const Output& output, std::string_view format, const char* file,
                  const std::function<std::string()>& text);

void remove_form(const Output& output, const char* file, std::string_view sample);

/// All the forms of one command's answer.
template <class Answer>
class Forms {
public:
    Forms(std::initializer_list<Form<Answer>> forms) : forms_{forms} {}

    void take_flags(const Command& command, Output& output) const
    {
        std::vector<std::string> formats;
        std::vector<std::string> files;
        for (const Form<Answer>& form : forms_) {
            formats.emplace_back(form.format);
            files.emplace_back(form.file);
        }
        take_forms(command, output, std::move(formats), files);
    }

    /// So that the last answer cannot be taken for the next.
    void remove_old(const Output& output) const
    {
        for (const Form<Answer>& form : forms_) {
            remove_form(output, form.file, form.write({}));
        }
    }

    void publish(const Output& output, const Answer& answer) const
    {
        for (const Form<Answer>& form : forms_) {
            publish_form(output, form.format, form.file, [&] { return form.write(answer); });
        }
    }

private:
    std::vector<Form<Answer>> forms_;
};

/// "Diff: out/diff.html", if there is an --out.
void point_to(const Output& output, std::string_view title, const std::filesystem::path& file);

} // namespace cuconform
