#include "commands/audit/sources.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/sandbox.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace cuconform::audit {
namespace {

class SourceWriter {
public:
    SourceWriter(const page::Page& page, const BuildPlan& plan, const Rewrite& rewrite)
        : page_{&page}
    {
        const std::set<std::size_t> used = listings_in(page, plan);
        sources_.listings.assign(used.begin(), used.end());
        for (const std::size_t index : used) {
            const page::Listing& listing = page.listings[index];
            const std::string own =
                plan.is_straightened ? listing.code.text : text_of(listing.block.lines);
            std::vector<page::Line>& rows = rows_[index] =
                page::numbered_lines(rewrite ? rewrite(listing) : own, 1);
            for (const page::Item& item : listing.outline.items) {
                if (const auto header = header_of(page, index, item)) {
                    rows.at(item.first_row).text =
                        fmt::format("#include \"{}\"", header_file(*header));
                    headers_.insert(*header);
                }
            }
        }
    }

    void add_unit(const Unit& unit, std::string_view prelude, const char* extension)
    {
        std::string text{prelude};
        for (const std::string& header : unit.includes) {
            text += fmt::format("#include <{}>\n", header);
        }
        // Definitions go as late as they can, since they may use the program's own.
        std::string definitions;
        page::Names defined;
        for (const Helper& helper : unit.helpers) {
            const page::Item& item = item_of(*page_, helper);
            const bool is_preamble =
                item.kind == page::ItemKind::include || item.kind == page::ItemKind::opening;
            (is_preamble ? text : definitions) +=
                rows(helper.listing, item.first_row, item.last_row + 1);
            defined.insert(item.names.begin(), item.names.end());
        }
        const std::size_t first_use = first_row_using(unit.listings.front(), defined);
        text += rows(unit.listings.front(), 0, first_use) + definitions +
                rows(unit.listings.front(), first_use);
        for (const std::size_t listing : std::span{unit.listings}.subspan(1)) {
            text += rows(listing);
        }
        sources_.arguments.push_back(fmt::format("unit-{}.{}", sources_.files.size(), extension));
        sources_.files[sources_.arguments.back()] = text;
    }

    Sources finish()
    {
        for (const std::size_t header : headers_) {
            if (rows_.contains(header)) {
                sources_.files[header_file(header)] = rows(header);
            }
        }
        return std::move(sources_);
    }

private:
    [[nodiscard]] std::ptrdiff_t number_of(std::size_t listing) const
    {
        return std::ranges::find(sources_.listings, listing) - sources_.listings.begin();
    }

    [[nodiscard]] std::string header_file(std::size_t listing) const
    {
        return fmt::format("header-{}.h", number_of(listing));
    }

    [[nodiscard]] std::string rows(std::size_t listing, std::size_t first = 0,
                                   std::size_t end = std::string::npos) const
    {
        const std::span<const page::Line> all = rows_.at(listing);
        return fmt::format("#line {} \"listing-{}\"\n{}\n", first + 1, number_of(listing),
                           text_of(all.first(std::min(end, all.size())).subspan(first)));
    }

    [[nodiscard]] std::size_t first_row_using(std::size_t listing, const page::Names& names) const
    {
        const std::vector<page::Item>& items = page_->listings[listing].outline.items;
        const auto user = std::ranges::find_if(items, [&](const page::Item& item) {
            return item.names.contains("main") || std::ranges::any_of(names, [&](const auto& name) {
                       return item.uses.contains(name);
                   });
        });
        return user != items.end() ? user->first_row : 0;
    }

    const page::Page* page_;
    Sources sources_;
    std::map<std::size_t, std::vector<page::Line>> rows_;
    std::set<std::size_t> headers_;
};

const os::Pattern& place_pattern()
{
    static const os::Pattern pattern{R"((/[^ ]{0,200}/)?listing-([0-9]+)(:([0-9]+)|\(([0-9]+)\)))"};
    return pattern;
}

const page::Line& line_at(const page::Page& page, const Place& place)
{
    const std::vector<page::Line>& lines = page.listings.at(place.listing).block.lines;
    return lines.at(std::min(place.row, lines.size() - 1));
}

} // namespace

Sources sources_of(const page::Page& page, const BuildPlan& plan, const Rewrite& rewrite,
                   std::string_view prelude)
{
    SourceWriter writer{page, plan, rewrite};
    for (const Unit& unit : plan.units) {
        writer.add_unit(unit, prelude, plan.is_plain_c ? "c" : "cu");
    }
    Sources sources = writer.finish();
    sources.arguments.push_back(architecture_flag(plan));
    sources.arguments.insert(sources.arguments.end(), plan.flags.begin(), plan.flags.end());
    sources.arguments.insert(sources.arguments.end(),
                             {"-w", "-Wno-deprecated-gpu-targets", "-o", program_file});
    return sources;
}

std::optional<Place> place_in(const std::string& message, const Sources& sources)
{
    const auto match = place_pattern().find_in(message);
    const int number = match ? number_in(match->at(2)) : -1;
    if (!match || number < 0 || std::cmp_greater_equal(number, sources.listings.size())) {
        return std::nullopt;
    }
    const int line = number_in(match->at(4) + match->at(5));
    return Place{sources.listings[static_cast<std::size_t>(number)],
                 static_cast<std::size_t>(std::max(line, 1) - 1)};
}

Finding finding_at(const page::Page& page, const Place& place, FindingKind kind,
                   const std::string& message)
{
    const page::Line& line = line_at(page, place);
    return {.kind = kind,
            .line = line.number,
            .message =
                line.in_file == 0
                    ? message
                    : fmt::format("{} (at {}:{})", message,
                                  page.listings[place.listing].block.file.string(), line.in_file)};
}

std::string in_page_terms(const std::string& message, const page::Page& page,
                          const Sources& sources)
{
    constexpr std::size_t longest = 4000;
    std::string done;
    std::string rest = message.substr(0, longest);
    for (auto match = place_pattern().find_in(rest); match; match = place_pattern().find_in(rest)) {
        const std::string& name = match->front();
        const auto place = place_in(name, sources);
        const std::size_t at = rest.find(name);
        done += rest.substr(0, at) +
                (place ? page.facts.cells.words(line_at(page, *place).number) : name);
        rest.erase(0, at + name.size());
    }
    return done + rest;
}

} // namespace cuconform::audit
