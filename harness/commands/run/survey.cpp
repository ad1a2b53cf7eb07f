#include "commands/run/survey.hpp"

#include "commands/run/devices.hpp"
#include "commands/run/driver.hpp"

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
    for (Target& target : targets_named(devices, found_.probe, found_.environment.variables)) {
        model::Environment& environment = all.emplace_back(found_).environment;
        environment.gpu_uuid = target.uuid;
        environment.harness_variables.merge(target.variables);
    }
    return all;
}

} // namespace cuconform::run
