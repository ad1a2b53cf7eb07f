#pragma once

#include "model/waiver.hpp"

namespace cuconform::render {

/// A sentence for each waiver that did not simply do its job.
std::vector<std::string> waiver_notes(const std::vector<model::WaiverUse>& uses);

/// Printable TOML, ready to paste into a waivers file.
std::string waivers_to_paste(const std::vector<model::Waiver>& waivers);

} // namespace cuconform::render
