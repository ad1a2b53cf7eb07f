#include "commands/report/site_files.hpp"

#include "base/user_files.hpp"
#include "commands/report/contrast.hpp"
#include "commands/report/files.hpp"
#include "commands/report/matrix_view.hpp"
#include "commands/report/readme_view.hpp"

#include <fmt/format.h>

namespace cuconform::report {

namespace fs = std::filesystem;

Stored read_stored(const std::vector<std::string>& paths)
{
    std::map<fs::path, model::Report> by_setup;
    Stored stored;
    for (const fs::path path : paths) {
        const std::vector<model::Proof> found = read_proofs(path);
        stored.proofs.insert(stored.proofs.end(), found.begin(), found.end());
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
    for (auto& [setup, report] : by_setup) {
        stored.reports.push_back(std::move(report));
    }
    return stored;
}

std::vector<std::string> write_site(const Site& site, const fs::path& out)
{
    std::span<const model::Report> rest = site.matrix.reports;
    std::map<fs::path, std::size_t> runs_by_architecture;
    for (const model::Report& report : rest) {
        ++runs_by_architecture[fs::path{folder_of(report)}.parent_path()];
    }
    std::vector<std::string> pages;
    for (const auto& [architecture, runs] : runs_by_architecture) {
        for (const model::Report& report : rest.first(runs)) {
            pages.push_back(write_pages(report, site, out));
        }
        pages.push_back(out / architecture / "README.md");
        write_output(pages.back(), architecture_page(matrix_of(rest.first(runs)), site.proofs));
        rest = rest.subspan(runs);
    }
    for (const model::Proof& proof : site.proofs) {
        if (const Links links{site, page_of(proof)}; !links.to_proof(proof).empty()) {
            pages.push_back(write_proof(proof, out, Existing::keep, links));
        }
    }
    if (site.matrix.reports.size() > 1) {
        pages.push_back(out / matrix_file);
        write_output(pages.back(), matrix_page(site));
    }
    return pages;
}

} // namespace cuconform::report
