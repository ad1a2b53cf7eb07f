#pragma once

#include "commands/audit/cells.hpp"
#include "model/account.hpp"
#include "model/report.hpp"

// What `audit` found on some pages. Every line number is the page's own; `Cells` names a
// notebook's.
namespace cuconform::audit {

inline constexpr int audit_format = 1;

enum class ListingKind : std::uint8_t { program, fragment, output, other };

constexpr auto names_of(ListingKind /*tag*/)
{
    return std::to_array<std::string_view>({"program", "fragment", "output", "other"});
}

enum class BuildStatus : std::uint8_t { ok, repaired, failed };

constexpr auto names_of(BuildStatus /*tag*/)
{
    return std::to_array<std::string_view>({"ok", "repaired", "failed"});
}

enum class RunStatus : std::uint8_t { passed, failed, needs_arguments, needs_gpu, needs_input };

constexpr auto names_of(RunStatus /*tag*/)
{
    return std::to_array<std::string_view>(
        {"passed", "failed", "needs-arguments", "needs-gpu", "needs-input"});
}

enum class FindingKind : std::uint8_t {
    include,
    build,
    arguments,
    crash,
    exit,
    limit,
    cuda_error,
    bad_access,
    race,
    leak,
    output,
    no_failure,
    command,
    uninitialized,
};

constexpr auto names_of(FindingKind /*tag*/)
{
    return std::to_array<std::string_view>({"include", "build", "arguments", "crash", "exit",
                                            "limit", "cuda-error", "bad-access", "race", "leak",
                                            "output", "no-failure", "command", "uninitialized"});
}

struct Finding {
    FindingKind kind{};
    int line{};
    std::string message{};
    std::string evidence{};
    bool expected{}; ///< the page says that the listing is meant to fail
    int cell{};
};

/// Worth knowing, and no fault of the listing.
struct Hint {
    int line{};
    std::string message{};
    std::string claim{}; ///< whose erratum this is, if it is one
};

struct ListingLine {
    int number{};
    std::string text{};
};

struct Listing {
    std::string page{};
    Cells cells{};
    int line{};
    ListingKind kind{};
    std::string language{};
    std::string file{}; ///< from which the page includes it
    bool skipped{};
    std::string unchecked{}; ///< why there is no evidence either way
    std::string left_out{};  ///< why an output need not be compared, or a program is skipped
    std::optional<int> program_line{}; ///< of the program that prints it, or that it went into

    std::optional<BuildStatus> build{};
    bool cached{};
    bool needs_arguments{};
    std::vector<int> parts{}; ///< the other listings that went into the program
    std::vector<std::string> flags{};
    std::vector<std::string> dropped_flags{}; ///< of the page's command
    std::vector<std::string> repairs{};

    std::vector<std::string> arguments{};
    std::optional<RunStatus> run{};
    std::vector<std::string> sanitizers{}; ///< the tools that followed the program to its end
    std::optional<int> output_line{};      ///< of a program: its first output
    std::optional<bool> output_matches{};  ///< of that output, and of each output itself
    std::string printed{};

    std::vector<Finding> findings{};
    std::vector<Hint> hints{};
    std::vector<ListingLine> lines{}; ///< for pages; not stored
};

struct AuditedPage {
    std::string path{};
    std::string format{};
    std::string encoding{};
    Cells cells{};
    bool is_of_a_course{}; ///< found in a folder, and not named by the user
};

struct Audit {
    std::optional<model::Problem> problem{};
    double seconds{};
    std::string toolkit = model::none;
    std::string host_compiler = model::none;
    std::string architecture = model::none;
    std::string gpu = model::none;
    std::string driver = model::none;
    bool sandboxed{};
    bool runs_programs{};
    bool leaves_out_gpu{};
    bool has_sanitizer{};
    std::vector<AuditedPage> pages{};
    std::vector<Listing> listings{};
};

/// "page.md:12" or "page.ipynb:cell 4:12"
std::string place_of(const Listing& listing, int line);

/// Those that the page does not announce.
std::size_t count_findings(const Listing& listing);
std::size_t count_findings(const Audit& audit);

/// A page passes only with a program to check, and a listing only with evidence.
model::Item item_of(const Audit& audit, const AuditedPage& page);
model::Item item_of(const Audit& audit, const Listing& listing);

/// The item of every page and listing, and the runs that were not asked for.
model::Account account_of(const Audit& audit);

/// Whether nothing that was asked for is left unchecked.
bool is_complete(const Audit& audit);

} // namespace cuconform::audit
