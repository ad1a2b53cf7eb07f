#include "commands/run/driver.hpp"

#include "base/input_error.hpp"
#include "base/os/process.hpp"
#include "base/user_files.hpp"

#include <fmt/format.h>

namespace cuconform::run {
namespace {

constexpr const char* libcuda = "libcuda.so.1";

} // namespace

namespace fs = std::filesystem;

fs::path driver_folder(const fs::path& given)
{
    if (std::error_code unreadable; !fs::is_regular_file(given / libcuda, unreadable)) {
        throw InputError{
            fmt::format("--driver {}: there is no {} in that folder", given.string(), libcuda)};
    }
    fs::path folder = fs::canonical(given.empty() ? "." : given);
    check_searchable("--driver", folder);
    return folder;
}

model::Variables variables_for(const fs::path& driver)
{
    if (driver.empty()) {
        return {};
    }
    const std::string inherited = os::variables()["LD_LIBRARY_PATH"];
    return {{"LD_LIBRARY_PATH", driver.string() + (inherited.empty() ? "" : ":" + inherited)}};
}

std::optional<model::Problem> check_loaded(const fs::path& driver,
                                           const model::Environment& environment)
{
    if (std::error_code missing;
        driver.empty() || fs::equivalent(driver / libcuda, environment.libcuda, missing)) {
        return std::nullopt;
    }
    return model::Problem{
        fmt::format("{} could not be loaded; the libcuda in use is {}", (driver / libcuda).string(),
                    environment.libcuda),
        "Check with `ldd` that it is whole and for this CPU, and that LD_PRELOAD names no other."};
}

} // namespace cuconform::run
