#include "base/view/word_links.hpp"

#include "base/text/strings.hpp"

namespace cuconform::view {
namespace {

/// Splits a text node at each word that has a link.
void link_words_in(pugi::xml_node node, const WordLinks& links)
{
    constexpr std::string_view letters =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-.";
    const std::string text = node.value();
    pugi::xml_node parent = node.parent();
    std::size_t done = 0;
    for (std::size_t at = text.find_first_of(letters); at != std::string::npos;) {
        const std::size_t end = text.find_first_not_of(letters, at);
        std::string_view word = std::string_view{text}.substr(at, end - at);
        word.remove_suffix(word.ends_with('.') ? 1 : 0);
        if (const auto link = links.find(word); link != links.end()) {
            parent.insert_child_before(pugi::node_pcdata, node)
                .set_value(text.substr(done, at - done).c_str());
            Element{parent.insert_child_before("a", node)}.set("href", link->second).text(word);
            done = at + word.size();
        }
        at = text.find_first_of(letters, end);
    }
    if (done > 0) {
        node.set_value(text.substr(done).c_str());
    }
}

} // namespace

// NOLINTNEXTLINE(misc-no-recursion): only as deep as a view's code nests
void link_words(const Element& part, const WordLinks& links)
{
    for (const pugi::xml_node& node : part.node().children()) {
        if (node.type() == pugi::node_pcdata) {
            link_words_in(node, links);
        } else if (!is_one_of(node.name(), "a form h1 h2 h3 noscript pre summary svg")) {
            link_words(Element{node}, links);
        }
    }
}

} // namespace cuconform::view
