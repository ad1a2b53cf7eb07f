#pragma once

#include "commands/audit/build_plan.hpp"

#include <functional>

namespace cuconform::audit {

/// A row of a listing.
struct Place {
    std::size_t listing{};
    std::size_t row{};
};

/// What nvcc is given. No name in it comes from the page.
struct Sources {
    std::map<std::string, std::string> files{};
    Argv arguments{};
    std::vector<std::size_t> listings{}; ///< compilers call the Nth of these "listing-N"
};

/// Gives the text to use for a listing, with the same rows.
using Rewrite = std::function<std::string(const page::Listing&)>;

/// `prelude` goes at the top of each unit.
Sources sources_of(const page::Page& page, const BuildPlan& plan, const Rewrite& rewrite = {},
                   std::string_view prelude = "");

/// The first place that a tool's message names.
std::optional<Place> place_in(const std::string& message, const Sources& sources);

/// At the page's line. Where that line includes a file, the message names the line there too.
Finding finding_at(const page::Page& page, const Place& place, FindingKind kind,
                   const std::string& message);

/// The message with each "listing-N:ROW" as "line L".
std::string in_page_terms(const std::string& message, const page::Page& page,
                          const Sources& sources);

} // namespace cuconform::audit
