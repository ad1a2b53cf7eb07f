#pragma once

#include "base/view/style.hpp"

#include <functional>
#include <map>
#include <variant>
#include <vector>

namespace cuconform {
class Element;
}

// What a command has to say, as plain data. The terminal, Markdown and HTML each write it. Every
// string in it stays text, and whatever is empty is left out, together with its heading.
namespace cuconform::view {

/// Where a piece is shown: a set of the three media.
enum class Reach : std::uint8_t {
    terminal = 1,
    markdown = 2,
    text = 3,
    html = 4,
    pages = 6,
    all = 7
};

enum class Face : std::uint8_t { plain, code, badge };

struct Span {
    std::string text{};
    Face face{};
    Tone tone{};
    std::string link{}; ///< a relative path, an anchor or both
    bool is_below{};    ///< on a line of its own, on a page
    Reach reach = Reach::all;
};

struct Text {
    Text() = default;
    Text(std::string plain) : spans{{.text = std::move(plain)}} {}
    Text(const char* plain) : Text{std::string{plain}} {}

    std::vector<Span> spans; // NOLINT(misc-non-private-member-variables-in-classes)
};

Text operator+(Text left, const Text& right);
Text code(std::string text);
Text badge(std::string_view label);
Text toned(Tone tone, Text text);
Text strong(Text text);
Text linked(const std::string& target, Text text);
Text below(Text text);
Text only(Reach reach, Text text);

/// The spans that a medium shows.
std::vector<Span> spans_of(const Text& text, Reach medium);
std::string plain_text_of(const Text& text, Reach medium);

struct Paragraph {
    Text text{};
    bool wraps{}; ///< on the terminal, where it then has no colour
};

/// Lines that are shown exactly as they are, and so can be pasted.
struct Verbatim {
    std::string lines{};
};

/// The terminal lines up the columns, and shows no titles.
struct Table {
    std::vector<std::string> titles{};
    std::vector<std::vector<Text>> rows{};
    std::vector<std::string> anchors{}; ///< of the rows, if they have any
};

/// Rich content that only HTML can show.
struct Drawing {
    std::function<void(const Element& parent)> draw{};
};

enum class Shape : std::uint8_t { section, fold, box };

// NOLINTBEGIN(misc-no-recursion): blocks nest, only as deep as a view's code does
struct Block;
using Blocks = std::vector<Block>;

/// The terminal indents the blocks under the title, if there is one.
struct Group {
    Shape shape{};
    std::string name{}; ///< a section's anchor, or a box's classes in the style sheets
    Text title{};
    Blocks blocks; ///< with no `{}`, which would need Block to be complete
};

struct Block {
    std::variant<Paragraph, Verbatim, Table, Drawing, Group> content{};
    Reach reach = Reach::all;
};
// NOLINTEND(misc-no-recursion)

/// One line on the terminal, however long, so that it can be searched for.
Block line(Text text);
Blocks lines(const std::vector<std::string>& texts);
Block prose(std::string text);
Block drawing(std::function<void(const Element& parent)> draw);
Block section(std::string anchor, Text title, Blocks blocks);
/// A page opens it on a click.
Block fold(Text title, Blocks blocks);
Block box(std::string classes, Blocks blocks, Text title = {});
Block only(Reach reach, Block block);

/// A long list. The terminal cuts it short and says so, and a page folds the rest away.
Block first_few(const Blocks& items, std::size_t on_terminal, std::size_t on_page);

bool is_shown(const Block& block, Reach medium);

/// A page begins with the answer. The terminal ends with it, since that is what stays on screen.
struct Answer {
    std::string headline{};
    Tone tone{};
    Blocks notes{};
    std::string caveat{}; ///< shares the headline's line on the terminal
};

struct Link {
    std::string title{};
    std::string target{}; ///< empty for the page itself
};

/// In HTML, each of these words is a link wherever it stands.
using WordLinks = std::map<std::string, std::string, std::less<>>;

struct Document {
    std::string title{}; ///< of the pages
    Answer answer{};
    Blocks blocks{};
    std::vector<Link> menu{}; ///< in HTML, the pages that were written with it
    WordLinks links{};
};

std::string to_terminal(const Style& style, const Blocks& blocks);
std::string to_terminal(const Style& style, const Document& document);
std::string to_markdown(const Document& document);

/// One file that loads nothing, and reads well with scripts off.
std::string to_html(const Document& document);

} // namespace cuconform::view
