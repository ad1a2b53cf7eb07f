#include "commands/run/suite.hpp"

#include "base/input_error.hpp"
#include "base/os/files.hpp"
#include "base/os/process.hpp"
#include "model/conditions.hpp"
#include "model/json.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::run {

namespace fs = std::filesystem;

Suite load_suite(const fs::path& folder)
{
    try {
        return {fs::absolute(folder),
                model::from_line<model::Catalog>(os::read_file(folder / model::catalog_file))};
    } catch (const std::runtime_error& error) {
        throw InputError{
            fmt::format("{} holds no usable suite: {}", folder.string(), error.what())};
    }
}

std::vector<Suite> installed_suites()
{
    const fs::path root = os::own_executable().parent_path().parent_path() / "libexec/cuconform";
    std::vector<Suite> suites;
    std::error_code no_such_folder;
    for (const auto& entry : fs::directory_iterator{root, no_such_folder}) {
        if (fs::exists(entry.path() / model::catalog_file)) {
            suites.push_back(load_suite(entry.path()));
        }
    }
    std::ranges::sort(suites, [](const Suite& left, const Suite& right) {
        return std::is_gt(model::compare_versions(left.catalog.environment.toolkit,
                                                  right.catalog.environment.toolkit));
    });
    return suites;
}

std::vector<Suite> suites_named(std::vector<Suite> suites, const std::vector<std::string>& toolkits)
{
    std::vector<std::string> present;
    present.reserve(suites.size());
    for (const Suite& suite : suites) {
        present.push_back(suite.catalog.environment.toolkit);
    }
    for (const std::string& toolkit : toolkits) {
        if (toolkit != "all" && std::ranges::count(present, toolkit) == 0) {
            throw InputError{fmt::format("--toolkit {}: this cuconform has workers for {}", toolkit,
                                         fmt::join(present, ", "))};
        }
    }
    if (std::ranges::count(toolkits, "all") == 0) {
        std::erase_if(suites, [&](const Suite& suite) {
            return std::ranges::count(toolkits, suite.catalog.environment.toolkit) == 0;
        });
    }
    return suites;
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
