#include "commands/audit/builder.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/abridged.hpp"
#include "commands/audit/flags.hpp"
#include "commands/audit/nvcc_commands.hpp"
#include "commands/audit/page/not_for_nvcc.hpp"
#include "commands/audit/repairs.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::audit {
namespace {

/// An architecture to try.
struct Target {
    std::string architecture{};
    std::string repair{}; ///< where the page's reader would not come to it
    bool has_plain_ptx{};
};

/// Those of the page's commands, all over it, and one that has nearly every instruction.
Strings likely_architectures(const page::Page& page)
{
    Strings likely{"sm_90"};
    for (const page::Listing& listing : page.listings) {
        std::ranges::move(flags_in(listing.commands).architectures, std::back_inserter(likely));
    }
    return likely;
}

/// Never empty. The program passes with the first for which it builds.
std::vector<Target> targets_for(const BuildTools& tools, const page::Page& page,
                                const page::Program& program, const PageFlags& wanted,
                                const Architectures& given)
{
    constexpr std::size_t most = 4;
    std::vector<Target> targets;
    const auto add = [&](const std::string& name, const std::string& repair = "") {
        if (targets.size() < most &&
            std::ranges::count(targets, name, &Target::architecture) == 0 &&
            builds_for(tools, name)) {
            targets.push_back({name, repair});
        }
    };
    for (const std::string& name : wanted.architectures) {
        // sm_90 from the user, and sm_90a from the page, mean one GPU.
        if (given.asked.empty() || name.substr(0, name.find_last_not_of("af") + 1) == given.asked) {
            add(name);
        }
    }
    if (!targets.empty()) {
        if (wanted.wants_plain_ptx) { // in which wgmma and its like cannot be written
            const std::string name = targets.front().architecture;
            targets.front().has_plain_ptx = true;
            targets.push_back({name, "passed " + architecture_flag({.architecture = name})});
        }
        return targets;
    }
    if (!given.asked.empty()) {
        return {{given.asked}};
    }
    const std::string usual = given.of_gpu.empty() ? default_architecture : given.of_gpu;
    targets.push_back({usual, wanted.architectures.empty()
                                  ? ""
                                  : fmt::format("built for {}, and not for {}", usual,
                                                wanted.architectures.front())});
    const BuildPlan bare{.units = {{.listings = {program.listing}}}};
    if (!has_launch(page, bare) && !mentions(page, bare, "__global__")) {
        return targets;
    }
    if (wanted.wants_native) { // the reader's GPU may be any
        add("sm_90");
        add(std::ranges::max(tools.toolkit.architectures, {}, number_of_architecture));
    } else if (!program.nvcc_command) {
        for (const std::string& name : likely_architectures(page)) {
            add(name, "passed " + architecture_flag({.architecture = name}));
        }
    }
    return targets;
}

struct Attempted {
    BuildPlan plan{};
    Sources sources{};
    Build build{};
    std::vector<Diagnostic> errors{};
};

/// The linker has its say only once everything compiles, so its errors are the further along.
std::pair<bool, std::size_t> distance_of(const Attempted& attempt)
{
    return {!attempt.errors.front().is_of_linker, attempt.errors.size()};
}

/// The linker names no line, so this finds where the program first calls the function.
Place place_of(const Diagnostic& error, const page::Page& page, const BuildPlan& plan)
{
    if (error.place) {
        return *error.place;
    }
    for (const Unit& unit : plan.units) {
        const auto& calls = page.listings[unit.listings.front()].outline.calls;
        if (const auto call = calls.find(error.quoted.empty() ? "" : error.quoted.front());
            call != calls.end()) {
            return {unit.listings.front(), call->second};
        }
    }
    return {plan.units.front().listings.front(), 0};
}

void record_plan(const page::Page& page, const BuildPlan& plan, Listing& record)
{
    record.flags = plan.flags;
    record.flags.insert(record.flags.begin(), architecture_flag(plan));
    record.repairs = plan.repairs;
    for (const std::size_t part : listings_in(page, plan)) {
        if (part != plan.units.front().listings.front() && part < page.shown) {
            record.parts.push_back(page.listings[part].block.line);
        }
    }
}

/// The attempt that built, or else the one that came nearest.
Attempted build_with_repairs(const BuildTools& tools, const page::Page& page, BuildPlan first,
                             Listing& record)
{
    const auto attempt = [&](BuildPlan plan) {
        Sources sources = sources_of(page, plan);
        Build build = compile(tools, sources, Keep::verdict);
        record.cached = record.cached && build.was_cached;
        auto errors = build.succeeded ? std::vector<Diagnostic>{} : errors_in(build.log, sources);
        return Attempted{std::move(plan), std::move(sources), std::move(build), std::move(errors)};
    };
    const page::Listing& listing = page.listings[first.units.front().listings.front()];
    Attempted latest = attempt(std::move(first));
    Attempted best = latest;
    if (!latest.build.succeeded && listing.block.language == "c" && !needs_gpu(page, latest.plan)) {
        BuildPlan in_c = latest.plan;
        in_c.is_plain_c = true;
        std::erase_if(in_c.flags, [](const std::string& flag) { return flag.starts_with("-std"); });
        if (Attempted as_c = attempt(std::move(in_c)); as_c.build.succeeded) {
            latest = std::move(as_c);
        }
    }
    constexpr int most_rounds = 10;
    for (int round = 0;
         round < most_rounds && !latest.build.succeeded && !listing.directives.fails_to_build;
         ++round) {
        std::optional<BuildPlan> next = next_plan(page, latest.plan, latest.errors);
        if (!next) {
            break;
        }
        latest = attempt(std::move(*next));
        if (!latest.build.succeeded && distance_of(latest) < distance_of(best)) {
            best = latest;
        }
    }
    return latest.build.succeeded ? latest : best;
}

/// A header in a folder that neither the toolkit nor the system has is no slip of the pen.
bool lacks_header_of_library(const std::string& error)
{
    static const os::Pattern missing{"([-_[:alnum:]]+)/[^ ]*: No such file"};
    const auto match = missing.find_in(error);
    return match && !is_one_of(match->back(), "cooperative_groups cub cuda sys thrust");
}

/// The header, from a file, that declares a function for which the page shows no source; else
/// empty.
std::string header_of_unshown_source(const Attempted& failed, const page::Page& page)
{
    const Diagnostic& error = failed.errors.front();
    if (!error.message.starts_with("undefined reference") || error.quoted.empty()) {
        return "";
    }
    for (const std::size_t at : listings_in(page, failed.plan)) {
        const page::Listing& header = page.listings[at];
        if (header.kind == ListingKind::fragment && !header.block.file.empty() &&
            header.outline.calls.contains(error.quoted.front())) {
            return header.block.file;
        }
    }
    return "";
}

/// Why a failed build says nothing for or against the page; else empty.
std::string excuse_for(const Attempted& failed, const page::Page& page, const PageFlags& wanted,
                       const Toolkit& toolkit)
{
    for (const std::string& name : wanted.architectures) {
        if (is_too_new(toolkit, name)) {
            return fmt::format("{} needs a later toolkit than {}", name, toolkit.version);
        }
    }
    const std::string& first = failed.errors.front().message;
    if (wanted.has_own_paths &&
        (contains(first, "No such file") || contains(first, "undefined reference"))) {
        return "its command names folders or libraries, which --include-dir and --library can "
               "give: " +
               first;
    }
    if (lacks_header_of_library(first)) {
        return "it needs a library, whose headers --include-dir can give: " + first;
    }
    if (const std::string header = header_of_unshown_source(failed, page); !header.empty()) {
        return fmt::format(
            "it needs the source or library behind {}, which the page does not show: {}", header,
            first);
    }
    const std::size_t own = failed.plan.units.front().listings.front();
    if (!page.listings[own].directives.fails && page::asks_for_code(page.listings[own])) {
        return first +
               ", and a comment in it asks for code; if it is an exercise, say so before it";
    }
    if (!page.listings[own].directives.fails && may_be_abridged(page, own, failed.errors)) {
        return fmt::format("{}, and a `...` comment may stand for code; if it does, write `...` "
                           "outside the comment",
                           first);
    }
    return "";
}

} // namespace

std::optional<BuildPlan> build_program(const BuildTools& tools, const page::Page& page,
                                       const page::Program& program,
                                       const Architectures& architectures, Listing& record)
{
    const PageFlags wanted = program.nvcc_command
                                 ? flags_in(page.listings[*program.nvcc_command].commands)
                                 : PageFlags{};
    const auto build_for = [&](const Target& target) {
        BuildPlan plan{.units = {{.listings = {program.listing}}},
                       .architecture = target.architecture,
                       .flags = wanted.flags,
                       .has_plain_ptx = target.has_plain_ptx};
        std::ranges::copy(program.continuations, std::back_inserter(plan.units.front().listings));
        if (!target.repair.empty()) {
            plan.repairs.push_back(target.repair);
        }
        return build_with_repairs(tools, page, std::move(plan), record);
    };
    record.cached = true;
    record.dropped_flags = wanted.dropped;
    const std::vector<Target> targets = targets_for(tools, page, program, wanted, architectures);
    Attempted best = build_for(targets.front());
    for (std::size_t at = 1; at < targets.size() && !best.build.succeeded &&
                             !page.listings[program.listing].directives.fails_to_build;
         ++at) {
        if (Attempted other = build_for(targets[at]);
            other.build.succeeded || distance_of(other) < distance_of(best)) {
            best = std::move(other);
        }
    }

    if (best.build.succeeded) {
        record.build = best.plan.repairs.empty() ? BuildStatus::ok : BuildStatus::repaired;
        record_plan(page, best.plan, record);
        return std::move(best.plan);
    }
    record.unchecked = excuse_for(best, page, wanted, tools.toolkit);
    if (!record.unchecked.empty()) {
        return std::nullopt;
    }
    record.build = BuildStatus::failed;
    record_plan(page, best.plan, record);
    const Diagnostic& first = best.errors.front();
    record.findings.push_back(
        finding_at(page, place_of(first, page, best.plan), FindingKind::build, first.message));
    record.findings.back().evidence = in_page_terms(best.build.log, page, best.sources);
    return std::nullopt;
}

} // namespace cuconform::audit
