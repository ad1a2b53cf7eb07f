#pragma once

#include "base/view/style.hpp"
#include "commands/run/headway.hpp"
#include "model/report.hpp"

#include <ostream>

namespace cuconform::run {

/// On a terminal, one status line that is redrawn. In a log, a plain line per claim, and now and
/// then the status.
class Progress {
public:
    Progress(std::ostream& out, Style style) : out_{&out}, style_{style} {}

    void advanced(const Headway& headway);
    void run_began(const model::Environment& environment);
    void claim_ended(const model::Result& result);

    /// Whole lines, above the status.
    void print(const std::string& lines);

private:
    std::ostream* out_;
    Style style_;
    os::Clock::time_point logged_ = os::Clock::now();
    int not_run_ = 0;
};

} // namespace cuconform::run
