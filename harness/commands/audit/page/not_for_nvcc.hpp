#pragma once

#include "commands/audit/page/listing.hpp"

// Programs that a sound course shows, and that nvcc is not meant to build as they stand.
namespace cuconform::audit::page {

/// "for HIP" or "an exercise"; empty for a listing that is to be checked.
std::string reason_to_leave_out(const Listing& listing, const std::filesystem::path& page);

/// Whether a comment in it asks for code, as `// TODO` does.
bool asks_for_code(const Listing& listing);

} // namespace cuconform::audit::page
