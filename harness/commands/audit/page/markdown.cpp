#include "commands/audit/page/markdown.hpp"

#include "base/input_error.hpp"
#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/page/html.hpp"
#include "commands/audit/page/inclusion.hpp"
#include "commands/audit/page/plain_text.hpp"

#include <cmark-gfm.h>
#include <fmt/format.h>

#include <algorithm>
#include <memory>
#include <utility>

namespace cuconform::audit::page {
namespace {

/// Writes other tools' code fences as CommonMark's, line for line.
std::string with_common_fences(std::string_view text)
{
    static const os::Pattern opening{
        R"(^(:{3,} *(\{(code|code-block|code-cell|sourcecode|literalinclude)\}.*)|\{(%|\{[<%]) *(highlight|codeblock) +(.*lang:)?([^ %>]*).*\})$)"};
    static const os::Pattern closing{
        R"(^(:{3,}|\{(%|\{[<%]) *(end|/ *)(highlight|codeblock).*\})$)"};
    std::string common;
    bool is_open = false;
    for (const std::string_view line : split(text, '\n')) {
        const std::string head = head_of(line);
        const bool may_be_fence = head.starts_with(':') || head.starts_with('{');
        const auto match =
            may_be_fence ? (is_open ? closing : opening).find_in(head) : std::nullopt;
        if (match) {
            common.append(line.substr(0, line.find_first_of(":{"))).append("~~~~~~~~");
            common += is_open ? "" : match->at(2) + match->back();
            is_open = !is_open;
        } else {
            common += line;
        }
        common += '\n';
    }
    return common;
}

/// "cuda" of `cuda`, `{.cuda .numberLines}`, `cuda{1,3}`, `cuda:add.cu` or `cuda,ignore`.
std::string language_in(std::string_view info)
{
    info.remove_prefix(std::min(info.size(), info.find_first_not_of("{. ")));
    const std::string_view word = info.substr(0, info.find_first_of(" {},:"));
    return contains(word, "=") ? "" : std::string{word};
}

bool holds_fence(const std::vector<Line>& lines)
{
    return std::ranges::any_of(lines, [](const Line& line) {
        return trimmed(line.text).starts_with("```") || trimmed(line.text).starts_with("~~~");
    });
}

// NOLINTBEGIN(misc-no-recursion): directives nest, to a depth that `read` limits
class MarkdownReader {
public:
    MarkdownReader(Folder& folder, Blocks& blocks) : folder_{&folder}, blocks_{&blocks} {}

    void read(const std::string& text, int first_line, int depth)
    {
        constexpr int deepest = 12;
        if (depth > deepest) {
            throw InputError{fmt::format("line {}: directives are nested deeper than {} levels",
                                         first_line, deepest)};
        }
        const std::unique_ptr<cmark_node, void (*)(cmark_node*)> document{
            cmark_parse_document(text.data(), text.size(), CMARK_OPT_DEFAULT), cmark_node_free};
        const std::unique_ptr<cmark_iter, void (*)(cmark_iter*)> walk{
            cmark_iter_new(document.get()), cmark_iter_free};
        const std::vector<std::string_view> source = split(text, '\n');
        for (auto event = cmark_iter_next(walk.get()); event != CMARK_EVENT_DONE;
             event = cmark_iter_next(walk.get())) {
            cmark_node* const node = cmark_iter_get_node(walk.get());
            const cmark_node_type type = cmark_node_get_type(node);
            const int line = first_line + cmark_node_get_start_line(node) - 1;
            if (type == CMARK_NODE_CODE_BLOCK) {
                read_code(node, line, depth);
            } else if (type == CMARK_NODE_HTML_BLOCK) {
                read_raw_html(cmark_node_get_literal(node), line);
            } else if (event == CMARK_EVENT_ENTER &&
                       (type == CMARK_NODE_PARAGRAPH || type == CMARK_NODE_HEADING)) {
                read_prose(node, source, first_line);
            }
        }
    }

private:
    void read_raw_html(std::string_view html, int line)
    {
        if (contains(lowered(html), "<pre")) {
            read_html(html, line, *blocks_);
        } else if (contains(html, "<!--")) {
            blocks_->add_comment(line, html);
        }
    }

    void read_prose(cmark_node* node, const std::vector<std::string_view>& source, int first_line)
    {
        std::string prose;
        for (int row = cmark_node_get_start_line(node) - 1;
             row < cmark_node_get_end_line(node) && std::cmp_less(row, source.size()); ++row) {
            const std::string_view text = trimmed(source.at(static_cast<std::size_t>(row)));
            if (text.starts_with('%') || text.starts_with("{/*") ||
                text.find("<!--") < text.find('`')) {
                blocks_->add_comment(first_line + row, text);
            } else {
                prose.append(text).append(" ");
            }
        }
        blocks_->add_prose(prose);
    }

    void read_code(cmark_node* node, int line, int depth)
    {
        static const os::Pattern directive{R"(^\{([-a-z]+)\} *(.*))"};
        int length = 0;
        int offset = 0;
        char fence = '\0';
        const bool is_fenced = cmark_node_get_fenced(node, &length, &offset, &fence) != 0;
        const std::string info = head_of(cmark_node_get_fence_info(node));
        const int first = is_fenced ? line + 1 : line;
        Block block{.line = line,
                    .lines = numbered_lines(cmark_node_get_literal(node), first),
                    .language = language_in(info),
                    .title = info};
        const auto match = directive.find_in(info);
        if (match && !is_one_of(match->at(1), "c cpp cuda python bash r")) {
            read_directive(match->at(1), match->at(2), std::move(block), depth);
        } else if (!is_fenced && holds_fence(block.lines)) { // the body of a MkDocs tab or note
            read(text_of(block.lines), first, depth + 1);
        } else {
            expand_inclusions(block, *folder_);
            blocks_->add(std::move(block));
        }
    }

    void read_directive(const std::string& name, const std::string& argument, Block block,
                        int depth)
    {
        DirectiveOptions options = take_options(block.lines);
        if (name == "literalinclude" || (name == "include" && options.contains("literal"))) {
            block = literal_include(block.line, argument, options, *folder_);
            block.language = options["language"];
            blocks_->add(std::move(block));
        } else if (is_one_of(name, "code code-block code-cell sourcecode")) {
            block.language = language_in(argument);
            block.title = options["caption"];
            blocks_->add(std::move(block));
        } else if (!block.lines.empty() && name == "eval-rst") {
            read_plain_text(text_of(block.lines), block.lines.front().number, *folder_, *blocks_);
        } else if (!block.lines.empty() && !is_one_of(name, "math mermaid raw toctree")) {
            blocks_->add_prose(argument);
            read(text_of(block.lines), block.lines.front().number, depth + 1);
        }
    }

    Folder* folder_;
    Blocks* blocks_;
};
// NOLINTEND(misc-no-recursion)

} // namespace

void read_markdown(std::string_view text, int first_line, Folder& folder, Blocks& blocks)
{
    MarkdownReader{folder, blocks}.read(with_common_fences(text), first_line, 0);
}

} // namespace cuconform::audit::page
