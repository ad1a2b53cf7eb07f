#pragma once

#include "model/report.hpp"

#include <filesystem>
#include <functional>

// A run replaces only stored runs that it covers. Otherwise it goes beside them, in the next of
// its setup's slots: <setup>, <setup>.2 and so on.
namespace cuconform::report {

/// Which slot of its setup a folder is, going by its name; 0 if it is none.
int slot_of(const std::filesystem::path& folder, const model::Environment& environment);

/// Calls `write` with the report's folder while no other run can take that, and clears the other
/// slots that the report covers. Sets its slot.
void store_in_slot(model::Report& report, const std::filesystem::path& out,
                   const std::function<void(const std::filesystem::path&)>& write);

} // namespace cuconform::report
