#include "commands/diff/bits.hpp"

#include "model/digests.hpp"

#include <fmt/format.h>

namespace cuconform::diff {
namespace {

constexpr std::string_view place_mark = ", for ";

std::string results_in(const model::Outcome& outcome, const model::Digest& digest)
{
    std::string results = digest.of_all;
    for (const model::Measurement& each : outcome.measurements) {
        if (each.name == model::worst_error) {
            results += fmt::format(", worst error {:.3g} ({})", each.value, each.unit);
        } else if (each.name == model::misrounded) {
            results += fmt::format(", {:.3g}% {}", each.value, each.name);
        }
    }
    return results;
}

} // namespace

std::optional<Difference> changed_bits(const model::Outcome& before, const model::Outcome& after)
{
    const auto then = digest_in(before);
    const auto now = digest_in(after);
    if (!then || !now || then->inputs != now->inputs || then->of_all == now->of_all) {
        return std::nullopt;
    }
    const std::string where = where_they_differ(*then, *now);
    return Difference{
        fmt::format("{}{}{}", now->function, place_mark, where.empty() ? "some x" : where),
        results_in(before, *then), results_in(after, *now)};
}

std::string function_of(const Difference& changed)
{
    return changed.name.substr(0, changed.name.rfind(place_mark));
}

} // namespace cuconform::diff
