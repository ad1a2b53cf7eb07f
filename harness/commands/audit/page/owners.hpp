#pragma once

#include "commands/audit/page/listing.hpp"

namespace cuconform::audit::page {

using Owners = std::vector<std::optional<std::size_t>>;

/// For each listing, the program that it may be about: the one above it, unless a command names the
/// file or the executable of another. A program is its own.
Owners owners_of(const std::vector<Listing>& listings);

} // namespace cuconform::audit::page
