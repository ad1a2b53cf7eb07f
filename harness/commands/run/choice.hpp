#pragma once

#include "base/output.hpp"
#include "commands/run/job.hpp"
#include "commands/run/waivers.hpp"

// The flags that choose claims, workers and GPUs, for every command that needs any.
namespace cuconform::run {

struct Choice {
    model::Options options{};
    std::optional<std::string> driver{};
    std::string suite{};
    std::vector<std::string> added_suites{};
};

/// --suite, --add-suite and --toolkit
void take_suite(const Command& command, Choice& choice);

void take_patterns(const Command& command, Choice& choice);
void take_quick(const Command& command, Choice& choice);
Flag take_devices(const Command& command, Choice& choice);
Flag take_driver(const Command& command, Choice& choice);
void take_timeout(const Command& command, Choice& choice, const char* of_what);

/// Which claims to run, with which toolkit and driver, and where the results go.
void take_experiments(const Command& command, Choice& choice, Output& output,
                      const char* default_out);

/// --waivers and --strict-timings
void take_judging(const Command& command, std::optional<std::string>& waivers,
                  bool& strict_timings);

/// The suites that --suite and --toolkit allow, newest toolkit first, each with the claims of the
/// user's suites. Never empty.
std::vector<Suite> allowed_suites(const Choice& choice);

/// The newest of those, with only the claims that the patterns select.
Suite chosen_suite(const Choice& choice);

/// A job for each toolkit of --toolkit. Without that flag, for each preferred one that is here, or
/// else for the newest that the driver can run.
std::vector<Job> chosen_jobs(const Choice& choice, std::vector<Suite> suites,
                             const std::vector<std::string>& preferred_toolkits,
                             os::Seconds timeout);

/// The waivers in the file, if one is given. Unless `known` is empty, each must name one of its
/// claims.
Waivers chosen_waivers(const std::optional<std::string>& file,
                       const std::vector<model::Claim>& known);

} // namespace cuconform::run
