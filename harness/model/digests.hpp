#pragma once

#include "model/claim.hpp"

// What a math claim records of its function's results, so that a diff sees their bits change.
namespace cuconform::model {

/// The first argument falls in one of these ranges, from the most negative to the most positive.
inline constexpr std::size_t range_count = 32;

/// A NaN goes with the infinity of its sign.
std::size_t range_of(double x);

/// Where the range begins, such as "-2^-12". One past the last gives where that ends.
std::string start_of_range(std::size_t range);

/// These describe the results, and say nothing of speed.
inline constexpr std::string_view worst_error = "worst error";
inline constexpr std::string_view misrounded = "not correctly rounded";

bool records_bits(const Claim& claim);

struct Digest {
    std::string function{};
    std::string inputs{}; ///< "every float". Digests of other inputs cannot be compared.
    std::string of_all{};
    std::string by_range{}; ///< as many characters for each
};

std::map<std::string, std::string> observations_of(const Digest& digest);
std::optional<Digest> digest_in(const Outcome& outcome);

/// "x from 1 to 8", or "|x| from 0 to 2^-126 and from 2^64 to inf". Empty if no range differs.
std::string where_they_differ(const Digest& one, const Digest& other);

} // namespace cuconform::model
