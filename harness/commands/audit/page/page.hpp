#pragma once

#include "commands/audit/page/headers.hpp"
#include "commands/audit/page/programs.hpp"

namespace cuconform::audit::page {

struct Page {
    AuditedPage facts{};
    std::vector<Listing> listings{}; ///< those on the page, then the headers beside it
    std::size_t shown{};             ///< how many are on the page
    std::vector<Program> programs{};
    Headers headers{};
};

/// Empty if the extension does not tell.
std::string format_by_name(const std::filesystem::path& path);

/// The listing that this item includes, if it includes one.
std::optional<std::size_t> header_of(const Page& page, std::size_t listing, const Item& item);

/// Throws InputError, with only the cause, for what cannot be a page.
Page read_page(const std::filesystem::path& path, const ReadOptions& reading);
Page parse_page(const std::string& bytes, const std::filesystem::path& path,
                const ReadOptions& reading);

} // namespace cuconform::audit::page
