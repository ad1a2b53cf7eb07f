#include "model/digests.hpp"

#include <algorithm>
#include <cmath>

namespace cuconform::model {
namespace {

/// The powers of two that part the ranges of one sign. They lie closest where functions bend.
constexpr std::array range_edges{-126, -64, -24, -12, -6, -3, -1, 0, 1, 3, 5, 7, 12, 24, 64};
constexpr std::size_t first_positive_range = range_count / 2;
static_assert(range_edges.size() + 1 == first_positive_range);

constexpr std::string_view digest_mark = "digest of ";
constexpr std::string_view inputs_mark = ", on ";
constexpr std::string_view ranges_mark = ", by range";

/// "from 1 to 8 and from 32 to inf", for the marked ranges from `first` on.
std::string stretches_of(const std::vector<bool>& is_marked, std::size_t first)
{
    std::string stretches;
    for (std::size_t range = first; range < range_count; ++range) {
        if (is_marked[range] && (range == first || !is_marked[range - 1])) {
            stretches += (stretches.empty() ? "from " : " and from ") + start_of_range(range);
        }
        if (is_marked[range] && (range + 1 == range_count || !is_marked[range + 1])) {
            stretches += " to " + start_of_range(range + 1);
        }
    }
    return stretches;
}

} // namespace

std::size_t range_of(double x)
{
    const int power = std::isnan(x) ? range_edges.back() : std::ilogb(x);
    const auto edges_passed = static_cast<std::size_t>(
        std::ranges::upper_bound(range_edges, power) - range_edges.begin());
    return std::signbit(x) ? first_positive_range - 1 - edges_passed
                           : first_positive_range + edges_passed;
}

std::string start_of_range(std::size_t range)
{
    if (range == first_positive_range) {
        return "0";
    }
    const bool is_negative = range < first_positive_range;
    const std::string sign = is_negative ? "-" : "";
    const std::size_t edge =
        (is_negative ? first_positive_range - range : range - first_positive_range) - 1;
    if (edge == range_edges.size()) {
        return sign + "inf";
    }
    const int power = range_edges.at(edge);
    return sign +
           (power >= 0 && power < 10 ? std::to_string(1 << power) : "2^" + std::to_string(power));
}

bool records_bits(const Claim& claim)
{
    return claim.id.starts_with("math.");
}

std::map<std::string, std::string> observations_of(const Digest& digest)
{
    std::string name{digest_mark};
    name.append(digest.function).append(inputs_mark).append(digest.inputs);
    return {{name, digest.of_all}, {name + std::string{ranges_mark}, digest.by_range}};
}

std::optional<Digest> digest_in(const Outcome& outcome)
{
    for (const auto& [name, value] : outcome.observations) {
        const auto parting = name.find(inputs_mark);
        if (!name.starts_with(digest_mark) || parting == std::string::npos) {
            continue;
        }
        const auto by_range = outcome.observations.find(name + std::string{ranges_mark});
        if (by_range != outcome.observations.end()) {
            return Digest{name.substr(0, parting).substr(std::min(parting, digest_mark.size())),
                          name.substr(parting + inputs_mark.size()), value, by_range->second};
        }
    }
    return std::nullopt;
}

std::string where_they_differ(const Digest& one, const Digest& other)
{
    if (one.by_range == other.by_range || one.by_range.size() != other.by_range.size()) {
        return "";
    }
    const std::size_t width = one.by_range.size() / range_count;
    std::vector<bool> differs(range_count);
    for (std::size_t range = 0; range < range_count; ++range) {
        differs[range] = one.by_range.substr(range * width, width) !=
                         other.by_range.substr(range * width, width);
    }
    const bool is_symmetric = std::equal(differs.begin(), differs.end(), differs.rbegin());
    return is_symmetric ? "|x| " + stretches_of(differs, first_positive_range)
                        : "x " + stretches_of(differs, 0);
}

} // namespace cuconform::model
