#pragma once

#include "model/layer.hpp"
#include "model/protocol.hpp"

#include <filesystem>
#include <set>

namespace cuconform::run {

/// A user's suite, whose claims have joined those of another.
struct AddedSuite {
    std::string name{};
    std::filesystem::path folder{};
    std::set<std::string> ids{};
};

/// One toolkit's worker and the claims that it holds, with those of any suites that were added.
struct Suite {
    std::filesystem::path folder{};
    model::Catalog catalog{};
    std::vector<AddedSuite> added{};
};

/// Where the worker that holds the claim lies.
const std::filesystem::path& folder_of(const Suite& suite, const model::Claim& claim);

/// Throws InputError if the folder holds no suite, or one for another version of cuconform.
Suite load_suite(const std::filesystem::path& folder);

enum class Unusable : std::uint8_t { refuse, pass_over };

/// The suites installed beside this program: its own and then its users', each newest toolkit
/// first.
std::vector<Suite> installed_suites(Unusable unusable);

/// Those of `suites` with these toolkits, or all for "all". Throws InputError if one is not there.
std::vector<Suite> suites_named(std::vector<Suite> suites,
                                const std::vector<std::string>& toolkits);

/// Adds to each of `suites` the builds of `others` for its toolkit. No run may lack a suite that
/// was asked for, so a toolkit for which one has no build is dropped. Throws InputError if that
/// leaves none, if `needs_every_toolkit`, or if ids clash.
std::vector<Suite> with_added(std::vector<Suite> suites, const std::vector<Suite>& others,
                              bool needs_every_toolkit);

model::ReproducerSources reproducer_sources_of(const Suite& suite);
model::layer::Api api_of(const Suite& suite);

} // namespace cuconform::run
