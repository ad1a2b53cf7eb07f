#pragma once

#include "base/view/document.hpp"
#include "base/view/markup.hpp"

// Long lists in HTML, which the page's scripts search and filter.
namespace cuconform::view {

/// Something to filter by. In a search these are the choices, and in an entry those that it fits.
struct Facet {
    std::string name{};
    std::vector<std::string> values{};
};

using Facets = std::vector<Facet>;

/// A form that narrows all the entries in `scope`, which needs an id. A page has one at most.
void add_search(const Element& scope, std::string_view prompt, const Facets& facets);

/// The same for entries that are hidden until part of a name is typed. Each one's anchor is
/// `key`, a hyphen and its name.
void add_lookup(const Element& scope, std::string_view prompt, std::string_view key);

/// A link to the list at `anchor`, narrowed to one choice.
std::string link_to_choice(std::string_view anchor, std::string_view facet, std::string_view value);

/// Lets a search find an element that is no part of a List. Its class must include `entry`.
void set_facets(const Element& entry, const Facets& facets);

struct Entry {
    std::string anchor{};
    std::string badge{}; ///< may be empty
    Text name{};
    Text statement{};
    Facets facets{};
    bool is_unexpected{};
};

class List {
public:
    explicit List(const Element& parent) : parent_{parent}, batch_{parent} {}

    void add_line(const Entry& entry);

    /// A line that opens. Returns its body, which a browser only skims until then.
    [[nodiscard]] Element add_with_body(const Entry& entry);

private:
    Element add_element(std::string_view tag, const Entry& entry);

    Element parent_;
    Element batch_;
    std::size_t count_ = 0;
};

} // namespace cuconform::view
