#pragma once

#include "base/view/style.hpp"
#include "model/report.hpp"

#include <ostream>
#include <set>

namespace cuconform::run {

/// On a terminal, one status line that is redrawn. In a log, a plain line per claim.
class Progress {
public:
    Progress(std::ostream& out, Style style) : out_{&out}, style_{style} {}

    void run_began(const model::Environment& environment, std::size_t claims);
    void claim_began(const model::Claim& claim);
    void claim_ended(const model::Result& result);
    void run_ended();

private:
    void erase_status();

    std::ostream* out_;
    Style style_;
    std::size_t total_ = 0;
    std::set<std::string> ended_;
};

} // namespace cuconform::run
