#include "commands/run/startup.hpp"

#include "commands/run/diagnosis.hpp"
#include "commands/run/driver.hpp"
#include "commands/run/host.hpp"
#include "commands/run/interrupt.hpp"
#include "commands/run/version.hpp"
#include "commands/run/worker.hpp"

#include <fmt/format.h>

namespace cuconform::run {

model::Environment environment_here(model::Environment built, const model::Variables& set_by_us)
{
    describe_host(built, os::variables());
    built.cuconform_version = version();
    built.cuconform_commit = commit();
    built.harness_variables = set_by_us;
    return built;
}

Startup try_startup(const model::Environment& known, const std::filesystem::path& driver,
                    const std::function<model::Probe()>& ask)
{
    Startup startup{.environment = known};
    try {
        const model::Probe& probe = startup.probe = ask();
        startup.environment = environment_here(probe.environment, known.harness_variables);
        startup.problem = check_loaded(driver, startup.environment);
        if (probe.failure && !startup.problem) {
            startup.problem = diagnose(*probe.failure, startup.environment);
        }
    } catch (const WorkerFailure& failure) {
        startup.problem = {fmt::format("CUDA did not start: {}", failure.what()),
                           "Check that nvidia-smi answers, and look for Xid messages in the "
                           "kernel log."};
    } catch (const Interrupted& interruption) {
        startup.problem = {.cause = interruption.what()};
    }
    return startup;
}

} // namespace cuconform::run
