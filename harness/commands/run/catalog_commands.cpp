#include "cli/commands.hpp"
#include "cli/context.hpp"
#include "judge/lint.hpp"
#include "model/json.hpp"
#include "model/quantities.hpp"
#include "render/terminal.hpp"
#include "render/text.hpp"
#include "run/plan.hpp"

#include <unistd.h>

#include <iostream>

namespace cuconform::cli {

ExitCode list_command(const Arguments& arguments)
{
    const std::vector<model::Claim> claims = chosen_suite(arguments).catalog.claims;
    std::cout << (arguments.json ? model::to_json(claims)
                                 : render::listing(style_of(STDOUT_FILENO), claims));
    return ExitCode::success;
}

ExitCode explain_command(const Arguments& arguments)
{
    const run::Suite suite = chosen_suite(arguments);
    const model::Claim& claim = run::find_claim(suite.catalog.claims, arguments.id);
    std::cout << (arguments.json ? model::to_json(claim)
                                 : render::explanation(style_of(STDOUT_FILENO), claim));
    return ExitCode::success;
}

ExitCode lint_command(const Arguments& arguments)
{
    const std::vector<model::Claim> claims = chosen_suite(arguments).catalog.claims;
    const std::vector<std::string> findings = judge::lint(claims);
    if (arguments.json) {
        std::cout << model::to_json(findings);
    } else {
        for (const std::string& finding : findings) {
            std::cout << render::one_line(finding) << '\n';
        }
        std::cout << model::count_of(findings.size(), "finding") << " in "
                  << model::count_of(claims.size(), "claim") << '\n';
    }
    return findings.empty() ? ExitCode::success : ExitCode::unexpected;
}

} // namespace cuconform::cli
