#pragma once

#include "commands/audit/page/folder.hpp"

namespace cuconform::audit::page {

/// Reads what is markup in reStructuredText. A directive such as `tabs` only indents its body, so
/// that is left to be read like any other text.
class RestReader {
public:
    RestReader(Folder& folder, Blocks& blocks) : folder_{&folder}, blocks_{&blocks} {}

    /// Takes the directive, comment or literal block that the lines start with. Returns how many
    /// lines that was, or 0 if they start with none.
    std::size_t take(std::span<const Line> lines);

private:
    std::size_t take_directive(std::span<const Line> lines, const std::string& name,
                               const std::string& argument);
    std::size_t take_literal_block(std::span<const Line> lines);

    Folder* folder_;
    Blocks* blocks_;
    std::string language_; ///< of blocks that name none, as `highlight` sets it
};

} // namespace cuconform::audit::page
