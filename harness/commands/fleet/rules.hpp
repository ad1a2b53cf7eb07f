#pragma once

#include "commands/fleet/findings.hpp"

// The rules of a merge. docs/fleets.md gives them in words.
namespace cuconform::fleet {

/// What a GPU's driver and results are held to.
enum class Standard : std::uint8_t { peers, baseline };

/// Compares the hardware and the driver of GPUs of one model.
void compare_facts(const Peers& of_model, Standard standard, Findings& findings);

/// Doubts the reports that are too old, or from another cuconform, to be compared with the rest.
void compare_origins(const Peers& all, Findings& findings);

/// Doubts the nodes that left a GPU or a toolkit untested, or have no peer to be compared with.
void check_coverage(const Peers& all, Standard standard, Findings& findings);

/// Names the GPUs that are slower than others of their model, be they few or most.
void compare_speeds(const Peers& of_model, Findings& findings);

/// Accounts for each claim that any of the peers has. They are of one GPU model and toolkit.
void compare_claims(const Peers& peers, Standard standard, Findings& findings);

/// Takes up what was found against a baseline.
void uphold_objections(Entry& entry, Findings& findings);

} // namespace cuconform::fleet
