#pragma once

#include "support/program.hpp"

#include <nlohmann/json.hpp>

namespace cuconform::tests {

/// False where bubblewrap is missing or is denied user namespaces, as by Ubuntu's AppArmor.
bool has_sandbox();

/// Runs `audit` with a cache and an `--out` of its own. The pages are ours, so it does without the
/// sandbox where there is none.
class Auditing : public Program {
public:
    os::Finished audit(Argv words);

    /// Of a page with this text.
    os::Finished audit_page(const std::string& text, Argv words = {});

    /// Of a page with this one listing.
    os::Finished audit_code(const std::string& code, Argv words = {});

    [[nodiscard]] nlohmann::json stored() const;
    [[nodiscard]] nlohmann::json listing_at(int line) const;

    /// "12 crash: it crashed", a line each.
    [[nodiscard]] std::string findings_at(int line) const;

    /// "unchecked: it was not built", of the listing's own item in the account.
    [[nodiscard]] std::string standing_at(int line) const;
};

} // namespace cuconform::tests
