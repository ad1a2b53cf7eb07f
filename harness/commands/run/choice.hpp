#pragma once

#include "cli/commands.hpp"
#include "judge/waivers.hpp"
#include "render/style.hpp"
#include "run/job.hpp"

// What several commands make of their arguments and of the process they run in.
namespace cuconform::cli {

render::Style style_of(int descriptor);

/// Where progress and summaries go: to stderr while stdout carries data.
struct Console {
    std::ostream* stream{};
    render::Style style{};
};

Console console_for(const Arguments& arguments);

/// The suites that --suite and --toolkit allow, newest toolkit first. Never empty.
std::vector<run::Suite> allowed_suites(const Arguments& arguments);

/// The newest of those, with only the claims that the patterns select.
run::Suite chosen_suite(const Arguments& arguments);

/// A job for each toolkit of --toolkit. Without that flag, for each of the baseline's toolkits that
/// is here, or else for the newest that the driver can run.
std::vector<run::Job> chosen_jobs(const Arguments& arguments, std::vector<run::Suite> suites,
                                  const std::vector<model::Report>& baseline, os::Seconds timeout);

/// The waivers of --waivers, if given. Unless `known` is empty, each must name one of its claims.
judge::Waivers chosen_waivers(const Arguments& arguments, const std::vector<model::Claim>& known);

/// Prints a path a line, or a JSON array with --json.
void print_paths(const Arguments& arguments, const std::vector<std::string>& paths);

} // namespace cuconform::cli
