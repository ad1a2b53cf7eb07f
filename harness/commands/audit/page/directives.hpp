#pragma once

#include "commands/audit/page/block.hpp"

#include <optional>

namespace cuconform::audit::page {

/// What `cuconform:` comments ask for a listing.
struct Directives {
    bool skip{};
    bool fails{};
    bool fails_to_build{};
    bool fails_to_run{};
    std::optional<std::vector<std::string>> arguments{};
    std::optional<std::string> input{};
};

/// From the comments before the block, and those in it. Throws InputError for an unknown directive.
Directives directives_for(const Block& block);

} // namespace cuconform::audit::page
