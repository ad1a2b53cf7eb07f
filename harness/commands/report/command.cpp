#include "commands/report/command.hpp"

#include "base/output.hpp"
#include "base/user_files.hpp"
#include "commands/report/contrast.hpp"
#include "commands/report/files.hpp"
#include "commands/report/matrix_view.hpp"

#include <fmt/format.h>

#include <set>

namespace cuconform::report {
namespace {

struct Flags {
    Output output{};
    std::vector<std::string> paths{};
};

namespace fs = std::filesystem;

ExitCode report_command(const Flags& flags)
{
    std::map<fs::path, model::Report> by_setup;
    std::vector<model::Proof> proofs;
    for (const fs::path path : flags.paths) {
        const std::vector<model::Proof> found = read_proofs(path);
        proofs.insert(proofs.end(), found.begin(), found.end());
        if (!found.empty() && !holds_reports(path)) {
            continue;
        }
        for (model::Report& report : read_reports(path)) {
            const std::string setup = folder_of(report);
            if (!by_setup.emplace(setup, std::move(report)).second) {
                throw InputError{fmt::format("{} holds a second run of the setup {}; "
                                             "`diff` compares two such runs",
                                             path.string(), setup)};
            }
        }
    }
    std::vector<model::Report> reports;
    std::map<fs::path, std::size_t> runs_by_architecture;
    for (auto& [setup, report] : by_setup) {
        reports.push_back(std::move(report));
        ++runs_by_architecture[setup.parent_path()];
    }

    const fs::path out = flags.output.folder.value_or("");
    std::vector<std::string> pages;
    std::span<const model::Report> rest = reports;
    for (const auto& [architecture, runs] : runs_by_architecture) {
        for (const model::Report& report : rest.first(runs)) {
            pages.push_back(write_pages(report, proof_for(report.environment, proofs), out));
        }
        pages.push_back(out / architecture / "README.md");
        write_output(pages.back(), architecture_page(matrix_of(rest.first(runs)), proofs));
        rest = rest.subspan(runs);
    }
    std::set<std::string> proven; // an architecture has one proof page
    for (const model::Proof& proof : proofs) {
        if (proven.insert(proof.environment.architecture).second) {
            pages.push_back(write_proof(proof, out, Existing::keep));
        }
    }
    if (reports.size() > 1) {
        pages.push_back(out / "matrix.html");
        write_output(pages.back(), matrix_page(matrix_of(reports)));
    }
    print_paths(flags.output, pages);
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
