#include "commands/audit/program_inputs.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/page/tokens.hpp"

#include <algorithm>

namespace cuconform::audit {
namespace {

struct MainParameters {
    std::size_t count_uses{};
    std::optional<std::size_t> first_read{}; ///< the row at which it reads an argument
};

MainParameters parameters_of_main(const page::Listing& listing)
{
    const auto tokens = page::code_tokens_of(listing.code.text);
    auto at = static_cast<std::size_t>(std::ranges::find(tokens, "main", &page::Token::text) -
                                       tokens.begin());
    std::vector<std::string_view> names;
    for (; at < tokens.size() && tokens[at].text != "{"; ++at) {
        if (tokens[at].kind == page::TokenKind::word &&
            !is_one_of(tokens[at].text, "main int char const void")) {
            names.push_back(tokens[at].text);
        }
    }
    MainParameters parameters;
    for (; names.size() == 2 && at < tokens.size(); ++at) {
        parameters.count_uses += tokens[at].text == names[0] ? 1U : 0U;
        if (!parameters.first_read && tokens[at].text == names[1] &&
            page::text_at(tokens, at + 1) == "[" && page::text_at(tokens, at + 2) != "0") {
            parameters.first_read = tokens[at].row;
        }
    }
    return parameters;
}

/// `getchar();` and `cin.get();` only keep a window open.
bool reads_input(const page::Listing& listing)
{
    const auto tokens = page::code_tokens_of(listing.code.text);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const bool is_pause =
            (tokens[at].text == "getchar" && is_one_of(page::text_at(tokens, at - 1), "; { }")) ||
            (tokens[at].text == "cin" && is_one_of(page::text_at(tokens, at + 2), "get ignore") &&
             is_one_of(page::text_at(tokens, at - (page::text_at(tokens, at - 1) == "::" ? 3 : 1)),
                       "; { }"));
        if (is_one_of(tokens[at].text, "cin getchar scanf stdin STDIN_FILENO") && !is_pause) {
            return true;
        }
    }
    return false;
}

} // namespace

std::optional<std::size_t> first_read_of_arguments(const page::Listing& program)
{
    return parameters_of_main(program).first_read;
}

bool needs_arguments(const page::Page& page, const BuildPlan& plan)
{
    const MainParameters parameters =
        parameters_of_main(page.listings[plan.units.front().listings.front()]);
    return parameters.first_read && parameters.count_uses == 0;
}

std::string missing_input_of(const page::Page& page, const BuildPlan& plan,
                             const page::Invocation& run)
{
    static const os::Pattern file_name{R"(\w\.[a-z]{2,4}$)"};
    if (!run.input && std::ranges::any_of(listings_in(page, plan), [&](std::size_t listing) {
            return reads_input(page.listings[listing]);
        })) {
        return "it reads standard input, which a `cuconform: input …` comment can give";
    }
    if (!run.is_exact && mentions(page, plan, "getenv")) {
        return "it reads variables, and audit sets none";
    }
    if (mentions(page, plan, "ifstream") || mentions(page, plan, "fread") ||
        mentions(page, plan, "fscanf") || mentions(page, plan, "fgets")) {
        for (const std::string& argument : run.arguments.value_or(Argv{})) {
            if (file_name.is_in(argument)) {
                return "it reads " + argument + ", and audit gives a program no files";
            }
        }
    }
    return "";
}

} // namespace cuconform::audit
