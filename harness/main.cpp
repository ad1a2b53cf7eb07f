#include "cli/arguments.hpp"
#include "model/input_error.hpp"
#include "render/text.hpp"

#include <csignal>
#include <filesystem>
#include <iostream>

int main(int count, char** words)
{
    using namespace cuconform;
    std::signal(SIGXFSZ, SIG_IGN); // a file size limit is then an error that we can explain
    try {
        const judge::ExitCode code = cli::run_command_line(count, words);
        // A reader that has left a pipe, as `head` does, wants no more.
        if (std::error_code unknown;
            !std::cout.flush() && !std::filesystem::is_fifo("/dev/stdout", unknown)) {
            throw model::InputError{"cannot write to standard output"};
        }
        return static_cast<int>(code);
    } catch (const std::exception& error) {
        std::cerr << "cuconform: " << render::printable(error.what()) << '\n';
        return static_cast<int>(judge::exit_code_of(error));
    }
}
