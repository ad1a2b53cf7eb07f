#include "base/text/printable.hpp"
#include "base/text/strings.hpp"
#include "base/view/html.hpp"
#include "support/records.hpp"

namespace cuconform::view {
namespace {

Document document_with(Blocks blocks)
{
    return {
        "Title", {"The answer.", Tone::good, {line("A note.")}, "A caveat."}, std::move(blocks)};
}

TEST_CASE("a terminal table lines up Chinese text, with colour or without")
{
    const Blocks table{{Table{.rows = {{strong("内存模型"), "a"}, {"µs", "b"}, {"stream", ""}}}}};
    CHECK(to_terminal({}, table) == "内存模型  a\nµs        b\nstream\n");
    CHECK(to_terminal({.colour = true}, table) ==
          "\x1b[1m内存模型\x1b[0m  a\nµs        b\nstream\n");
}

TEST_CASE("wrapping counts columns, and breaks Chinese between characters")
{
    std::string chinese;
    std::string accented;
    for (int count = 0; count < 49; ++count) {
        chinese += "流";
        accented += "é ";
    }
    CHECK(wrapped(chinese + "流", "  ") == "  " + chinese + "\n  流\n");
    CHECK(wrapped(chinese + "。", "  ").ends_with("\n  流。\n"));
    CHECK(wrapped(accented, "  ") == "  " + std::string{trimmed(accented)} + '\n');
}

TEST_CASE("the terminal ends with the answer, and a page begins with it")
{
    const Document document = document_with({section("s", "Section", {line("Body.")})});
    CHECK(to_terminal({}, document) == "Section\n  Body.\n\nA note.\nThe answer. A caveat.\n");
    CHECK(to_markdown(document) ==
          "# Title\n\n**The answer.**\n\nA note.\n\nA caveat.\n\n## Section\n\nBody.\n\n");
    const std::string page = to_html(document);
    CHECK(page.find("The answer.") < page.find("Body."));
    CHECK_HAS(page, "<a href=\"#s\">Section</a>");
}

TEST_CASE("a piece is shown only as far as it reaches, and an empty section nowhere")
{
    const Document document = document_with(
        {only(Reach::terminal, line("on-screen")), line("all " + only(Reach::pages, "on-pages")),
         section("d", "Drawn", {drawing([](const Element& parent) { parent.add("svg"); })}),
         section("e", "Hollow", {line(""), {Table{{"Column"}}}, fold("Hollow", {})})});
    const auto shown = [](const std::string& text) {
        std::string found;
        for (const char* word : {"on-screen", "on-pages", "Drawn", "Hollow"}) {
            found += contains(text, word) ? std::string{word} + ' ' : "";
        }
        return found;
    };
    CHECK(shown(to_terminal({}, document)) == "on-screen ");
    CHECK(shown(to_markdown(document)) == "on-pages ");
    CHECK(shown(to_html(document)) == "on-pages Drawn ");
}

TEST_CASE("the terminal cuts a long list short, and a page folds it")
{
    const Block list = first_few(lines({"one", "two", "three"}), 2, 1);
    CHECK(to_terminal({}, Blocks{list}) == "one\ntwo\nand 1 more, which --json lists\n");
    CHECK_HAS(to_markdown(document_with({list})),
              "one\n\n<details><summary>2 more</summary>\n\ntwo\n\nthree");
}

TEST_CASE("every writer keeps text as text, wherever it stands")
{
    const std::string text = "<img>|`*\x1b[2J\xff\n# ";
    const Document document{
        text,
        {text + "!", Tone::bad, {prose(text)}, text},
        {section(text, text, {{Table{{text}, {{code(text) + below(strong(text))}}, {text}}}}),
         fold(text, {box("", {line(linked("javascript:x#y", text))}, badge(text))}),
         line("- no list"), line("    1. no code")}};
    for (const std::string& output :
         {to_terminal({}, document), to_markdown(document), to_html(document)}) {
        CHECK_LACKS(output, "\x1b");
        CHECK_LACKS(output, "\xff");
        CHECK_LACKS(output, "javascript:");
    }
    CHECK_LACKS(to_html(document), "<img");
    const std::string markdown = to_markdown(document);
    for (std::size_t at = 0; (at = markdown.find("<img", at + 1)) != std::string::npos;) {
        CHECK(markdown[at - 1] == '\\');
    }
    CHECK_LACKS(markdown, "\n# ");
    CHECK_HAS(markdown, "\n\\- no list\n\n1\\. no code\n");
}

TEST_CASE("verbatim lines can be pasted from the terminal and from Markdown")
{
    const Document document =
        document_with({section("s", "Paste", {{Verbatim{"a = '''\n```\n'''"}}})});
    CHECK_HAS(to_terminal({}, document), "Paste\na = '''\n```\n'''\n");
    CHECK_HAS(to_markdown(document), "\n````\na = '''\n```\n'''\n````\n");
}

} // namespace
} // namespace cuconform::view
