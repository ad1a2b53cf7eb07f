#pragma once

#include "base/exit_code.hpp"
#include "model/names.hpp"

#include <array>
#include <cstdint>
#include <string>
#include <vector>

namespace cuconform::model {

/// In rising order: the greatest in an account decides the exit code.
enum class Standing : std::uint8_t {
    left_out,   ///< the user did not ask for it, or waived it
    fine,       ///< checked, and no worse than is known
    unchecked,  ///< asked for, and there is no evidence either way
    worse,      ///< a finding
    incomplete, ///< a whole run or node is missing, so even the findings are not the full answer
};

constexpr auto names_of(Standing /*tag*/)
{
    return std::to_array<std::string_view>(
        {"left-out", "fine", "unchecked", "worse", "incomplete"});
}

/// One thing that a command was asked about.
struct Item {
    Standing standing = Standing::unchecked;
    std::string kind{};  ///< a noun in the singular: "claim", "GPU", "node", "listing"
    std::string name{};  ///< a claim's id, a host, "lesson.md:12"
    std::string cause{}; ///< unless it is fine. Items of one kind and cause are shown as one line

    bool operator==(const Item&) const = default;
};

/// All that a command was asked about. A pass needs evidence, so its exit code, its closing lines
/// and its JUnit follow from this alone.
using Account = std::vector<Item>;

/// The greatest standing, or `unchecked` if nothing at all was checked.
Standing standing_of(const Account& account);

ExitCode exit_code_of(const Account& account);

std::size_t count_items(const Account& account, Standing standing);

} // namespace cuconform::model
