#pragma once

#include "base/view/document.hpp"
#include "model/report.hpp"

// What every command says alike.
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

/// Good news holds only for what was not left out, so that shares its line.
view::Answer answer_of(bool is_good, std::string headline, view::Blocks notes,
                       std::string left_out);

/// Its cause and its fix.
view::Block problem_block(const std::optional<model::Problem>& problem);

view::Block facts_table(const model::Environment& environment);

/// What a page's reader must know of verdicts, claims, variants, errata and baselines.
view::Block legend();

} // namespace cuconform::report
