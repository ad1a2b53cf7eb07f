#include "judge/exit_code.hpp"

#include "model/input_error.hpp"

#include <algorithm>

namespace cuconform::judge {

ExitCode exit_code_of(const model::Account& account)
{
    const model::Standing standing = standing_of(account);
    if (standing == model::Standing::worse) {
        return ExitCode::unexpected;
    }
    return standing == model::Standing::fine ? ExitCode::success : ExitCode::unusable;
}

ExitCode exit_code_of(const model::Proof& proof)
{
    if (!proof.complete ||
        std::ranges::none_of(proof.claims, model::is_decided, &model::ClaimProof::verdict)) {
        return ExitCode::unusable;
    }
    return std::ranges::any_of(proof.claims, model::is_finding) ? ExitCode::unexpected
                                                                : ExitCode::success;
}

ExitCode exit_code_of(const std::exception& error)
{
    return dynamic_cast<const model::InputError*>(&error) != nullptr ? ExitCode::bad_input
                                                                     : ExitCode::unusable;
}

} // namespace cuconform::judge
