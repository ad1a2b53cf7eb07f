#pragma once

#include "model/account.hpp"
#include "model/proof.hpp"

namespace cuconform::judge {

enum class ExitCode : std::uint8_t {
    success = 0,
    unexpected = 1,
    bad_input = 2,
    unusable = 3, ///< or something that was asked for could not be checked
};

ExitCode exit_code_of(const model::Account& account);
ExitCode exit_code_of(const model::Proof& proof);

/// For what a command throws.
ExitCode exit_code_of(const std::exception& error);

} // namespace cuconform::judge
