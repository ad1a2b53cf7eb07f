#pragma once

#include "model/proof.hpp"

namespace cuconform::report {

/// report.html: the answer first, then every claim with its evidence.
std::string report_page(const model::Report& report, const model::Proof* proof = nullptr);

} // namespace cuconform::report
