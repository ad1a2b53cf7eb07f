#include "commands/report/command.hpp"

#include "base/output.hpp"
#include "commands/report/contrast.hpp"
#include "commands/report/files.hpp"
#include "commands/report/site_files.hpp"

namespace cuconform::report {
namespace {

struct Flags {
    Output output{};
    std::vector<std::string> paths{};
};

ExitCode report_command(const Flags& flags)
{
    const auto [reports, proofs] = read_stored(flags.paths);
    print_paths(flags.output,
                write_site({matrix_of(reports), proofs}, flags.output.folder.value_or("")));
    return ExitCode::success;
}

} // namespace

void declare(const Command& program)
{
    auto [command, flags] =
        add_command(program, "report", "Make pages from stored reports, and a matrix from several",
                    report_command);
    command.list("REPORT", "", flags.paths, "A report or baseline, or a folder of them").required();
    command.path("--out", "DIR", flags.output.folder, "Write below this folder").required();
}

} // namespace cuconform::report
