#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "cli/files.hpp"
#include "cli/report_files.hpp"
#include "judge/matrix.hpp"
#include "render/html/matrix_page.hpp"
#include "render/markdown.hpp"

#include <fmt/format.h>

#include <set>

namespace cuconform::cli {

namespace fs = std::filesystem;

ExitCode report_command(const Arguments& arguments)
{
    std::map<fs::path, model::Report> by_setup;
    std::vector<model::Proof> proofs;
    for (const fs::path path : arguments.paths) {
        const std::vector<model::Proof> found = read_proofs(path);
        proofs.insert(proofs.end(), found.begin(), found.end());
        if (!found.empty() && !holds_reports(path)) {
            continue;
        }
        for (model::Report& report : read_reports(path)) {
            const std::string setup = folder_of(report);
            if (!by_setup.emplace(setup, std::move(report)).second) {
                throw model::InputError{fmt::format("{} holds a second run of the setup {}; "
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

    const fs::path out = arguments.out.value_or(default_reports);
    std::vector<std::string> pages;
    std::span<const model::Report> rest = reports;
    for (const auto& [architecture, runs] : runs_by_architecture) {
        for (const model::Report& report : rest.first(runs)) {
            pages.push_back(write_pages(report, proof_for(report.environment, proofs), out));
        }
        pages.push_back(out / architecture / "README.md");
        write_output(pages.back(),
                     render::architecture_page(judge::matrix_of(rest.first(runs)), proofs));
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
        write_output(pages.back(), render::html::matrix_page(judge::matrix_of(reports)));
    }
    print_paths(arguments, pages);
    return ExitCode::success;
}

} // namespace cuconform::cli
