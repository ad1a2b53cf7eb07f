#include "run/survey.hpp"

#include "run/devices.hpp"
#include "run/driver.hpp"

namespace cuconform::run {

Survey::Survey(const Suite& suite, const std::filesystem::path& driver, os::Seconds timeout)
{
    const model::Variables variables = variables_for(driver);
    const auto survey = [&] { return worker_.emplace(suite.folder, variables).survey(timeout); };
    found_ = try_startup(environment_here(suite.catalog.environment, variables), driver,
                         [&] { return outlasting_kills(survey); });
}

std::vector<Startup> Survey::startups(const std::vector<std::string>& devices) const
{
    if (found_.problem) {
        return {found_};
    }
    std::vector<Startup> all;
    for (const std::size_t ordinal : select_devices(devices, found_.gpu_uuids)) {
        model::Environment& environment = all.emplace_back(found_).environment;
        environment.gpu_uuid = found_.gpu_uuids[ordinal];
        environment.harness_variables.merge(
            variables_to_put_first(ordinal, found_.gpu_uuids.size(), environment.variables));
    }
    return all;
}

} // namespace cuconform::run
