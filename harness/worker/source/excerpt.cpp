#include "worker/source/excerpt.hpp"

#include "base/os/files.hpp"
#include "base/os/pattern.hpp"
#include "worker/source/names.hpp"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>
#include <utility>

namespace cuconform::source {
namespace {

namespace fs = std::filesystem;

struct Block {
    std::string text{};
    std::string id{}; ///< of a claim or a row
    Names defines{};
    Names uses{};
    bool has_macro{};
    bool uses_namespace{}; ///< then any later name may come from it
};

struct File {
    std::vector<Block> blocks{};
    std::set<std::string> includes{};
};

/// Whether the text holds a ROW or a TABLE.
bool is_of_table(const std::string& text)
{
    static const os::Pattern opening{R"(^(ROW|TABLE)\()"};
    return opening.is_in(text);
}

Block block_of(const std::string& text)
{
    static const os::Pattern claim{R"x(^(CLAIM|ROW)\(\s*"([^"]+)")x"};
    static const os::Pattern macro{R"(^#define (\w+))"};
    static const os::Pattern using_namespace{"^using namespace "};
    Block block{.text = text, .uses_namespace = using_namespace.is_in(text)};
    if (const auto match = claim.find_in(text)) {
        block.id = match->back();
    }
    // A reproducer drops a claim's fields, and could not compile what only they use.
    if (is_of_table(text)) {
        block.uses = names_used_in(text.substr(0, text.rfind(".says =")));
        return block;
    }
    const auto body = text.find("\n{\n", text.find("CLAIM("));
    block.uses = names_used_in(body == std::string::npos ? text : text.substr(body));
    block.defines = names_defined_in(text);
    for (const std::string& line : lines_of(text)) {
        if (const auto match = macro.find_in(line)) {
            block.defines.insert(match->back());
            block.has_macro = true;
        }
    }
    return block;
}

/// Whether an unindented line is no part of any block. `text` is the block so far.
bool is_scaffolding(const std::string& line, const std::string& previous, const std::string& text)
{
    static const os::Pattern scaffolding{R"(^(#include.*|#pragma once|namespace[^=;]*)$)"};
    static const os::Pattern closing{R"(^\}\s*(//.*|/\*.*)?$)"};
    return scaffolding.is_in(line) || (line == "{" && previous.starts_with("namespace")) ||
           (closing.is_in(line) && !has_open_brace(text));
}

/// Whether an unindented line starts anew after `text`. Rows need no blank line between them.
bool starts_block(const std::string& line, const std::string& text)
{
    return text.ends_with("\n\n") || (is_of_table(text) && !line.starts_with('}'));
}

/// Without what editors add: a byte order mark, carriage returns and trailing blanks.
std::vector<std::string> plain_lines_of(const fs::path& file)
{
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    std::string text = os::read_file(file);
    if (text.find('\n') == std::string::npos) {
        std::ranges::replace(text, '\r', '\n');
    }
    std::vector<std::string> lines =
        lines_of(text.substr(text.starts_with(byte_order_mark) ? byte_order_mark.size() : 0));
    for (std::string& line : lines) {
        line.erase(line.find_last_not_of(" \t\r") + 1);
    }
    return lines;
}

/// The file that a line includes, if it holds helpers of claims: it lies beside them, or uses the
/// kit. Empty for a library's header.
fs::path header_of_claims(const std::string& line, const fs::path& folder)
{
    static const os::Pattern quoted{R"x(^#include *"([^"]+)")x"};
    const auto name = quoted.find_in(line);
    if (!name || !fs::exists(folder / name->back())) {
        return {};
    }
    const fs::path header = (folder / name->back()).lexically_normal();
    const bool is_beside = name->back().find('/') == std::string::npos;
    return is_beside || os::read_file(header).find("#include \"kit/") != std::string::npos ? header
                                                                                           : "";
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the includes, each read once
void read_blocks(const fs::path& file, std::set<fs::path>& seen, File& read)
{
    std::string text;
    const auto close_block = [&] {
        text.erase(text.find_last_not_of('\n') + 1);
        if (!text.empty()) {
            read.blocks.push_back(block_of(std::exchange(text, {}) + '\n'));
        }
    };
    const std::vector<std::string> lines = plain_lines_of(file);
    const std::set<std::size_t> rows_in_strings = rows_within_literals(lines);
    std::string previous;
    for (std::size_t row = 0; row < lines.size(); ++row) {
        const std::string& line = lines[row];
        const bool in_raw_string = rows_in_strings.contains(row);
        if (!in_raw_string && line.starts_with("#include")) {
            const fs::path header = header_of_claims(line, file.parent_path());
            if (header.empty()) {
                read.includes.insert(line);
            } else if (seen.insert(header).second) {
                read_blocks(header, seen, read);
            }
        }
        const bool is_top_level = !in_raw_string && !line.empty() && !line.starts_with(' ') &&
                                  !line.starts_with('\t') && !line.ends_with(':');
        if (is_top_level && starts_block(line, text)) {
            close_block();
        }
        if (!(is_top_level && is_scaffolding(line, previous, text)) &&
            !(line.empty() && text.empty())) {
            text += line + '\n';
        }
        previous = line;
    }
    close_block();
}

const File& contents_of(const fs::path& file)
{
    static std::map<fs::path, File> by_file;
    const auto [entry, is_new] = by_file.try_emplace(file);
    if (is_new) {
        std::set<fs::path> seen;
        read_blocks(file, seen, entry->second);
    }
    return entry->second;
}

} // namespace

std::string excerpt(const fs::path& file, const std::string& id)
{
    // C++ defines a name before its use, so one pass backwards finds all that the claim needs. But
    // a macro may use what comes after it, and that takes another.
    const std::vector<Block>& blocks = contents_of(file).blocks;
    for (Names used_by_macros;;) {
        const std::size_t known = used_by_macros.size();
        Names needed = used_by_macros;
        std::string code;
        for (const Block& block : std::views::reverse(blocks)) {
            if (code.empty() ? block.id == id
                             : block.uses_namespace || overlap(block.defines, needed)) {
                code.insert(0, block.text + (code.empty() ? "" : "\n"));
                needed.insert(block.uses.begin(), block.uses.end());
                if (block.has_macro) {
                    used_by_macros.insert(block.uses.begin(), block.uses.end());
                }
            }
        }
        if (used_by_macros.size() == known) {
            return code;
        }
    }
}

std::string includes_of(const fs::path& file)
{
    std::string lines;
    for (const std::string& line : contents_of(file).includes) {
        lines += line + '\n';
    }
    return lines;
}

} // namespace cuconform::source
