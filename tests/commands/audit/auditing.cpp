#include "commands/audit/auditing.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::tests {

bool has_sandbox()
{
    static const bool works =
        is_success(os::run_to_end({.program = "env",
                                   .arguments = {"bwrap", "--unshare-all", "--ro-bind", "/", "/",
                                                 "--proc", "/proc", "true"}},
                                  os::Seconds{30})
                       .ending);
    return works;
}

os::Finished Auditing::audit(Argv words)
{
    words.insert(words.begin(), {"--cache", "cache", "--out", "out"});
    if (!has_sandbox() && std::ranges::count(words, "--no-sandbox") == 0) {
        words.emplace_back("--no-sandbox");
    }
    return on_suite("audit", std::move(words));
}

os::Finished Auditing::audit_page(const std::string& text, Argv words)
{
    os::write_atomically(scratch() / "page.md", text);
    words.emplace_back("page.md");
    return audit(std::move(words));
}

os::Finished Auditing::audit_code(const std::string& code, Argv words)
{
    return audit_page("```cuda\n" + code + "\n```\n", std::move(words));
}

nlohmann::json Auditing::stored() const
{
    return nlohmann::json::parse(os::read_file(scratch() / "out/audit.json"));
}

nlohmann::json Auditing::listing_at(int line) const
{
    for (const nlohmann::json audit = stored();
         const nlohmann::json& listing : audit.at("listings")) {
        if (listing.at("line") == line) {
            return listing;
        }
    }
    throw std::runtime_error{fmt::format("no listing starts at line {}", line)};
}

std::string Auditing::findings_at(int line) const
{
    std::string text;
    for (const nlohmann::json listing = listing_at(line);
         const nlohmann::json& finding : listing.at("findings")) {
        text += fmt::format("{} {}: {}\n", finding.at("line").get<int>(),
                            finding.at("kind").get<std::string>(),
                            finding.at("message").get<std::string>());
    }
    return text;
}

std::string Auditing::standing_at(int line) const
{
    for (const nlohmann::json audit = stored(); const nlohmann::json& item : audit.at("account")) {
        if (item.at("name").get<std::string>().ends_with(fmt::format(":{}", line))) {
            const auto cause = item.at("cause").get<std::string>();
            return item.at("standing").get<std::string>() + (cause.empty() ? "" : ": " + cause);
        }
    }
    throw std::runtime_error{fmt::format("the account has no item at line {}", line)};
}

} // namespace cuconform::tests
