#pragma once

#include "base/view/document.hpp"
#include "commands/run/waiver.hpp"

namespace cuconform::run {

/// A sentence for each waiver that did not simply do its job.
std::vector<std::string> waiver_notes(const std::vector<WaiverUse>& uses);

/// Printable TOML, ready to paste into a waivers file.
std::string waivers_to_paste(const std::vector<Waiver>& waivers);

/// The same under a title. The terminal shows only the first few.
view::Block proposals_section(const char* title, const std::vector<Waiver>& waivers,
                              std::size_t on_terminal);

} // namespace cuconform::run
