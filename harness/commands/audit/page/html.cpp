#include "commands/audit/page/html.hpp"

#include "base/input_error.hpp"
#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/page/html_parser.hpp"
#include "commands/audit/page/line_kinds.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace cuconform::audit::page {
namespace {

bool has_class(const std::string& classes, std::string_view wanted)
{
    return std::ranges::any_of(split(classes, ' '),
                               [&](std::string_view name) { return is_one_of(name, wanted); });
}

std::string language_of(Attributes& attributes)
{
    static const os::Pattern named{
        R"((^| )(language-|lang-|highlight-source-|highlight-|brush: ?|sourceCode |highlight )([[:alnum:]+]+)( |;|$))"};
    const auto match = named.find_in(head_of(attributes["class"]));
    const std::string language = match ? match->at(3) : attributes["data-lang"];
    return is_one_of(language, "auto default hljs notranslate undefined") ? "" : head_of(language);
}

bool is_decoration(std::string_view tag, const std::string& classes)
{
    return is_one_of(tag, "script style button svg") ||
           (!is_one_of(tag, "pre code figure") &&
            has_class(classes, "blob-num crayon-nums gutter hljs-ln-numbers line-number "
                               "line-numbers-rows linenodiv lineno linenos linenumber ln lnt "
                               "pre-numbering rouge-gutter toolbar ttc"));
}

bool starts_listing(std::string_view tag, const std::string& classes)
{
    return tag == "pre" ||
           (tag == "div" && has_class(classes, "crayon-pre fragment syntaxhighlighter")) ||
           (tag == "table" && has_class(classes, "js-file-line-container"));
}

class HtmlReader {
public:
    HtmlReader(Blocks& blocks, int first_line) : blocks_{&blocks}, line_{first_line} {}

    void open(std::string_view tag, Attributes attributes, int line)
    {
        constexpr std::size_t deepest = 1000;
        if (elements_.size() > deepest) {
            throw InputError{
                fmt::format("line {}: elements are nested deeper than {} levels", line, deepest)};
        }
        const std::string& classes = attributes["class"];
        const OpenElement& parent = elements_.back();
        const std::string language = language_of(attributes);
        const OpenElement element{.language = language.empty() ? parent.language : language,
                                  .is_hidden = parent.is_hidden || is_decoration(tag, classes),
                                  .is_pre = tag == "pre",
                                  .is_preformatted = parent.is_preformatted || tag == "pre",
                                  .is_listing = parent.is_listing || starts_listing(tag, classes),
                                  .is_row =
                                      is_one_of(tag, "div li p tr h1 h2 h3 h4 h5 h6 figcaption"),
                                  .lines_before = block_.lines.size()};
        line_ = line;
        // WeChat and Medium make rows of these with their style sheets.
        if (parent.is_pre && (tag == "code" || attributes.contains("id")) &&
            !current_.text.empty()) {
            end_line();
        }
        if (element.is_listing && !parent.is_listing) {
            block_ = {.line = line, .language = element.language};
            end_prose();
        } else if (element.is_listing && tag == "code" && !language.empty()) {
            block_.language = language;
        } else if (element.is_listing && tag == "br" && !element.is_hidden) {
            end_line();
        }
        elements_.push_back(element);
    }

    void close(int line)
    {
        if (elements_.size() == 1) {
            return;
        }
        const OpenElement element = elements_.back();
        elements_.pop_back();
        if (element.is_listing && !elements_.back().is_listing) {
            end_listing();
        } else if (element.is_row && !element.is_listing) {
            end_prose();
        } else if (element.is_row && !element.is_hidden &&
                   (!current_.text.empty() || block_.lines.size() == element.lines_before)) {
            end_line();
        }
        line_ = line;
    }

    void text(std::string_view text, int line_breaks)
    {
        const int last_line = line_ + line_breaks;
        const OpenElement& element = elements_.back();
        if (!element.is_hidden && !element.is_listing) {
            prose_ += text;
        } else if (!element.is_hidden &&
                   (element.is_preformatted || !contains(text, "\n") || !trimmed(text).empty())) {
            for (const char byte : text) {
                take(byte, element.is_preformatted);
                line_ += byte == '\n' && line_ < last_line ? 1 : 0; // `&#10;` starts no line
            }
        }
        line_ = last_line;
    }

    void comment(std::string_view text, int last_line)
    {
        const auto first_line = last_line - static_cast<int>(std::ranges::count(text, '\n'));
        blocks_->add_comment(first_line, fmt::format("<!--{}", text));
        line_ = last_line;
    }

    void finish()
    {
        while (elements_.size() > 1) {
            close(line_);
        }
    }

private:
    struct OpenElement {
        std::string language{};
        bool is_hidden{};
        bool is_pre{};
        bool is_preformatted{};
        bool is_listing{};
        bool is_row{};
        std::size_t lines_before{};
    };

    void take(char byte, bool is_preformatted)
    {
        if (byte == '\n' && is_preformatted) {
            end_line();
            return;
        }
        current_.number = current_.text.empty() ? line_ : current_.number;
        current_.text += byte == '\n' ? ' ' : byte;
    }

    void end_line()
    {
        current_.number = current_.text.empty() ? line_ : current_.number;
        block_.lines.push_back(std::exchange(current_, {}));
    }

    void end_prose()
    {
        std::ranges::replace(prose_, '\n', ' ');
        // A highlighter's own label stands between the prose and the listing.
        if (!is_one_of(lowered(trimmed(prose_)), "copy 复制 text plaintext bash shell console")) {
            blocks_->add_prose(prose_);
        }
        prose_.clear();
    }

    void end_listing()
    {
        end_line();
        drop_blank_ends(block_.lines);
        if (block_.lines.empty()) {
            return;
        }
        // Highlighters guess the language, and often wrongly.
        if (announces_output(blocks_->lead()) &&
            !is_one_of(block_.language, "c cmake makefile python")) {
            block_.language.clear();
        }
        blocks_->add(std::exchange(block_, {}));
    }

    Blocks* blocks_;
    std::vector<OpenElement> elements_{OpenElement{}};
    Block block_;
    Line current_;
    std::string prose_;
    int line_;
};

} // namespace

void read_html(std::string_view text, int first_line, Blocks& blocks)
{
    HtmlReader reader{blocks, first_line};
    const int above = first_line - 1;
    parse_html(
        text,
        {.open = [&](std::string_view tag, Attributes attributes,
                     int line) { reader.open(tag, std::move(attributes), above + line); },
         .close = [&](int line) { reader.close(above + line); },
         .text = [&](std::string_view own, int line_breaks) { reader.text(own, line_breaks); },
         .comment = [&](std::string_view own, int line) { reader.comment(own, above + line); }});
    reader.finish();
}

} // namespace cuconform::audit::page
