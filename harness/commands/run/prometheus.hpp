#pragma once

#include "model/report.hpp"

#include <chrono>

namespace cuconform::run {

/// A textfile for node-exporter. `reports` is empty if the run could not start.
std::string prometheus(const std::vector<model::Report>& reports, int exit_code,
                       std::chrono::sys_seconds ended);

} // namespace cuconform::run
