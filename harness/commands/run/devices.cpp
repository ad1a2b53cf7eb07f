#include "commands/run/devices.hpp"

#include "base/input_error.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>
#include <sstream>

namespace cuconform::run {
namespace {

constexpr const char* visible_devices = "CUDA_VISIBLE_DEVICES";

using Ordinals = std::vector<std::size_t>;

std::size_t ordinal_of(const std::string& name, const std::vector<std::string>& gpu_uuids)
{
    std::vector<std::size_t> fitting;
    std::vector<std::string> choices;
    for (std::size_t ordinal = 0; ordinal < gpu_uuids.size(); ++ordinal) {
        choices.push_back(fmt::format("{} ({})", ordinal, gpu_uuids[ordinal]));
        if (name == std::to_string(ordinal) ||
            (name.find('-') != std::string::npos && gpu_uuids[ordinal].starts_with(name))) {
            fitting.push_back(ordinal);
        }
    }
    if (fitting.size() != 1) {
        throw InputError{fmt::format("--device {} names {}; visible are {}", name,
                                     fitting.empty() ? "no GPU" : "several GPUs",
                                     fmt::join(choices, ", "))};
    }
    return fitting.front();
}

/// A process sees one MIG instance only: the first, unless the variable names another.
bool is_unseen_instance(const std::string& name, const model::Probe& survey,
                        const model::Variables& inherited)
{
    const auto given = inherited.find(visible_devices);
    return name.starts_with("MIG-") &&
           std::ranges::none_of(survey.gpu_uuids,
                                [&](const std::string& uuid) { return uuid.starts_with(name); }) &&
           (given == inherited.end() || given->second.find(name) != std::string::npos);
}

model::Variables variables_to_show(const Ordinals& order, std::size_t gpu_count,
                                   const model::Variables& inherited)
{
    if (order.size() == gpu_count && std::ranges::is_sorted(order)) {
        return {};
    }
    // The driver stops at the first entry that it cannot use, so the first gpu_count are good.
    const auto given = inherited.find(visible_devices);
    std::istringstream list{given != inherited.end() ? given->second : ""};
    std::vector<std::string> entries(gpu_count);
    for (std::size_t index = 0; index < gpu_count; ++index) {
        if (!std::getline(list, entries[index], ',')) {
            entries[index] = std::to_string(index);
        }
    }
    std::string shown;
    for (const std::size_t ordinal : order) {
        shown += (shown.empty() ? "" : ",") + entries[ordinal];
    }
    return {{visible_devices, shown}};
}

} // namespace

std::vector<Target> targets_named(const std::vector<std::string>& names, const model::Probe& survey,
                                  const model::Variables& inherited)
{
    const std::size_t gpu_count = survey.gpu_uuids.size();
    std::vector<Target> targets;
    std::set<std::size_t> chosen;
    for (const std::string& name : std::set(names.begin(), names.end())) {
        if (is_unseen_instance(name, survey, inherited)) {
            targets.push_back({name, {{visible_devices, name}}});
        } else {
            chosen.insert(ordinal_of(name, survey.gpu_uuids));
        }
    }
    for (std::size_t ordinal = 0; names.empty() && ordinal < gpu_count; ++ordinal) {
        chosen.insert(ordinal);
    }
    for (const std::size_t ordinal : chosen) {
        Ordinals order{chosen.begin(), chosen.end()};
        std::ranges::rotate(order, std::ranges::find(order, ordinal));
        std::stable_partition(order.begin() + 1, order.end(), [&](std::size_t other) {
            return std::ranges::count(survey.peers.at(ordinal), other) > 0;
        });
        targets.push_back(
            {survey.gpu_uuids[ordinal], variables_to_show(order, gpu_count, inherited)});
    }
    return targets;
}

} // namespace cuconform::run
