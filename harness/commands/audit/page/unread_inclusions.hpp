#pragma once

#include "commands/audit/page/listing.hpp"

namespace cuconform::audit::page {

/// Adds a listing, with its `doubt`, for each line of the page that brings in code in a way that no
/// reader follows. The page would otherwise pass on the listings that were found.
void add_unread_inclusions(std::string_view text, std::vector<Listing>& listings);

} // namespace cuconform::audit::page
