#include "commands/audit/abridged.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"

#include <algorithm>

namespace cuconform::audit {
namespace {

/// With its letters in another order, or with one more or less. `in_a` is no slip for `in_b`.
bool is_slip_for(std::string_view name, std::string_view other)
{
    constexpr std::size_t shortest = 4;
    if (name.size() > other.size()) {
        std::swap(name, other);
    }
    if (name == other || name.size() < shortest) {
        return false;
    }
    if (name.size() == other.size()) {
        return std::ranges::is_permutation(name, other);
    }
    const auto same =
        static_cast<std::size_t>(std::ranges::mismatch(name, other).in1 - name.begin());
    return name.substr(same) == other.substr(same + 1);
}

bool is_slip_in(const page::Listing& listing, const std::string& name)
{
    return std::ranges::any_of(listing.outline.items, [&](const page::Item& item) {
        return std::ranges::any_of(
            item.uses, [&](const std::string& used) { return is_slip_for(name, used); });
    });
}

} // namespace

bool may_be_abridged(const page::Page& page, std::size_t listing,
                     const std::vector<Diagnostic>& errors)
{
    static const os::Pattern gap{R"(^(//|/\*) *(\.\.\.|…))"};
    const page::Listing& own = page.listings[listing];
    const std::vector<page::Line>& lines = own.block.lines;
    const auto comment = std::ranges::find_if(
        lines, [](const page::Line& line) { return gap.is_in(head_of(line.text)); });
    const auto row = static_cast<std::size_t>(comment - lines.begin());
    return comment != lines.end() && std::ranges::all_of(errors, [&](const Diagnostic& error) {
               const std::string name = error.quoted.empty() ? "" : error.quoted.front();
               const bool is_above =
                   error.place && error.place->listing == listing && error.place->row < row;
               return contains(error.message, "undefined") && !is_above &&
                      !name.starts_with("cuda") && !is_slip_in(own, name);
           });
}

} // namespace cuconform::audit
