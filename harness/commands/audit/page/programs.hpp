#pragma once

#include "commands/audit/page/folder.hpp"
#include "commands/audit/page/listing.hpp"

namespace cuconform::audit::page {

/// A listing that shows, or may show, what a program prints.
struct ShownOutput {
    std::size_t listing{};
    std::vector<Invocation> runs{}; ///< which print it, one after another
    Certainty certainty{};
};

/// A program, and what the page says about it. Listings go by their index.
struct Program {
    std::size_t listing{};
    std::vector<std::size_t> continuations{}; ///< fragments that close what it leaves open
    std::optional<std::size_t> nvcc_command{};
    Invocation run{}; ///< the one that is searched for faults
    std::vector<ShownOutput> outputs{};
};

/// `folder` has the files that commands give a program as its input.
std::vector<Program> programs_of(const std::vector<Listing>& listings, Folder& folder);

} // namespace cuconform::audit::page
