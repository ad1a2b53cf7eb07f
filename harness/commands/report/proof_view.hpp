#pragma once

#include "model/proof.hpp"

// What every kind of output says of a proof.
namespace cuconform::report {

/// "140 of the 148 claims that hold are proven able to fail."
std::string headline(const model::Proof& proof);

bool is_clean(const model::Proof& proof);

/// A sentence each on the claims, the functions, the codes and the mutants.
std::vector<std::string> figures_of(const model::Proof& proof);

/// What proved the claim, or why nothing did.
std::string grounds_of(const model::ClaimProof& claim);

/// The first column holds a claim's id or a function's name.
struct ProofTable {
    std::string title{};
    std::vector<std::string> columns{};
    std::vector<std::vector<std::string>> rows{};
    bool is_detail{}; ///< for looking up, and not to be read through
};

/// Those that have rows, what needs attention first.
std::vector<ProofTable> tables_of(const model::Proof& proof);

} // namespace cuconform::report
