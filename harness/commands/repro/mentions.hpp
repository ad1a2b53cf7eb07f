#pragma once

#include "commands/repro/declarator.hpp"

namespace cuconform::repro {

/// The names in some code.
struct Mentions {
    source::Names words{};

    /// Those that could mean something of a namespace, each with the word before its `::`, if any.
    std::set<std::pair<std::string, std::string>> lookups{};
};

std::vector<cpp::Token> tokens_of(std::string_view text);
std::vector<cpp::Token> without_comments(Tokens tokens);

/// Leaves out the fields of a CLAIM or a ROW, which a reproducer does not compile.
Mentions mentions_in(Tokens tokens);

} // namespace cuconform::repro
