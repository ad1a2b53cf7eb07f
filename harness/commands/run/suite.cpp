#include "commands/run/suite.hpp"

#include "base/input_error.hpp"
#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "commands/run/version.hpp"
#include "model/conditions.hpp"
#include "model/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <span>

namespace cuconform::run {
namespace {

namespace fs = std::filesystem;

const std::string& toolkit_of(const Suite& suite)
{
    return suite.catalog.environment.toolkit;
}

void add_claims(Suite& suite, const Suite& other)
{
    std::vector<model::Claim>& claims = suite.catalog.claims;
    AddedSuite& added = suite.added.emplace_back(AddedSuite{other.catalog.name, other.folder});
    const std::size_t known = claims.size();
    for (const model::Claim& claim : other.catalog.claims) {
        const auto earlier = std::span{claims}.first(known);
        if (const auto twin = std::ranges::find(earlier, claim.id, &model::Claim::id);
            twin != earlier.end()) {
            throw InputError{fmt::format(
                "the suites in {} and {} both have a claim {} ({}:{}); give yours an area of its "
                "own, and add each suite once; to uninstall one, remove its folder",
                folder_of(suite, *twin).string(), other.folder.string(), claim.id, claim.file,
                claim.line)};
        }
        claims.push_back(claim);
        added.ids.insert(claim.id);
    }
}

/// Why the toolkit of `suite` cannot run all of `others`; empty if it can.
std::string gap_in(const Suite& suite, const std::vector<Suite>& others)
{
    for (const Suite& other : others) {
        if (std::ranges::none_of(others, [&](const Suite& build) {
                return build.catalog.name == other.catalog.name &&
                       toolkit_of(build) == toolkit_of(suite);
            })) {
            return fmt::format("the suite in {0} was built with toolkit {1}, and cannot run beside "
                               "the claims of toolkit {2}; build it with that one too, or run it "
                               "alone with --suite",
                               other.folder.string(), toolkit_of(other), toolkit_of(suite));
        }
    }
    return "";
}

} // namespace

const fs::path& folder_of(const Suite& suite, const model::Claim& claim)
{
    const auto added = std::ranges::find_if(
        suite.added, [&](const AddedSuite& each) { return each.ids.contains(claim.id); });
    return added != suite.added.end() ? added->folder : suite.folder;
}

Suite load_suite(const fs::path& folder)
{
    if (std::error_code unreadable; !fs::exists(folder / model::catalog_file, unreadable)) {
        throw InputError{fmt::format(
            "{} holds no usable suite; a project builds its own in suites/NAME of its build folder",
            folder.string())};
    }
    Suite suite{fs::absolute(folder)};
    try {
        suite.catalog =
            model::from_line<model::Catalog>(os::read_file(folder / model::catalog_file));
    } catch (const std::runtime_error& error) {
        throw InputError{fmt::format("{} holds no usable suite for cuconform {}: {}",
                                     folder.string(), version(), error.what())};
    }
    if (const std::string& theirs = suite.catalog.environment.cuconform_version;
        theirs != version()) {
        throw InputError{
            fmt::format("the suite in {} was built for another version of cuconform "
                        "({}); build it again against this one, {}, or remove that folder",
                        folder.string(), theirs, version())};
    }
    return suite;
}

std::vector<Suite> installed_suites(Unusable unusable)
{
    const fs::path root = os::install_prefix() / "libexec/cuconform";
    std::vector<Suite> suites;
    std::error_code no_such_folder;
    for (const auto& entry : fs::directory_iterator{root, no_such_folder}) {
        if (fs::exists(entry.path() / model::catalog_file)) {
            try {
                suites.push_back(load_suite(entry.path()));
            } catch (const InputError&) {
                if (unusable == Unusable::refuse) {
                    throw;
                }
            }
        }
    }
    std::ranges::sort(suites, [](const Suite& left, const Suite& right) {
        return left.catalog.name != right.catalog.name
                   ? left.catalog.name < right.catalog.name
                   : std::is_gt(model::compare_versions(toolkit_of(left), toolkit_of(right)));
    });
    return suites;
}

std::vector<Suite> suites_named(std::vector<Suite> suites, const std::vector<std::string>& toolkits)
{
    std::vector<std::string> present;
    present.reserve(suites.size());
    for (const Suite& suite : suites) {
        present.push_back(toolkit_of(suite));
    }
    for (const std::string& toolkit : toolkits) {
        if (toolkit != "all" && std::ranges::count(present, toolkit) == 0) {
            throw InputError{fmt::format("--toolkit {}: this cuconform has workers for {}", toolkit,
                                         fmt::join(present, ", "))};
        }
    }
    if (std::ranges::count(toolkits, "all") == 0) {
        std::erase_if(suites, [&](const Suite& suite) {
            return std::ranges::count(toolkits, toolkit_of(suite)) == 0;
        });
    }
    return suites;
}

std::vector<Suite> with_added(std::vector<Suite> suites, const std::vector<Suite>& others,
                              bool needs_every_toolkit)
{
    std::vector<Suite> joined;
    std::string first_gap;
    for (Suite& suite : suites) {
        if (const std::string gap = gap_in(suite, others); !gap.empty()) {
            first_gap = first_gap.empty() ? gap : first_gap;
            continue;
        }
        for (const Suite& other : others) {
            if (toolkit_of(other) == toolkit_of(suite)) {
                add_claims(suite, other);
            }
        }
        joined.push_back(std::move(suite));
    }
    if (!first_gap.empty() && (needs_every_toolkit || joined.empty())) {
        throw InputError{first_gap};
    }
    return joined;
}

model::ReproducerSources reproducer_sources_of(const Suite& suite)
{
    return model::from_line<model::ReproducerSources>(
        os::read_file(suite.folder / model::reproducer_sources_file));
}

model::layer::Api api_of(const Suite& suite)
{
    return model::from_line<model::layer::Api>(
        os::read_file(suite.folder / model::layer::api_file));
}

} // namespace cuconform::run
