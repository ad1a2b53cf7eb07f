#pragma once

#include "commands/run/waiver.hpp"
#include "model/report.hpp"

#include <filesystem>
#include <functional>

// How `fleet` has `diff` judge a run against a baseline, while neither knows the other.
namespace cuconform::run {

/// A finding, or something that could not be compared.
struct Objection {
    Symptom symptom{};   ///< it has no claim if the whole run could not be compared
    std::string doubt{}; ///< why there is no evidence; empty for a finding
    std::string name{};  ///< of the variant, observation or measurement
    std::string before{};
    std::string after{};
    bool is_timing{};
};

/// It is for one thread at a time.
using Referee = std::function<std::vector<Objection>(const model::Report&)>;

/// Reads the baselines or reports at the path. Throws InputError.
using RefereeFor = Referee (*)(const std::filesystem::path& baseline, bool strict_timings);

} // namespace cuconform::run
