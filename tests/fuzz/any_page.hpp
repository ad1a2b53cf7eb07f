#pragma once

#include "base/input_error.hpp"
#include "commands/audit/diagnostics.hpp"
#include "commands/audit/flags.hpp"
#include "commands/audit/output_comparison.hpp"
#include "commands/audit/page/encoding.hpp"
#include "commands/audit/repairs.hpp"
#include "commands/audit/sanitizer.hpp"
#include "commands/audit/watch.hpp"

#include <algorithm>

namespace cuconform::tests {

inline void insist(bool holds, const char* rule)
{
    if (!holds) {
        throw std::logic_error{rule};
    }
}

/// The bytes stand in too for what nvcc, compute-sanitizer and the program print.
inline void try_program(const audit::page::Page& page, const audit::page::Program& program,
                        const std::string& bytes)
{
    audit::BuildPlan plan{.units = {{.listings = {program.listing}}}};
    for (int round = 0; round < 4; ++round) {
        const audit::Sources sources =
            watched_sources(page, plan, audit::Watch::crashes_and_errors);
        audit::in_page_terms(bytes, page, sources);
        auto next = next_plan(page, plan, errors_in(bytes, sources));
        if (!next) {
            break;
        }
        plan = std::move(*next);
    }
    audit::read_sanitizer(bytes);
    audit::read_watcher(bytes);
    audit::compare_output(page.listings.back().block.lines, bytes, audit::LineOrder::any);
}

/// What must hold of any bytes whatever. Throws anything but InputError if it does not.
inline void try_as_page(const std::string& bytes, const std::filesystem::path& path)
{
    audit::page::Page page;
    try {
        page = audit::page::parse_page(bytes, path, {});
    } catch (const InputError&) {
        return;
    }
    const auto last_line =
        std::ranges::count(audit::page::decode(bytes, page.facts.encoding).text, '\n') + 1;
    for (const audit::page::Listing& listing : page.listings) {
        insist(listing.block.line >= 1 && listing.block.line <= last_line,
               "a listing is on the page");
        insist(std::ranges::is_sorted(listing.block.lines, {}, &audit::page::Line::number),
               "lines are in order");
        insist(listing.code.text.empty() ||
                   std::ranges::count(listing.code.text, '\n') == std::ssize(listing.block.lines),
               "straightening keeps the lines");
        Argv flags = audit::flags_in(listing.commands).flags;
        std::ranges::move(audit::options_in(listing.commands), std::back_inserter(flags));
        for (const std::string& flag : flags) {
            insist(flag.find_first_of(" \t\n\"'`$;&|<>()\\/*?,") == std::string::npos,
                   "a flag is plain");
        }
    }
    for (const audit::page::Program& program : page.programs) {
        try_program(page, program, bytes);
    }
}

} // namespace cuconform::tests
