#pragma once

#include "model/environment.hpp"
#include "model/outcome.hpp"

#include <stdexcept>

// What cuconform and a worker say to each other: a line such as "run streams.independent", and a
// line of JSON back. Both come from one version, so this is no public format.
namespace cuconform::model {

/// The worker's end of the channel. Its stdout belongs to device printf.
inline constexpr int channel_descriptor = 3;

// The files of a suite: the folder that holds one toolkit's worker.
inline constexpr const char* worker_file = "worker";
inline constexpr const char* catalog_file = "catalog.json";
inline constexpr const char* compiled_folder = "compiled";
inline constexpr const char* reproducer_sources_file = "reproducer-sources.json";

enum class Action : std::uint8_t {
    survey, ///< start the driver and list the GPUs, with no context on any
    probe,  ///< go as far as a kernel and a copy back on the first GPU
    run,    ///< run one claim
};

constexpr auto names_of(Action /*tag*/)
{
    return std::to_array<std::string_view>({"survey", "probe", "run"});
}

struct Request {
    Action action{};
    std::string id{};
};

inline std::string line_of(const Request& request)
{
    return std::string{name_of(request.action)} + ' ' + request.id + '\n';
}

/// Throws unless line_of made the line.
inline Request request_in(std::string_view line)
{
    const std::size_t space = line.find(' ');
    const std::optional<Action> action = from_name<Action>(line.substr(0, space));
    if (!action || space == std::string_view::npos) {
        throw std::runtime_error{"the request is not understood"};
    }
    return {*action, std::string{line.substr(space + 1, line.size() - space - 2)}};
}

/// What a worker holds and what built it. The build stores it beside the worker.
struct Catalog {
    Environment environment{};
    std::vector<Claim> claims{};
    std::string name{};                   ///< of a user's suite; empty for cuconform's own
    std::vector<std::string> libraries{}; ///< the user's that it links, as -l names them
};

/// What reproducers are made from, beside the code in the catalog.
struct ReproducerSources {
    std::map<std::string, std::string> kit{};      ///< the text of each file, by its #include name
    std::map<std::string, std::string> includes{}; ///< what each case file includes from elsewhere
};

/// The first call that failed on the way to a kernel and a copy back.
struct StartFailure {
    std::string call{};
    int code{};
    std::string name{};
};

struct Probe {
    Environment environment{};
    std::vector<std::string> gpu_uuids{};          ///< of every visible GPU, by ordinal
    std::vector<std::vector<std::size_t>> peers{}; ///< of each, the ordinals that it can access
    std::optional<StartFailure> failure{};
    std::optional<std::uint64_t> free_bytes{}; ///< of device memory, with a context open
    std::string contention{};                  ///< other work on the GPU, in words
};

struct Reply {
    std::string id{};
    Outcome outcome{};
    std::string contention{}; ///< other work that was seen to get in the claim's way, in words
    int child_processes{};
};

} // namespace cuconform::model
