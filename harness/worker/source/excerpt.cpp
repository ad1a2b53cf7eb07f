#include "worker/source/excerpt.hpp"

#include "base/os/files.hpp"
#include "worker/source/names.hpp"

#include <map>
#include <ranges>
#include <regex>
#include <set>
#include <utility>

namespace cuconform::source {
namespace {

namespace fs = std::filesystem;

struct Block {
    std::string text{};
    Names defines{};
    Names uses{};
};

struct File {
    std::vector<Block> blocks{};
    std::set<std::string> system_headers{};
};

Block block_of(const std::string& text)
{
    // A reproducer drops a claim's head, and could not compile what only the head uses.
    const auto body = text.find("\n{\n", text.find("CLAIM("));
    return {text, names_defined_in(text),
            names_used_in(body == std::string::npos ? text : text.substr(body))};
}

bool is_scaffolding(const std::string& line)
{
    static const std::regex scaffolding{
        R"(#include.*|#pragma once|namespace.*\{|\} // namespace.*)"};
    return std::regex_match(line, scaffolding);
}

// NOLINTNEXTLINE(misc-no-recursion): as deep as the includes, each read once
void read_blocks(const fs::path& file, std::set<fs::path>& seen, File& read)
{
    static const std::regex local_include{"#include \"([^\"/]+)\""};
    std::string text;
    const auto close_block = [&] {
        text.erase(text.find_last_not_of('\n') + 1);
        if (!text.empty()) {
            read.blocks.push_back(block_of(std::exchange(text, {}) + '\n'));
        }
    };
    bool in_raw_string = false;
    for (const std::string& line : lines_of(os::read_file(file))) {
        std::smatch header;
        if (!in_raw_string && std::regex_match(line, header, local_include) &&
            seen.insert(file.parent_path() / header.str(1)).second) {
            read_blocks(file.parent_path() / header.str(1), seen, read);
        }
        if (!in_raw_string && line.starts_with("#include <")) {
            read.system_headers.insert(line);
        }
        const bool is_top_level =
            !in_raw_string && !line.empty() && !line.starts_with(' ') && !line.ends_with(':');
        if (is_top_level && text.ends_with("\n\n")) {
            close_block();
        }
        if (!(is_top_level && is_scaffolding(line)) && !(line.empty() && text.empty())) {
            text += line + '\n';
        }
        const auto opens = line.rfind("R\"(");
        const bool closes =
            line.find(")\"", opens == std::string::npos ? 0 : opens) != std::string::npos;
        in_raw_string = (in_raw_string || opens != std::string::npos) && !closes;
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

bool declares(const std::string& text, const std::string& id)
{
    const auto opening = text.find("CLAIM(");
    return opening != std::string::npos &&
           text.compare(text.find('"', opening) + 1, id.size() + 1, id + '"') == 0;
}

} // namespace

std::string excerpt(const fs::path& file, const std::string& id)
{
    // C++ defines a name before its use, so one pass backwards finds all that the claim needs.
    const std::vector<Block>& blocks = contents_of(file).blocks;
    Names needed;
    std::string code;
    for (const Block& block : std::views::reverse(blocks)) {
        if (overlap(block.defines, needed) || (code.empty() && declares(block.text, id))) {
            code.insert(0, block.text + (code.empty() ? "" : "\n"));
            needed.insert(block.uses.begin(), block.uses.end());
        }
    }
    return code;
}

std::string system_includes_of(const fs::path& file)
{
    std::string lines;
    for (const std::string& line : contents_of(file).system_headers) {
        lines += line + '\n';
    }
    return lines;
}

} // namespace cuconform::source
