#pragma once

#include "commands/audit/page/folder.hpp"
#include "commands/audit/page/listing.hpp"

#include <map>

namespace cuconform::audit::page {

/// From a listing and the row of its `#include "…"`, to the listing that is this header.
using Headers = std::map<std::pair<std::size_t, std::uint32_t>, std::size_t>;

/// Looks among the listings that bear a file's name, and then beside the page. Files that it reads
/// are appended to the listings.
Headers find_headers(std::vector<Listing>& listings, Folder& folder);

} // namespace cuconform::audit::page
