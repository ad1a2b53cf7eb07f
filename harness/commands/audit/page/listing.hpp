#pragma once

#include "commands/audit/audit.hpp"
#include "commands/audit/page/directives.hpp"
#include "commands/audit/page/invocation.hpp"
#include "commands/audit/page/outline.hpp"
#include "commands/audit/page/typography.hpp"

namespace cuconform::audit::page {

/// How sure it is that a text is what the program above it prints. That decides what a difference
/// between the two means.
enum class Certainty : std::uint8_t {
    none,
    possible, ///< nothing, unless the two resemble each other
    likely,   ///< the text is not checked
    certain,  ///< a finding
};

struct Listing {
    Block block{};
    ListingKind kind{};
    Directives directives{};
    Straightened code{};          ///< of a program or fragment
    Outline outline{};            ///< of that code
    std::vector<Argv> commands{}; ///< of a shell's listing
    bool is_of_a_tool{};          ///< output, but not of the page's program alone
    Certainty as_output{};
    std::string doubt{};    ///< why it may hide a program
    std::string left_out{}; ///< why it is skipped, where no comment asks for that
};

/// Tells what each block is. A shell session becomes several listings: commands, and their output.
std::vector<Listing> listings_of(std::vector<Block> blocks);

Listing code_listing(Block block);

} // namespace cuconform::audit::page
