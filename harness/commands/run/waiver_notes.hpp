#pragma once

#include "commands/run/waiver.hpp"

namespace cuconform::run {

/// A sentence for each waiver that did not simply do its job.
std::vector<std::string> waiver_notes(const std::vector<WaiverUse>& uses);

/// Printable TOML, ready to paste into a waivers file.
std::string waivers_to_paste(const std::vector<Waiver>& waivers);

} // namespace cuconform::run
