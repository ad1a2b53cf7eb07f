#include "commands/audit/unread_status.hpp"

#include "base/text/strings.hpp"

#include <algorithm>
#include <span>

namespace cuconform::audit {
namespace {

using page::text_at;

bool is_declared_at(const std::vector<page::Token>& tokens, std::size_t at)
{
    return is_one_of(text_at(tokens, at - 1), "cudaError_t cudaError auto int");
}

/// A statement that starts with `name =`, and whose right side does not use the name.
bool is_overwritten_at(const std::vector<page::Token>& tokens, std::size_t at)
{
    if (text_at(tokens, at + 1) != "=" || text_at(tokens, at + 2) == "=" ||
        tokens[at].in_directive ||
        !(is_one_of(text_at(tokens, at - 1), "; { } ) else") || is_declared_at(tokens, at))) {
        return false;
    }
    const auto right = std::span{tokens}.subspan(at + 2);
    const auto stop = std::ranges::find_if(right, [&](const page::Token& token) {
        return token.text == ";" || token.text == tokens[at].text;
    });
    return stop != right.end() && stop->text == ";";
}

/// From the mention at `from` to the end of the block that holds it.
bool is_next_overwritten(const std::vector<page::Token>& tokens, std::size_t from)
{
    int depth = 0;
    for (std::size_t at = from + 1; at < tokens.size() && depth >= 0; ++at) {
        if (tokens[at].text == tokens[from].text) {
            return depth == 0 && is_one_of(text_at(tokens, at - 1), "; }") &&
                   is_overwritten_at(tokens, at);
        }
        if (tokens[at].in_directive || is_one_of(tokens[at].text, "break continue goto return")) {
            return false;
        }
        depth += page::nesting_of(tokens[at]);
    }
    return is_declared_at(tokens, from); // its life ends here
}

} // namespace

bool is_stored_and_never_read(const std::vector<page::Token>& tokens, std::size_t call)
{
    const std::size_t target = call - 2;
    constexpr std::size_t longest = 100'000; // each call reads them all
    if (call < 2 || tokens.size() > longest || text_at(tokens, call - 1) != "=" ||
        tokens[target].kind != page::TokenKind::word || !is_overwritten_at(tokens, target)) {
        return false;
    }
    bool is_declared = false;
    bool is_read = false;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at].text != tokens[target].text) {
            continue;
        }
        if (tokens[at].in_directive) { // a macro may read it anywhere
            return false;
        }
        is_declared |= is_declared_at(tokens, at);
        is_read |= !is_declared_at(tokens, at) && !is_overwritten_at(tokens, at);
    }
    return is_declared && (!is_read || is_next_overwritten(tokens, target));
}

} // namespace cuconform::audit
