#pragma once

#include "commands/audit/compiler.hpp"

// Whether nvcc takes what a page's commands ask for. It hears of one option at a time, with no file
// to compile, so a command is still never run.
namespace cuconform::audit {

/// `architecture` is as "sm_80" or "sm_90a".
bool builds_for(const BuildTools& tools, const std::string& architecture);

/// Whether it takes a later toolkit than this one.
bool is_too_new(const Toolkit& toolkit, const std::string& architecture);

/// Records a finding for each option of the listing's nvcc commands that nvcc refuses.
void check_commands(const BuildTools& tools, const page::Listing& listing, Listing& record);

} // namespace cuconform::audit
