#pragma once

#include "commands/run/startup.hpp"
#include "commands/run/suite.hpp"
#include "commands/run/worker.hpp"

namespace cuconform::run {

/// A worker that lists the GPUs. While it holds the driver open, other workers start sooner.
class Survey {
public:
    Survey(const Suite& suite, const std::filesystem::path& driver, os::Seconds timeout);

    /// Where each chosen GPU starts from; or just the failure, if none can be listed.
    [[nodiscard]] std::vector<Startup> startups(const std::vector<std::string>& devices) const;

private:
    std::optional<Worker> worker_;
    Startup found_;
};

} // namespace cuconform::run
