#pragma once

#include "model/protocol.hpp"
#include "model/report.hpp"

namespace cuconform::run {

/// Nothing if the glob matches a claim. Otherwise it says so, and suggests the nearest id.
std::optional<std::string> fault_of_pattern(const std::string& pattern,
                                            const std::vector<model::Claim>& claims);

/// The claims that the patterns and --quick select. Throws InputError for a glob that matches
/// nothing, or if --quick leaves none.
std::vector<model::Claim> select_claims(std::vector<model::Claim> claims,
                                        const model::Options& options);

/// Throws InputError, suggesting the nearest id, if there is no such claim.
const model::Claim& find_claim(const std::vector<model::Claim>& claims, const std::string& id);

/// The reason that a flag leaves the claim out of the plan, if one does.
std::optional<std::string> left_out_by(const model::Options& options, const model::Claim& claim);

/// Whether it must wait until the node's other GPUs are idle: it uses a neighbour, or it times
/// something or takes much memory, and so feels the links, memory and driver that they share.
bool needs_whole_node(const model::Claim& claim);

/// How much of a run goes on at once.
struct Pace {
    unsigned gpus = 1;
    unsigned side_workers{}; ///< for each GPU, beside its shared worker
};

Pace pace_for(unsigned cores, std::size_t gpus);

/// Whether several of our processes can use the GPU at once.
bool has_room_to_share(const model::Probe& probe);

/// The positions 0 to count-1. A seed gives the same order with every C++ library.
std::vector<std::size_t> running_order(std::size_t count, std::optional<std::uint64_t> seed);

} // namespace cuconform::run
