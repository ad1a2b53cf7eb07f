#pragma once

#include "judge/exit_code.hpp"
#include "model/report.hpp"

namespace cuconform::cli {

using judge::ExitCode;

inline constexpr const char* default_reports = "reports/local";
inline constexpr const char* default_fleet = "reports/local/fleet";

struct AuditArguments {
    std::optional<std::string> root{};
    std::optional<std::string> nvcc{};
    std::optional<std::string> cache{};
    std::string encoding{};
    std::string toolkit{};
    std::string architecture{};
    unsigned jobs{};
    std::size_t memory_mebibytes = 4096;
    bool run{};
    bool no_cache{};
    bool no_sandbox{};
};

struct FleetArguments {
    std::optional<std::string> bundle{};
    std::string partition{};
    std::string node_list{};
    int gpus = -1;
    std::vector<std::string> slurm_options{};
    double queue_timeout = 3600;
    double node_timeout = 900;
    bool only_missing{};
};

/// The flags of every command. Each command reads those that it declares in arguments.cpp.
struct Arguments {
    model::Options options{};
    std::optional<std::string> driver{};
    std::optional<std::string> baseline{}; ///< also the OLD of a diff
    std::optional<std::string> waivers{};
    std::optional<std::string> prometheus{};
    std::vector<std::string> paths{};
    std::string id{};
    std::optional<std::string> out{};
    std::string format = "text";
    std::string suite{};
    bool json{};
    AuditArguments audit{};
    FleetArguments fleet{};
};

ExitCode run_command(const Arguments& arguments);
ExitCode list_command(const Arguments& arguments);
ExitCode explain_command(const Arguments& arguments);
ExitCode lint_command(const Arguments& arguments);
ExitCode report_command(const Arguments& arguments);
ExitCode diff_command(const Arguments& arguments);
ExitCode accept_command(const Arguments& arguments);
ExitCode doctor_command(const Arguments& arguments);
ExitCode repro_command(const Arguments& arguments);
ExitCode prove_command(const Arguments& arguments);
ExitCode audit_command(const Arguments& arguments);
ExitCode fleet_run_command(const Arguments& arguments);
ExitCode fleet_merge_command(const Arguments& arguments);

} // namespace cuconform::cli
