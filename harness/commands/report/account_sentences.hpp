#pragma once

#include "model/account.hpp"

// What every command says alike of the things that it did not check.
namespace cuconform::report {

/// A sentence for each cause: "Not checked: 40 claims (a, b, c and 37 more): the GPU is busy."
std::vector<std::string> unchecked_lines(const model::Account& account);

/// "Left out: 12 claims (faults need --allow-faults); 1 GPU (not in --device)." May be empty.
/// `parts` come first.
std::string left_out_sentence(const model::Account& account, std::vector<std::string> parts = {});

/// "Worse: 2 claims. Not checked: 1 toolkit." Empty if the account is fine.
std::string shortfall_of(const model::Account& account);

/// "40 claims and 1 GPU", of the items with this standing. Empty if there is none.
std::string counts_of(const model::Account& account, model::Standing standing);

/// "a, b, c and 37 more"
std::string some_of(const std::vector<std::string>& names);

} // namespace cuconform::report
