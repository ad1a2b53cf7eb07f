#pragma once

#include "model/layer.hpp"
#include "model/protocol.hpp"

#include <filesystem>

namespace cuconform::run {

/// One toolkit's worker and the claims that it holds.
struct Suite {
    std::filesystem::path folder{};
    model::Catalog catalog{};
};

/// Throws InputError if the folder holds no suite.
Suite load_suite(const std::filesystem::path& folder);

/// The suites installed beside this program, newest toolkit first.
std::vector<Suite> installed_suites();

/// Those of `suites` with these toolkits, or all for "all". Throws InputError if one is not there.
std::vector<Suite> suites_named(std::vector<Suite> suites,
                                const std::vector<std::string>& toolkits);

model::ReproducerSources reproducer_sources_of(const Suite& suite);
model::layer::Api api_of(const Suite& suite);

} // namespace cuconform::run
