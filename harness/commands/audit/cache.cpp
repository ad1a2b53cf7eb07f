#include "commands/audit/cache.hpp"

#include "base/os/files.hpp"

#include <fmt/format.h>

#include <sstream>

namespace cuconform::audit {

namespace fs = std::filesystem;

namespace {
constexpr const char* entry_extension = ".cuconform-build";
}

Cache::Cache(fs::path folder) : folder_{std::move(folder)}
{
    const auto oldest = fs::file_time_type::clock::now() - std::chrono::days{30};
    std::error_code ignored;
    for (const auto& entry : fs::directory_iterator{folder_, ignored}) {
        if (entry.path().extension() == entry_extension &&
            entry.last_write_time(ignored) < oldest) {
            fs::remove(entry, ignored);
        }
    }
}

fs::path Cache::file_of(const std::string& recipe) const
{
    return folder_ / fmt::format("{:016x}{}", std::hash<std::string>{}(recipe), entry_extension);
}

// An entry holds its whole recipe, so one page cannot pass its build off as another's.
std::optional<Build> Cache::find(const std::string& recipe) const
{
    const std::string entry = folder_.empty() ? "" : os::read_file_or_empty(file_of(recipe));
    const std::size_t start = entry.find('\n') + 1;
    Build build{.was_cached = true};
    std::size_t recipe_size = 0;
    std::size_t log_size = 0;
    std::size_t program_size = 0;
    std::istringstream head{entry.substr(0, start)};
    if (!(head >> build.succeeded >> recipe_size >> log_size >> program_size) ||
        recipe_size != recipe.size() || log_size > entry.size() ||
        entry.size() != start + recipe_size + log_size + program_size ||
        entry.compare(start, recipe_size, recipe) != 0) {
        return std::nullopt;
    }
    build.log = entry.substr(start + recipe_size, log_size);
    build.program = entry.substr(start + recipe_size + log_size);
    std::error_code read_only;
    fs::last_write_time(file_of(recipe), fs::file_time_type::clock::now(), read_only);
    return build;
}

void Cache::keep(const std::string& recipe, const Build& build) const
{
    if (folder_.empty()) {
        return;
    }
    try {
        os::write_atomically(file_of(recipe),
                             fmt::format("{:d} {} {} {}\n{}{}{}", build.succeeded, recipe.size(),
                                         build.log.size(), build.program.size(), recipe, build.log,
                                         build.program));
    } catch (const std::system_error&) {
        return;
    }
}

} // namespace cuconform::audit
