#include "base/output.hpp"

#include "base/os/process.hpp"
#include "base/text/printable.hpp"
#include "base/user_files.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <iostream>

namespace cuconform {

Console console_for(const Output& output)
{
    const bool has_data = output.json || output.format != "text";
    const int descriptor = has_data ? STDERR_FILENO : STDOUT_FILENO;
    winsize size{};
    ioctl(descriptor, TIOCGWINSZ, &size);
    return {has_data ? &std::cerr : &std::cout,
            style_for(isatty(descriptor) != 0, size.ws_col, os::variables())};
}

void take_forms(const Command& command, Output& output, std::vector<std::string> formats,
                const std::vector<std::string>& files)
{
    formats.insert(formats.begin(), "text");
    command.choice("--format", formats, output.format, "What to print").excludes("--json");
    command.path("--out", "DIR", output.folder,
                 fmt::format("Also write {} here", fmt::join(files, ", ")));
}

void publish_form(const Output& output, std::string_view format, const char* file,
                  const std::function<std::string()>& text)
{
    if (format == (output.json ? "json" : output.format)) {
        std::cout << text();
    }
    if (output.folder) {
        write_output(std::filesystem::path{*output.folder} / file, text());
    }
}

void remove_form(const Output& output, const char* file, std::string_view sample)
{
    if (output.folder) {
        remove_output(std::filesystem::path{*output.folder} / file, sample);
    }
}

void point_to(const Output& output, std::string_view title, const std::filesystem::path& file)
{
    if (output.folder) {
        *console_for(output).stream << title << ": " << one_line((*output.folder / file).string())
                                    << '\n';
    }
}

} // namespace cuconform
