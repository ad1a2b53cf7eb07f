#include "model/account.hpp"

#include <algorithm>

namespace cuconform::model {

Standing standing_of(const Account& account)
{
    const auto greatest = std::ranges::max_element(account, {}, &Item::standing);
    return greatest == account.end() || greatest->standing == Standing::left_out
               ? Standing::unchecked
               : greatest->standing;
}

ExitCode exit_code_of(const Account& account)
{
    const Standing standing = standing_of(account);
    if (standing == Standing::worse) {
        return ExitCode::unexpected;
    }
    return standing == Standing::fine ? ExitCode::success : ExitCode::unusable;
}

std::size_t count_items(const Account& account, Standing standing)
{
    return static_cast<std::size_t>(std::ranges::count(account, standing, &Item::standing));
}

} // namespace cuconform::model
