#pragma once

#include "base/cpp/scanner.hpp"
#include "worker/source/names.hpp"

#include <span>

namespace cuconform::repro {

using Tokens = std::span<const cpp::Token>;

enum class Sort : std::uint8_t {
    other,
    function, ///< that runs only where it is named: no virtual one, and no friend
    type,     ///< a class or a scoped enum, and no alias
};

/// What one declaration declares.
struct Declarator {
    std::string name{};      ///< "operator" for each of them; empty if it has no one name
    std::string qualifier{}; ///< "::detail::Gate" for `void detail::Gate::open()`
    Sort sort{};
    source::Names parameters{}; ///< the words in a function's list
};

/// `code` is one declaration, without comments.
Declarator declarator_of(Tokens code);

/// The text of a token, which is empty outside the code.
std::string_view text_at(Tokens code, std::size_t at);

/// The place after the token at `at`, or after all that it opens if it is a `(`, `[` or `{`.
std::size_t after_group(Tokens code, std::size_t at);

} // namespace cuconform::repro
