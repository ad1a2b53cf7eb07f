#include "cli/report_files.hpp"

#include "cli/files.hpp"
#include "model/json.hpp"
#include "os/files.hpp"
#include "os/parallel.hpp"
#include "render/diff_text.hpp"
#include "render/html/diff_page.hpp"
#include "render/html/proof_page.hpp"
#include "render/html/report_page.hpp"
#include "render/junit.hpp"
#include "render/markdown.hpp"

#include <fmt/format.h>

namespace cuconform::cli {
namespace {

namespace fs = std::filesystem;
using model::InputError;

constexpr const char* report_name = "report.json";
constexpr const char* proof_name = "proof.json";

std::vector<fs::path> reports_below(const fs::path& folder)
{
    std::vector<fs::path> files = files_below(folder, report_name);
    if (files.empty()) {
        throw InputError{fmt::format("there is no {} below {}", report_name, folder.string())};
    }
    return files;
}

/// A stored run is never rewritten, and the pages beside it must be its own.
template <class Run>
void write_unless_there(const fs::path& file, const Run& run, Run (*parse)(std::string_view))
{
    if (std::error_code unreadable; !fs::exists(file, unreadable)) {
        write_output(file, model::to_json(run));
    } else if (read_input(file, "the run that is already in", parse) != run) {
        throw InputError{fmt::format(
            "{} holds another run; remove it, or choose another folder with --out", file.string())};
    }
}

struct Rendering {
    const char* file;
    std::function<std::string()> text;
};

std::vector<Rendering> pages_of(const model::Report& report, const model::Proof* proof)
{
    return {{"report.html", [&report, proof] { return render::html::report_page(report, proof); }},
            {"report.md", [&report, proof] { return render::markdown(report, proof); }},
            {"junit.xml", [&report] { return render::junit(report); }}};
}

void write_side_by_side(const fs::path& folder, const std::vector<Rendering>& renderings)
{
    os::in_parallel(renderings.size(), os::usable_cores(), [&](std::size_t index) {
        write_output(folder / renderings[index].file, renderings[index].text());
    });
}

} // namespace

std::vector<model::Report> read_reports(const fs::path& path)
{
    std::error_code explained_when_read;
    std::vector<model::Report> reports;
    for (const fs::path& file :
         fs::is_directory(path, explained_when_read) ? reports_below(path) : std::vector{path}) {
        reports.push_back(read_input(file, "the report", model::parse_report));
    }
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

fs::path write_report(const model::Report& report, const fs::path& out)
{
    fs::path folder = out / folder_of(report.environment);
    std::vector<Rendering> files = pages_of(report, nullptr);
    files.insert(files.begin(), {report_name, [&] { return model::to_json(report); }});
    write_side_by_side(folder, files);
    return folder;
}

fs::path write_pages(const model::Report& report, const model::Proof* proof, const fs::path& out)
{
    fs::path folder = out / folder_of(report.environment);
    write_unless_there(folder / report_name, report, model::parse_report);
    write_side_by_side(folder, pages_of(report, proof));
    return folder;
}

bool holds_reports(const fs::path& path)
{
    std::error_code unreadable;
    return fs::is_directory(path, unreadable) && !files_below(path, report_name).empty();
}

std::vector<model::Proof> read_proofs(const fs::path& path)
{
    std::vector<fs::path> files;
    if (std::error_code explained_when_read; fs::is_directory(path, explained_when_read)) {
        files = files_below(path, proof_name);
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

fs::path write_proof(const model::Proof& proof, const fs::path& out, Existing existing)
{
    const fs::path folder = (out / folder_of(proof.environment)).parent_path();
    if (existing == Existing::replace) {
        write_output(folder / proof_name, model::to_json(proof));
    } else {
        write_unless_there(folder / proof_name, proof, model::parse_proof);
    }
    write_output(folder / "proof.html", render::html::proof_page(proof));
    return folder / "proof.html";
}

fs::path write_comparison(const model::Comparison& comparison, const fs::path& out)
{
    write_output(out / "diff.json", model::to_json(comparison));
    write_output(out / "diff.md", render::diff_markdown(comparison));
    write_output(out / "diff.html", render::html::diff_page(comparison));
    return out / "diff.html";
}

} // namespace cuconform::cli
