#pragma once

#include "base/output.hpp"
#include "commands/report/site.hpp"

#include <filesystem>

// Reports on disk. Every failure is an InputError that names the file and the cause.
namespace cuconform::report {

inline constexpr const char* default_folder = "reports/local";

/// The file, or every report.json and baseline.json below a folder, in order. Never empty.
std::vector<std::filesystem::path> report_files_in(const std::filesystem::path& path);

model::Report read_report(const std::filesystem::path& file);

/// Each of report_files_in(path).
std::vector<model::Report> read_reports(const std::filesystem::path& path);

/// Makes the folder, and shows that reports of this many claims will fit in it.
void prepare_output(const std::filesystem::path& out, std::size_t claims);

/// Writes report.json and the pages made from it in a slot below `out`, and returns that.
std::filesystem::path write_report(model::Report& report, const std::filesystem::path& out);

/// As write_report, but leaves a report.json that is already there as it is, and refuses if
/// that is another run. The pages also show the site's proof of it. Returns the page, or for a
/// baseline, which has none, its file.
std::filesystem::path write_pages(const model::Report& report, const Site& site,
                                  const std::filesystem::path& out);

/// Writes baseline.json in its setup's folder below `out`, and returns its path. Refuses to replace
/// one that has results which this one lacks.
std::filesystem::path write_baseline(const model::Report& baseline,
                                     const std::filesystem::path& out);

/// Where the reference runs lie that came with this program, if any did.
std::filesystem::path reference_folder();

/// Whether it is a folder with a report or a baseline below it.
bool holds_reports(const std::filesystem::path& path);

/// The file if it is a proof.json, or every one below a folder. May be empty.
std::vector<model::Proof> read_proofs(const std::filesystem::path& path);

enum class Existing : std::uint8_t { replace, keep };

/// Writes proof.json and proof.html in the architecture's folder below `out`, and returns the last.
/// Beside a proof that this one does not cover, they go in proof.2/ and so on.
std::filesystem::path write_proof(const model::Proof& proof, const std::filesystem::path& out,
                                  Existing existing, const Links& links = {});

/// Prints a path a line, or a JSON array with --json.
void print_paths(const Output& output, const std::vector<std::string>& paths);

} // namespace cuconform::report
