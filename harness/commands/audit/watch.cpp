#include "commands/audit/watch.hpp"

#include "base/text/strings.hpp"
#include "commands/audit/page/tokens.hpp"
#include "commands/audit/unread_status.hpp"
#include "commands/audit/watcher_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace cuconform::audit {
namespace {

struct Watchlist {
    page::Names own_names{}; ///< the program's own functions and macros may start with "cuda" too
    bool has_launches{};     ///< not if the program reads the last error itself
};

/// Whether a call of the runtime starts here, and ends the statement.
bool is_bare_call_at(const std::vector<page::Token>& tokens, std::size_t start,
                     const Watchlist& list)
{
    const std::string_view name = tokens[start].text;
    if (!name.starts_with("cuda") || page::text_at(tokens, start + 1) != "(" ||
        list.own_names.contains(name)) {
        return false;
    }
    std::size_t end = start + 1;
    for (int depth = 1; depth > 0 && ++end < tokens.size();) {
        depth += page::nesting_of(tokens[end]);
    }
    return page::text_at(tokens, end + 1) == ";";
}

std::string site_of(std::string_view call)
{
    return fmt::format("cuconform_watch::Site{{\"{}\", __FILE__, __LINE__}}", call);
}

/// What to put before the statement that starts here; mostly nothing.
std::string watch_of(const std::vector<page::Token>& tokens, std::size_t start,
                     const Watchlist& list)
{
    const std::string_view name = tokens[start].text;
    if (tokens[start].kind != page::TokenKind::word ||
        is_one_of(name, "else do return case default")) {
        return "";
    }
    if (is_bare_call_at(tokens, start, list)) {
        return name.ends_with("LastError") ? "" : site_of(name) + ", ";
    }
    constexpr std::size_t longest_name = 24;
    for (std::size_t at = start + 1;
         list.has_launches && at < std::min(tokens.size(), start + longest_name) &&
         page::nesting_of(tokens[at]) == 0 && tokens[at].text != ";" && tokens[at].text != ":";
         ++at) {
        if (page::is_launch_at(tokens, at)) {
            return "cuconform_watch::Launch{{\"the launch\", __FILE__, __LINE__}}, ";
        }
    }
    return "";
}

std::string with_watches(const page::Listing& listing, const Watchlist& list)
{
    const std::string& text = listing.code.text;
    const std::vector<page::Token> all = page::code_tokens_of(text);
    std::vector<page::Token> tokens = all;
    std::erase_if(tokens, [](const page::Token& token) { return token.in_directive; });
    const auto index_in_all = [&](const page::Token& token) {
        const auto own = std::ranges::lower_bound(
            all, token.text.data(), {}, [](const page::Token& one) { return one.text.data(); });
        return static_cast<std::size_t>(own - all.begin());
    };
    auto item = listing.outline.items.begin();
    std::string watched;
    const char* copied_to = text.data();
    for (std::size_t at = 1; at < tokens.size(); ++at) {
        while (item != listing.outline.items.end() && item->last_row < tokens[at].row) {
            ++item;
        }
        const bool is_on_device = item != listing.outline.items.end() && is_device_code(*item) &&
                                  !item->names.contains("main") && item->last_row > item->first_row;
        if (is_on_device) {
            continue;
        }
        watched.append(std::exchange(copied_to, tokens[at].text.begin()), tokens[at].text.begin());
        if (is_one_of(tokens[at - 1].text, "; { } ) else do")) {
            watched += watch_of(tokens, at, list);
        } else if (is_bare_call_at(tokens, at, list) &&
                   is_stored_and_never_read(all, index_in_all(tokens[at]))) {
            watched += site_of(tokens[at].text) + " | ";
        }
    }
    return watched.append(copied_to, text.data() + text.size());
}

} // namespace

Sources watched_sources(const page::Page& page, const BuildPlan& plan, Watch watch)
{
    Watchlist list{.has_launches = !mentions(page, plan, "cudaGetLastError") &&
                                   !mentions(page, plan, "cudaPeekAtLastError")};
    for (const page::Item* item : items_in(page, plan)) {
        list.own_names.insert(item->names.begin(), item->names.end());
    }
    Sources sources =
        watch == Watch::crashes || plan.is_plain_c
            ? sources_of(page, plan)
            : sources_of(
                  page, plan,
                  [&](const page::Listing& listing) { return with_watches(listing, list); },
                  "#include \"watch.hpp\"\n");
    sources.files["watch.hpp"] = watcher_header();
    sources.files["watcher.cpp"] = watcher_source();
    sources.arguments.insert(sources.arguments.begin(), {"watcher.cpp", "-g"});
    if (std::ranges::count(plan.flags, "-G") == 0) {
        sources.arguments.emplace_back("-lineinfo");
    }
    return sources;
}

WatcherLog read_watcher(const std::string& err)
{
    WatcherLog watched;
    for (const std::string_view line : split(err, '\n')) {
        const std::size_t mark = line.find("@cuconform ");
        watched.err.append(line.substr(0, mark)).append(mark == std::string_view::npos ? "\n" : "");
        const Strings words = words_of(head_of(line.substr(std::min(mark, line.size()))));
        if (words.size() == 3 && words[1] == "frame") {
            watched.crash_addresses.push_back(words[2]);
        } else if (words.size() >= 5 && words[1] == "dropped") {
            watched.dropped.push_back(
                {words[2], words[3], words.size() == 5 ? words[4] : words[4] + " " + words[5]});
        }
    }
    return watched;
}

} // namespace cuconform::audit
