#include "commands/run/waiver.hpp"

#include "base/input_error.hpp"
#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"
#include "commands/run/clock.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

// toml++ asserts things of its input that it goes on to report as errors.
#define TOML_ASSERT(condition) static_cast<void>(0)
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace cuconform::run {
namespace {

using namespace model;

constexpr std::array<std::string_view, 9> waiver_keys{
    "claim", "fact", "reason", "expires", "seen", "hosts", "driver", "toolkit", "architecture"};

[[noreturn]] void refuse(std::size_t line, std::string_view cause)
{
    throw InputError{fmt::format("line {}: {}", line, cause)};
}

[[noreturn]] void refuse(const toml::node& node, std::string_view cause)
{
    refuse(node.source().begin.line, cause);
}

/// How long the comment or string at the start of `rest` is; 0 if it starts with neither.
std::size_t length_of_text(std::string_view rest)
{
    if (rest.front() == '#') {
        return std::min(rest.find('\n'), rest.size());
    }
    if (rest.front() != '"' && rest.front() != '\'') {
        return 0;
    }
    const std::string_view quotes =
        rest.substr(0, rest.starts_with(std::string(3, rest[0])) ? 3 : 1);
    std::size_t at = quotes.size();
    while (at < rest.size() && !rest.substr(at).starts_with(quotes)) {
        at += rest[at] == '\\' && rest.front() == '"' ? 2 : 1;
    }
    // A long string may end with quotes of its own, just before those that close it.
    return std::min(quotes.size() == 1 ? at + 1 : rest.find_first_not_of(rest[0], at), rest.size());
}

/// toml++ recurses once for each part of a dotted key, without a limit.
void refuse_deep_toml(std::string_view text)
{
    std::ptrdiff_t brackets = 0;
    std::ptrdiff_t dots = 0;
    for (std::size_t at = 0; at < text.size();) {
        const char byte = text[at];
        brackets += static_cast<int>(byte == '[' || byte == '{');
        brackets -= static_cast<int>(byte == ']' || byte == '}');
        dots = byte == '\n' || byte == ',' ? 0 : dots + static_cast<int>(byte == '.');
        if (brackets + dots > deepest_nesting) {
            refuse(static_cast<std::size_t>(std::ranges::count(text.substr(0, at), '\n') + 1),
                   fmt::format("it is nested deeper than {} levels", deepest_nesting));
        }
        at += std::max<std::size_t>(length_of_text(text.substr(at)), 1);
    }
}

const toml::node& required(const toml::table& table, std::string_view key)
{
    const toml::node* node = table.get(key);
    if (node == nullptr) {
        refuse(table, fmt::format("this waiver has no \"{}\"", key));
    }
    return *node;
}

std::string text_in(const toml::node& node, std::string_view key)
{
    std::string text = node.value_exact<std::string>().value_or("");
    if (text.find_first_not_of(" \t\n") == std::string::npos) {
        refuse(node, fmt::format("\"{}\" must be some text, in quotes", key));
    }
    return text;
}

/// One text, or a list of them. An empty list would tie the waiver to nothing.
std::vector<std::string> texts_in(const toml::table& table, std::string_view key)
{
    const toml::node* node = table.get(key);
    if (node == nullptr) {
        return {};
    }
    const auto text_of = [&](const toml::node& each) {
        const std::optional<std::string> text = each.value_exact<std::string>();
        if (!text) {
            refuse(each, fmt::format("\"{}\" must be a text in quotes, or a list of them", key));
        }
        return *text;
    };
    const toml::array* list = node->as_array();
    if (list == nullptr || list->empty()) {
        return {text_of(*node)};
    }
    std::vector<std::string> texts;
    std::ranges::transform(*list, std::back_inserter(texts), text_of);
    return texts;
}

std::string date_in(const toml::node& node)
{
    const std::optional<toml::date> date = node.value_exact<toml::date>();
    if (!date) {
        refuse(node, "\"expires\" must be a date such as 2027-03-31, without quotes or a time");
    }
    return date_of(std::chrono::year{date->year} / date->month / date->day);
}

/// "580", ">= 12.9, < 13.2", "sm_90"
void add_scope(const toml::node& node, const std::string& key, std::vector<Condition>& scope)
{
    constexpr std::size_t longest_bound = 64;
    const bool is_architecture = key == "architecture";
    const os::Pattern bound{is_architecture ? " *([=!<>]=|<|>)? *(sm_[0-9]{1,9}) *"
                                            : R"( *([=!<>]=|<|>)? *([0-9]{1,9}(\.[0-9]{1,9})*) *)"};
    const std::string bounds = text_in(node, key);
    for (const std::string_view text : split(bounds, ',')) {
        const auto match =
            text.size() > longest_bound ? std::nullopt : bound.find_in(std::string{text});
        if (!match || match->front() != text) {
            refuse(node,
                   fmt::format(R"("{0}" must be like "{1}" or ">= {1}", not "{2}")", key,
                               is_architecture ? "sm_90" : "13.0", text.substr(0, longest_bound)));
        }
        scope.push_back(
            {key, from_name<Relation>(match->at(1)).value_or(Relation::equal), match->at(2)});
    }
    if (std::ranges::count_if(scope, [&](const Condition& condition) {
            return condition.subject == key && condition.relation == Relation::equal;
        }) > 1) {
        refuse(node,
               fmt::format(
                   "all parts of \"{}\" must be met at once; give a range, or a waiver for each",
                   key));
    }
}

Waiver waiver_in(const toml::table& table)
{
    for (const auto& [key, value] : table) {
        if (std::ranges::count(waiver_keys, key.str()) == 0) {
            refuse(key.source().begin.line, fmt::format("unknown key \"{}\"; a waiver has {}",
                                                        key.str(), fmt::join(waiver_keys, ", ")));
        }
    }
    const bool is_of_fact = table.contains("fact");
    if (is_of_fact && table.contains("claim")) {
        refuse(table, R"(a waiver has a "claim" or a "fact", not both)");
    }
    const char* const subject_key = is_of_fact ? "fact" : "claim";
    const toml::node& subject = required(table, subject_key);
    Waiver waiver{.line = static_cast<int>(subject.source().begin.line)};
    (is_of_fact ? waiver.fact : waiver.claim) = text_in(subject, subject_key);
    waiver.seen = texts_in(table, "seen");
    waiver.hosts = texts_in(table, "hosts");
    waiver.reason = text_in(required(table, "reason"), "reason");
    waiver.expires = date_in(required(table, "expires"));
    for (const char* key : {"driver", "toolkit", "architecture"}) {
        if (const toml::node* node = table.get(key)) {
            add_scope(*node, key, waiver.scope);
        }
    }
    return waiver;
}

/// "key = …" on a line; nothing if there is no value.
std::string assignment(std::string_view key, const std::vector<std::string>& values)
{
    std::vector<std::string> quoted;
    for (const std::string& value : values) {
        std::ostringstream text;
        const toml::value<std::string> node{value};
        text << toml::toml_formatter{node, toml::format_flags::allow_unicode_strings};
        quoted.push_back(text.str());
    }
    if (quoted.size() > 1) {
        return fmt::format("{} = [{}]\n", key, fmt::join(quoted, ", "));
    }
    return quoted.empty() ? "" : fmt::format("{} = {}\n", key, quoted.front());
}

} // namespace

std::string to_toml(const Waiver& waiver)
{
    std::string text = "[[waiver]]\n";
    text += waiver.fact.empty() ? assignment("claim", {waiver.claim})
                                : assignment("fact", {waiver.fact});
    text += assignment("seen", waiver.seen) + assignment("hosts", waiver.hosts);
    std::map<std::string, std::vector<std::string>> bounds;
    for (const auto& [subject, relation, value] : waiver.scope) {
        bounds[subject].push_back(
            relation == Relation::equal ? value : fmt::format("{} {}", name_of(relation), value));
    }
    for (const auto& [subject, parts] : bounds) {
        text += assignment(subject, {fmt::format("{}", fmt::join(parts, ", "))});
    }
    return text + assignment("reason", {waiver.reason}) + "expires = " + waiver.expires + '\n';
}

std::vector<Waiver> parse_waivers(std::string_view text)
{
    refuse_deep_toml(text);
    toml::table document;
    try {
        document = toml::parse(text);
    } catch (const toml::parse_error& error) {
        refuse(error.source().begin.line,
               fmt::format("it is not valid TOML: {}", error.description()));
    }
    std::vector<Waiver> waivers;
    for (const auto& [key, value] : document) {
        const toml::array* entries = value.as_array();
        if (key != "waiver" || entries == nullptr ||
            !std::ranges::all_of(*entries,
                                 [](const toml::node& each) { return each.is_table(); })) {
            refuse(key.source().begin.line,
                   fmt::format("unexpected \"{}\"; each waiver begins with a line [[waiver]]",
                               key.str()));
        }
        for (const toml::node& entry : *entries) {
            waivers.push_back(waiver_in(*entry.as_table()));
        }
    }
    return waivers;
}

} // namespace cuconform::run
