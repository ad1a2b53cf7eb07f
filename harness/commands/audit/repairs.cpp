#include "commands/audit/repairs.hpp"

#include "base/text/strings.hpp"
#include "commands/audit/flags.hpp"
#include "commands/audit/page/tokens.hpp"
#include "commands/audit/standard_headers.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::audit {
namespace {

using page::ItemKind;

/// A macro that has one definition under `#if` and another under `#else` needs all of that.
std::vector<Helper> with_its_conditional(const std::vector<page::Item>& items, const Helper& macro)
{
    const auto own = items.begin() + static_cast<std::ptrdiff_t>(macro.item);
    const auto start = std::ranges::find(std::make_reverse_iterator(own), items.rend(),
                                         ItemKind::conditional, &page::Item::kind);
    const auto end =
        std::ranges::find(own, items.end(), ItemKind::conditional_end, &page::Item::kind);
    if (start == items.rend() || end == items.end() ||
        std::find_if(own + 1, end,
                     [&](const page::Item& item) { return item.names == own->names; }) == end) {
        return {macro};
    }
    std::vector<Helper> all;
    for (auto item = start.base() - 1; item <= end; ++item) {
        all.push_back({macro.listing, static_cast<std::size_t>(item - items.begin())});
    }
    return all;
}

class Repairer {
public:
    Repairer(const page::Page& page, BuildPlan& plan, const std::vector<Diagnostic>& errors)
        : page_{&page}, plan_{&plan}, errors_{&errors}
    {
    }

    bool straighten()
    {
        if (plan_->is_straightened) {
            return false;
        }
        for (const std::size_t index : listings_in(*page_, *plan_)) {
            for (const auto& [what, row] : listing(index).code.changes) {
                plan_->is_straightened = true;
                note(fmt::format(
                    "replaced {}, first at {}", what,
                    page_->facts.cells.words(listing(index).block.lines.at(row).number)));
            }
        }
        return plan_->is_straightened;
    }

    bool add_includes()
    {
        return for_each_unit([&](Unit& unit, const Diagnostic& error) {
            bool has_added = false;
            for (const std::string& name : missing_names(error)) {
                const std::string header{standard_header_of(name)};
                if (!header.empty() && !includes(unit, header) &&
                    unit.includes.insert(header).second) {
                    has_added = note(fmt::format("added #include <{}>, for {}", header, name));
                }
            }
            return has_added;
        });
    }

    bool add_flags()
    {
        bool has_added = false;
        for (const Diagnostic& error : *errors_) {
            const std::string flag = flag_for(error);
            if (!flag.empty() && std::ranges::count(plan_->flags, flag) == 0) {
                plan_->flags.push_back(flag);
                has_added = note("passed " + flag);
            }
        }
        return has_added;
    }

    bool borrow_helpers()
    {
        return for_each_unit([&](Unit& unit, const Diagnostic& error) {
            const bool is_missing = contains(error.message, "undefined") ||
                                    contains(error.message, "not a type") ||
                                    contains(error.message, "not a template");
            return is_missing &&
                   std::ranges::count_if(missing_names(error), [&](const std::string& name) {
                       return borrow(unit, name);
                   }) > 0;
        });
    }

    /// For a page that gives its includes and `using` lines once, ahead of the rest.
    bool borrow_preamble()
    {
        return for_each_unit([&](Unit& unit, const Diagnostic& /*error*/) {
            bool has_added = false;
            for (std::size_t end = unit.listings.front();
                 end > 0 && listing(end - 1).kind != ListingKind::program; --end) {
                const std::size_t at = end - 1;
                const std::vector<page::Item>& items = listing(at).outline.items;
                for (std::size_t item = 0; item < items.size() && !listing(at).directives.skip;
                     ++item) {
                    const page::Line& line = listing(at).block.lines.at(items[item].first_row);
                    if ((items[item].kind == ItemKind::include ||
                         items[item].kind == ItemKind::opening) &&
                        unit.helpers.insert({at, item}).second) {
                        has_added = note(fmt::format("took `{}` from {}", head_of(line.text),
                                                     page_->facts.cells.words(line.number)));
                    }
                }
            }
            return has_added;
        });
    }

    /// A function that is declared here and defined there: the page means several source files.
    bool join_units()
    {
        const std::size_t before = plan_->units.size();
        for (const Diagnostic& error : *errors_) {
            if (!error.is_of_linker || error.quoted.empty()) {
                continue;
            }
            for (const std::size_t at : neighbours()) {
                if (listing(at).kind == ListingKind::fragment &&
                    !definitions(at, error.quoted.front()).empty()) {
                    if (!listings_in(*page_, *plan_).contains(at)) {
                        plan_->units.push_back({.listings = {at}});
                    }
                    break;
                }
            }
        }
        return plan_->units.size() > before;
    }

private:
    [[nodiscard]] const page::Listing& listing(std::size_t index) const
    {
        return page_->listings.at(index);
    }

    bool note(const std::string& repair)
    {
        if (std::ranges::count(plan_->repairs, repair) == 0) {
            plan_->repairs.push_back(repair);
        }
        return true;
    }

    /// Offers each compile error to the units that hold its line. Returns whether one changed.
    template <class Mend>
    bool for_each_unit(Mend mend)
    {
        bool has_changed = false;
        for (Unit& unit : plan_->units) {
            const std::set<std::size_t> held = listings_in(*page_, {.units = {unit}});
            for (const Diagnostic& error : *errors_) {
                if (!error.is_of_linker && error.place && held.contains(error.place->listing)) {
                    has_changed = mend(unit, error) || has_changed;
                }
            }
        }
        return has_changed;
    }

    /// Some messages quote no name, so those on the line that could be meant stand in.
    [[nodiscard]] Strings missing_names(const Diagnostic& error) const
    {
        if (!error.quoted.empty() || !error.place) {
            return error.quoted;
        }
        const std::vector<page::Line>& lines = listing(error.place->listing).block.lines;
        const auto tokens =
            page::code_tokens_of(lines.at(std::min(error.place->row, lines.size() - 1)).text);
        Strings names;
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            if (tokens[at].kind == page::TokenKind::word &&
                (page::text_at(tokens, at - 1) == "::" ||
                 is_one_of(page::text_at(tokens, at + 1), ":: <") ||
                 contains(error.message, "incomplete type") ||
                 contains(error.message, "namespace name"))) {
                names.emplace_back(tokens[at].text);
            }
        }
        return names;
    }

    [[nodiscard]] bool includes(const Unit& unit, const std::string& header) const
    {
        return std::ranges::any_of(
            items_in(*page_, {.units = {unit}}),
            [&](const page::Item* item) { return item->names.contains("<" + header + ">"); });
    }

    static std::string flag_for(const Diagnostic& error)
    {
        if (error.is_of_linker) {
            return error.quoted.empty() ? "" : library_of(error.quoted.front());
        }
        for (const char* flag : {"-extended-lambda", "-expt-relaxed-constexpr"}) {
            if (contains(error.message, flag)) {
                return flag;
            }
        }
        return contains(error.message, "separate compilation") ||
                       contains(error.message, "Unresolved extern function") ||
                       contains(error.message, "rdc=true")
                   ? "-rdc=true"
                   : "";
    }

    /// Earlier listings, the nearest first; then the rest, up to the next program.
    [[nodiscard]] std::vector<std::size_t> neighbours() const
    {
        const std::size_t own = plan_->units.front().listings.front();
        std::vector<std::size_t> near;
        for (std::size_t at = own; at-- > 0;) {
            near.push_back(at);
        }
        for (std::size_t at = own;
             at < page_->shown && (at == own || listing(at).kind != ListingKind::program); ++at) {
            near.push_back(at);
        }
        std::erase_if(near, [&](std::size_t at) { return listing(at).directives.skip; });
        return near;
    }

    /// Among loose statements, a variable is some function's local and no helper.
    [[nodiscard]] std::vector<Helper> definitions(std::size_t at, const std::string& name) const
    {
        const std::vector<page::Item>& items = listing(at).outline.items;
        const bool lends_variables =
            at <= plan_->units.front().listings.front() &&
            std::ranges::count(items, ItemKind::statement, &page::Item::kind) == 0;
        std::vector<Helper> found;
        for (std::size_t index = 0; index < items.size() && name != "main"; ++index) {
            const page::Item& item = items[index];
            if (!item.names.contains(name) || item.has_gaps) {
                continue;
            }
            if (item.kind == ItemKind::macro) {
                return with_its_conditional(items, {at, index});
            }
            const bool is_data =
                item.kind == ItemKind::type || (item.kind == ItemKind::variable && lends_variables);
            if (item.kind == ItemKind::function || (is_data && found.empty())) {
                found.push_back({at, index});
            }
        }
        return found;
    }

    [[nodiscard]] bool has(const Unit& unit, const std::string& name) const
    {
        return std::ranges::any_of(
            items_in(*page_, {.units = {unit}}),
            [&](const page::Item* item) { return item->names.contains(name); });
    }

    bool borrow(Unit& unit, const std::string& name)
    {
        if (has(unit, name)) {
            return false;
        }
        for (const std::size_t at : neighbours()) {
            const std::vector<Helper> found = definitions(at, name);
            for (const Helper& helper : found) {
                unit.helpers.insert(helper);
                note(fmt::format("took {} from the listing at {}", name,
                                 page_->facts.cells.words(listing(at).block.line)));
            }
            if (!found.empty()) {
                return true;
            }
        }
        return false;
    }

    const page::Page* page_;
    BuildPlan* plan_;
    const std::vector<Diagnostic>* errors_;
};

} // namespace

std::optional<BuildPlan> next_plan(const page::Page& page, BuildPlan plan,
                                   const std::vector<Diagnostic>& errors)
{
    Repairer repairer{page, plan, errors};
    if (repairer.straighten() || repairer.add_includes() || repairer.add_flags() ||
        repairer.borrow_helpers() || repairer.join_units() || repairer.borrow_preamble()) {
        return plan;
    }
    return std::nullopt;
}

} // namespace cuconform::audit
