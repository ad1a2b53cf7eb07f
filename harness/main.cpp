#include "base/command_line.hpp"
#include "base/text/printable.hpp"
#include "commands/audit/command.hpp"
#include "commands/diff/command.hpp"
#include "commands/diff/referee.hpp"
#include "commands/diff/site_command.hpp"
#include "commands/fleet/command.hpp"
#include "commands/prove/command.hpp"
#include "commands/report/command.hpp"
#include "commands/repro/command.hpp"
#include "commands/run/command.hpp"
#include "commands/run/version.hpp"

#include <csignal>
#include <filesystem>
#include <iostream>

namespace {

using namespace cuconform;

void declare_commands(const Command& program)
{
    const run::Extensible running = run::declare(program);
    report::declare(program);
    diff::declare(program, running);
    diff::declare_site(program);
    repro::declare(program);
    prove::declare(program);
    audit::declare(program);
    fleet::declare(program, diff::referee_for);
}

} // namespace

int main(int count, char** words)
{
    std::signal(SIGXFSZ, SIG_IGN); // a file size limit is then an error that we can explain
    try {
        const std::string version = std::string{"cuconform "}
                                        .append(run::version())
                                        .append(" (commit ")
                                        .append(run::commit())
                                        .append(")");
        const ExitCode code =
            run_command_line(count, words, version, declare_commands, run::candidates_for);
        // A reader that has left a pipe, as `head` does, wants no more.
        if (std::error_code unknown;
            !std::cout.flush() && !std::filesystem::is_fifo("/dev/stdout", unknown)) {
            throw InputError{"cannot write to standard output"};
        }
        return static_cast<int>(code);
    } catch (const std::exception& error) {
        std::cerr << "cuconform: " << printable(error.what()) << '\n';
        return static_cast<int>(exit_code_of(error));
    }
}
