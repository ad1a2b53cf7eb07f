#include "commands/report/site.hpp"

#include "commands/report/contrast.hpp"

#include <algorithm>
#include <filesystem>

namespace cuconform::report {
namespace {

using namespace model;

const Site& empty_site()
{
    static const Site site;
    return site;
}

/// An architecture has one page for a proof, which its first one gets.
bool has_page(const Proof& proof, std::span<const Proof> proofs)
{
    const auto first = std::ranges::find_if(
        proofs, [&](const Proof& each) { return page_of(each) == page_of(proof); });
    return first != proofs.end() && &*first == &proof;
}

} // namespace

std::string page_of(const Report& report)
{
    return folder_of(report) + (report.is_baseline ? "/baseline.json" : "/report.html");
}

std::string page_of(const Proof& proof)
{
    return std::filesystem::path{folder_of(proof.environment)}.replace_filename("proof.html");
}

const Report& reference_among(std::span<const Report> reports, std::span<const Proof> proofs)
{
    return *std::ranges::max_element(reports, {}, [&](const Report& report) {
        return std::tuple{!report.is_baseline, proof_for(report.environment, proofs) != nullptr,
                          report.results.size(),
                          report.environment.toolkit == report.environment.driver_cuda};
    });
}

Links::Links() : site_{&empty_site()} {}

Links::Links(const Site& site, std::string page) : site_{&site}, page_{std::move(page)} {}

std::vector<view::Link> Links::menu() const
{
    std::vector<view::Link> menu;
    const auto add = [&](std::string title, const std::string& page) {
        menu.push_back({std::move(title), page == page_ ? "" : to_page(page)});
    };
    const std::span<const Report> reports = matrix().reports;
    if (site_->has_index) {
        add("Upgrades", index_file);
    }
    if (const auto pages = std::ranges::count(reports, false, &Report::is_baseline); pages == 1) {
        add("Report", page_of(*std::ranges::find(reports, false, &Report::is_baseline)));
    } else if (pages > 1) {
        add("Reports", std::string{matrix_file} + "#runs");
    }
    if (reports.size() > 1) {
        add("Matrix", matrix_file);
    }
    for (const Proof& proof : site_->proofs) {
        if (has_page(proof, site_->proofs)) {
            add(site_->proofs.size() > 1 ? "Proof on " + proof.environment.architecture : "Proof",
                page_of(proof));
        }
    }
    return menu.size() > 1 ? menu : std::vector<view::Link>{};
}

std::string Links::to_page(const std::string& page) const
{
    std::string up;
    for (auto depth = std::ranges::count(page_, '/'); depth > 0; --depth) {
        up += "../";
    }
    return up + page;
}

std::string Links::to_proof(const Proof& proof) const
{
    return has_page(proof, site_->proofs) ? to_page(page_of(proof)) : "";
}

std::string Links::to_row(const std::string& id) const
{
    const bool has_row = matrix().reports.size() > 1 && row_of(matrix(), id) != nullptr;
    return has_row ? to_page(matrix_file) + "#" + id : "";
}

std::string Links::to_evidence(const std::string& id, const Environment& setup) const
{
    const Row* const row = row_of(matrix(), id);
    const Report* best = nullptr;
    for (std::size_t column = 0; row != nullptr && column < row->cells.size(); ++column) {
        const Report& report = matrix().reports[column];
        if (!report.is_baseline && row->cells[column].result != nullptr &&
            (best == nullptr || title_of(report.environment) == title_of(setup))) {
            best = &report;
        }
    }
    return best == nullptr ? "" : to_page(page_of(*best)) + "#" + id;
}

} // namespace cuconform::report
