#pragma once

#include "commands/audit/page/listing.hpp"

namespace cuconform::audit {

/// The errata that apply here, of the claims about what a listing does.
std::vector<Hint> hints_for(const page::Listing& listing, const std::vector<model::Claim>& claims,
                            const model::Environment& environment);

} // namespace cuconform::audit
