#include "commands/report/files.hpp"

#include "base/os/files.hpp"
#include "base/os/parallel.hpp"
#include "base/os/process.hpp"
#include "base/text/printable.hpp"
#include "base/user_files.hpp"
#include "commands/report/junit.hpp"
#include "commands/report/proof_view.hpp"
#include "commands/report/reruns.hpp"
#include "commands/report/slots.hpp"
#include "commands/report/view.hpp"
#include "model/json.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>

namespace cuconform::report {
namespace {

namespace fs = std::filesystem;

constexpr const char* report_name = "report.json";
constexpr const char* baseline_name = "baseline.json";
constexpr const char* proof_name = "proof.json";

std::vector<fs::path> reports_below(const fs::path& folder)
{
    std::vector<fs::path> files = files_below(folder, report_name);
    std::ranges::copy(files_below(folder, baseline_name), std::back_inserter(files));
    return files;
}

/// A proof is of one setup, and tried these claims.
model::Report outline_of(const model::Proof& proof)
{
    model::Report outline{.options = proof.options, .environment = anonymous(proof.environment)};
    for (const model::ClaimProof& claim : proof.claims) {
        outline.results.push_back(
            {.claim = {.id = claim.id}, .outcome = {.verdict = claim.verdict}});
    }
    if (!proof.complete) { // it lists only the claims that it reached
        outline.options.patterns = {""};
    }
    return outline;
}

fs::path folder_for(const model::Proof& proof, const fs::path& architecture)
{
    for (int slot = 1;; ++slot) {
        fs::path folder = slot == 1 ? architecture : architecture / fmt::format("proof.{}", slot);
        if (std::error_code unreadable; !fs::exists(folder / proof_name, unreadable)) {
            return folder;
        }
        try {
            if (covers(outline_of(proof),
                       outline_of(model::parse_proof(read_text(folder / proof_name))))) {
                return folder;
            }
        } catch (const InputError&) {
            continue; // what cannot be read may be worth more
        }
    }
}

/// A stored run is never rewritten, and the pages beside it must be its own.
template <class Run>
void write_unless_there(const fs::path& file, const Run& run, Run (*parse)(std::string_view),
                        std::string (*print)(const Run&) = model::to_json)
{
    const std::string text = print(run);
    if (std::error_code unreadable; !fs::exists(file, unreadable)) {
        write_output(file, text);
    } else if (print(read_input(file, "the run that is already in", parse)) != text) {
        throw InputError{fmt::format(
            "{} holds another run; remove it, or choose another folder with --out", file.string())};
    }
}

struct Rendering {
    const char* file;
    std::function<std::string()> text;
};

std::vector<Rendering> pages_of(const model::Report& report, const model::Proof* proof = nullptr,
                                const Links& links = {})
{
    const auto document = [&report, proof, links] { return document_of(report, proof, links); };
    return {{"report.html", [document] { return to_html(document()); }},
            {"report.md", [document] { return to_markdown(document()); }},
            {"junit.xml", [&report] { return junit(report); }}};
}

void write_side_by_side(const fs::path& folder, const std::vector<Rendering>& renderings)
{
    os::in_parallel(renderings.size(), os::usable_cores(), [&](std::size_t index) {
        write_output(folder / renderings[index].file, renderings[index].text());
    });
}

} // namespace

std::vector<fs::path> report_files_in(const fs::path& path)
{
    if (std::error_code explained_when_read; !fs::is_directory(path, explained_when_read)) {
        return {path};
    }
    std::vector<fs::path> files = reports_below(path);
    if (files.empty()) {
        throw InputError{fmt::format("there is no {} below {}, and no {}", report_name,
                                     path.string(), baseline_name)};
    }
    return files;
}

model::Report read_report(const fs::path& file)
{
    model::Report report = read_input(file, "the report", model::parse_report);
    report.slot = std::max(1, slot_of(file.parent_path(), report.environment));
    return report;
}

std::vector<model::Report> read_reports(const fs::path& path)
{
    std::vector<model::Report> reports;
    std::ranges::transform(report_files_in(path), std::back_inserter(reports), read_report);
    return reports;
}

void prepare_output(const fs::path& out, std::size_t claims)
{
    constexpr std::size_t bytes_per_claim = 12 << 10U; // all four files, with room to spare
    constexpr std::size_t bytes_per_report = 64 << 10U;
    try {
        fs::create_directories(out);
        os::check_room(out, bytes_per_report + (claims * bytes_per_claim));
    } catch (const std::system_error& error) {
        throw InputError{fmt::format("cannot write reports in '{}': {}; choose another folder with "
                                     "--out",
                                     out.string(), error.code().message())};
    }
}

fs::path write_report(model::Report& report, const fs::path& out)
{
    std::vector<Rendering> files = pages_of(report);
    files.insert(files.begin(), {report_name, [&] { return model::to_json(report); }});
    store_in_slot(report, out, [&](const fs::path& slot) { write_side_by_side(slot, files); });
    return out / folder_of(report);
}

fs::path write_pages(const model::Report& report, const Site& site, const fs::path& out)
{
    const fs::path folder = out / folder_of(report);
    if (report.is_baseline) {
        write_unless_there(folder / baseline_name, report, model::parse_report,
                           model::to_baseline_json);
        return folder / baseline_name;
    }
    std::vector<Rendering> pages =
        pages_of(report, proof_for(report.environment, site.proofs), {site, page_of(report)});
    if (std::error_code missing; fs::exists(folder / report_name, missing) &&
                                 fs::exists(folder / pages.back().file, missing)) {
        pages.pop_back(); // the run's own JUnit also has its findings against a baseline
    }
    write_unless_there(folder / report_name, report, model::parse_report);
    write_side_by_side(folder, pages);
    return folder / "report.html";
}

fs::path write_baseline(const model::Report& baseline, const fs::path& out)
{
    fs::path file = out / folder_of(baseline.environment) / baseline_name;
    if (std::error_code unreadable; fs::exists(file, unreadable)) {
        const model::Report stored = read_report(file);
        if (!stored.is_baseline || !covers(baseline, stored)) {
            throw InputError{fmt::format(
                "{} has results that these runs lack; accept a run as full as it, or remove it",
                file.string())};
        }
    }
    write_output(file, model::to_baseline_json(baseline));
    return file;
}

fs::path reference_folder()
{
    return os::install_prefix() / "share/cuconform/reports";
}

bool holds_reports(const fs::path& path)
{
    std::error_code unreadable;
    return fs::is_directory(path, unreadable) && !reports_below(path).empty();
}

std::vector<model::Proof> read_proofs(const fs::path& path)
{
    std::vector<fs::path> files;
    if (std::error_code explained_when_read; fs::is_directory(path, explained_when_read)) {
        files = files_below(path, proof_name);
        std::ranges::stable_sort(files, {},
                                 [](const fs::path& file) { return std::ranges::distance(file); });
    } else if (path.filename() == proof_name) {
        files = {path};
    }
    std::vector<model::Proof> proofs;
    proofs.reserve(files.size());
    for (const fs::path& file : files) {
        proofs.push_back(read_input(file, "the proof", model::parse_proof));
    }
    return proofs;
}

fs::path write_proof(const model::Proof& proof, const fs::path& out, Existing existing,
                     const Links& links)
{
    fs::path folder = (out / folder_of(proof.environment)).parent_path();
    if (existing == Existing::replace) {
        folder = folder_for(proof, folder);
        write_output(folder / proof_name, model::to_json(proof));
    } else {
        write_unless_there(folder / proof_name, proof, model::parse_proof);
    }
    write_output(folder / "proof.html", to_html(document_of(proof, links)));
    return folder / "proof.html";
}

void print_paths(const Output& output, const std::vector<std::string>& paths)
{
    if (output.json) {
        std::cout << model::to_json(paths);
        return;
    }
    for (const std::string& path : paths) {
        std::cout << one_line(path) << '\n';
    }
}

} // namespace cuconform::report
