#include "commands/run/plan.hpp"

#include "base/input_error.hpp"
#include "base/text/strings.hpp"
#include "model/timings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <random>
#include <utility>

namespace cuconform::run {
namespace {

using model::Claim;

std::size_t edit_distance(std::string_view from, std::string_view to)
{
    std::vector<std::size_t> row(to.size() + 1);
    std::iota(row.begin(), row.end(), 0);
    for (const char letter : from) {
        std::size_t diagonal = row[0]++;
        for (std::size_t at = 1; at < row.size(); ++at) {
            const std::size_t replaced = diagonal + (letter == to[at - 1] ? 0 : 1);
            diagonal = std::exchange(row[at], std::min({replaced, row[at] + 1, row[at - 1] + 1}));
        }
    }
    return row.back();
}

std::string suggestion_for(const std::string& wanted, const std::vector<Claim>& claims)
{
    constexpr std::size_t most_typos = 3;
    const auto distance = [&](const Claim& claim) { return edit_distance(wanted, claim.id); };
    if (std::ranges::find(claims, wanted, model::area_of) != claims.end()) {
        return fmt::format("for the whole area write '{}.*'", wanted);
    }
    constexpr std::size_t longest_id = 200; // the distance takes time in step with the length
    const auto nearest =
        wanted.size() > longest_id ? claims.end() : std::ranges::min_element(claims, {}, distance);
    if (nearest != claims.end() && distance(*nearest) <= most_typos) {
        return fmt::format("did you mean {}?", nearest->id);
    }
    return "`cuconform list` shows the ids";
}

} // namespace

std::optional<std::string> fault_of_pattern(const std::string& pattern,
                                            const std::vector<Claim>& claims)
{
    if (std::ranges::any_of(
            claims, [&](const Claim& claim) { return model::matches(pattern, claim.id); })) {
        return std::nullopt;
    }
    return fmt::format("the pattern '{}' matches no claim; {}", pattern,
                       suggestion_for(pattern, claims));
}

std::vector<Claim> select_claims(std::vector<Claim> claims, const model::Options& options)
{
    for (const auto* patterns : {&options.patterns, &options.excluded}) {
        for (const std::string& pattern : *patterns) {
            if (const auto fault = fault_of_pattern(pattern, claims)) {
                throw InputError{*fault};
            }
        }
    }
    std::erase_if(claims, [&](const Claim& claim) { return !is_selected(options, claim); });
    if (claims.empty() && options.quick) {
        throw InputError{"--quick leaves none of these claims; `cuconform list --quick` "
                         "shows those that it runs"};
    }
    return claims;
}

const Claim& find_claim(const std::vector<Claim>& claims, const std::string& id)
{
    const auto claim = std::ranges::find(claims, id, &Claim::id);
    if (claim == claims.end()) {
        throw InputError{fmt::format("there is no claim '{}'; {}", id, suggestion_for(id, claims))};
    }
    return *claim;
}

std::optional<std::string> left_out_by(const model::Options& options, const Claim& claim)
{
    std::string flag = flag_against(options, claim);
    if (flag.empty()) {
        return std::nullopt;
    }
    if (flag == model::unused_by_program || flag == model::excluded_by_pattern) {
        return flag;
    }
    if (options.no_gpu && needs_gpu(claim)) {
        return "needs a GPU, and --no-gpu was given";
    }
    return claim.thorough && !options.thorough
               ? "takes long, so it needs --thorough"
               : "faults a kernel on purpose, so it needs --allow-faults";
}

bool needs_whole_node(const Claim& claim)
{
    // A call can wait for the driver while it opens a context on another GPU, and so seem to block.
    constexpr std::array parts_of_kit{"open_second_gpu", "Gate", "seconds_taken", "large_memory"};
    return claim.kind == model::Kind::measured || records_costs(claim) ||
           std::ranges::count(claim.needs, "gpu_count", &model::Condition::subject) > 0 ||
           std::ranges::any_of(parts_of_kit,
                               [&](const char* part) { return contains(claim.code, part); });
}

Pace pace_for(unsigned cores, std::size_t gpus)
{
    // With fewer cores, a claim would wait for one, and be tried again.
    constexpr unsigned cores_per_gpu = 4;
    // The driver opens contexts mostly one after another, so more would gain nothing.
    constexpr unsigned most_side_workers = 4;
    const auto at_once =
        static_cast<unsigned>(std::clamp<std::size_t>(cores / cores_per_gpu, 1, gpus));
    return {at_once, std::min((cores / at_once) - 1, most_side_workers)};
}

bool has_room_to_share(const model::Probe& probe)
{
    constexpr std::uint64_t room_for_contexts = std::uint64_t{12} << 30U;
    const auto& attributes = probe.environment.attributes;
    const auto mode = attributes.find("cudaDevAttrComputeMode");
    return mode != attributes.end() && mode->second == 0 &&
           probe.free_bytes.value_or(0) >= room_for_contexts;
}

std::vector<std::size_t> running_order(std::size_t count, std::optional<std::uint64_t> seed)
{
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    if (seed) {
        // The standard fixes the engine's numbers, but not what std::shuffle does with them.
        std::mt19937_64 engine{*seed};
        for (std::size_t left = count; left > 1; --left) {
            std::swap(order[left - 1], order[engine() % left]);
        }
    }
    return order;
}

} // namespace cuconform::run
