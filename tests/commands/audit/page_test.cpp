#include "base/input_error.hpp"
#include "base/os/files.hpp"
#include "commands/audit/pages.hpp"
#include "support/records.hpp"

#include <algorithm>

namespace cuconform::tests {
namespace {

TEST_CASE("Markdown's listings are found in every kind of fence")
{
    const std::vector<std::pair<std::string, int>> pages{
        {fenced("cuda"), 2},
        {fenced(""), 2},
        {"{% codeblock a.cu lang:cpp %}\n" + tiny_program + "{% endcodeblock %}\n", 2},
        {fenced("C++ title=\"a.cu\""), 2},
        {fenced("{.cpp .numberLines}"), 2},
        {fenced("cuda", "\n" + tiny_program), 3},
        {fenced("", "%%writefile a.cu\n" + tiny_program), 3},
        {"~~~cu\n" + tiny_program + "~~~\n", 2},
        {"```cuda\n" + tiny_program, 2},
        {"Text\n\n    int main() {\n      return 0;\n    }\n", 3},
        {"1. Step\n   > ```cuda\n   > int main() {\n   >   return 0;\n   > }\n   > ```\n", 3},
        {"=== \"Tab\"\n\n    ```cuda\n    int main() {\n      return 0;\n    }\n    ```\n", 4},
        {fenced("{code-block} cuda", ":linenos:\n:caption: a.cu\n\n" + tiny_program), 5},
        {fenced("{code-cell} cpp", "---\ntags: [a]\n---\n" + tiny_program), 5},
        {"````{note}\nText\n" + fenced("cuda") + "````\n", 4},
        {"::::{tab-set}\n:::{code-block} cuda\n" + tiny_program + ":::\n::::\n", 3},
        {"{% highlight cuda linenos %}\n" + tiny_program + "{% endhighlight %}\n", 2},
        {"{{< highlight cpp >}}\n" + tiny_program + "{{< /highlight >}}\n", 2},
        {"Text\n\n<pre><code>" + tiny_program + "</code></pre>\n", 3}};
    for (const auto& one : pages) {
        CAPTURE(one.first);
        const audit::page::Page page = page_of(one.first);
        REQUIRE(kinds_of(page) == std::to_string(one.second) + " program");
        CHECK(text_of(page) == tiny_program);
    }
}

TEST_CASE("a listing's kind follows from its text")
{
    const auto kind_of = [](const std::string& info, const std::string& text) {
        return kinds_of(page_of(fenced(info, text + "\n"))).substr(2);
    };
    for (const char* text :
         {"main() { }", "auto main() -> int { try {} catch (...) {} }", "void f() {\nint main() {}",
          "struct A {}\nint main() {}", "int f(int, ...);\nint\nmain(void)\n{\n// ...\n}"}) {
        CHECK(kind_of("cuda", text) == "program");
    }
    for (const char* text : {"__global__ void k() {}", "int main();", "int main() { ... }",
                             "int main() {\n  k<<<1, 1>>>(…);\n}", "// int main() {}",
                             "auto s = R\"(\nint main() {}\n)\";", "k<<<1, 1>>>(x)"}) {
        CAPTURE(text);
        CHECK(kind_of("", text) == "fragment");
    }
    for (const char* text :
         {"import os\nsource = '''\nint main() {}\n'''", "fn main() {\n  run();\n}",
          "public class A {\n  public static void main(String[] a) {}\n}", "nvcc a.cu -o a",
          "#version 330\nvoid main() {}", "{\n  \"a\": 1\n}", "+---+\n| a |\n+---+"}) {
        CAPTURE(text);
        CHECK(kind_of("", text) == "other");
    }
    CHECK(kind_of("python", "int main() {}") == "other");
    CHECK(kind_of("arduino", "// a.cu\n#include <a>\nint main() {}") == "program");
    CHECK(kinds_of(page_of("````markdown\n" + fenced("cuda") + "````\n")) == "2 other");
}

TEST_CASE("gutters go, and printed numbers stay")
{
    for (const char* text :
         {"1 int main() {\n2   return 0;\n3 }\n", " 9: int main() {\n10:   return 0;\n11: }\n",
          "1 | int main() {\n2 |   return 0;\n3 | }\n", "1\n2\n3\nint main() {\n  return 0;\n}\n",
          "int main() {\n  return 0;\n}\n1\n2\n3\n"}) {
        CAPTURE(text);
        CHECK(text_of(page_of(fenced("cuda", text))) == tiny_program);
        CHECK(text_of(page_of(std::string{"Some words come first.\n\n"} + text, "a.txt")) ==
              tiny_program);
    }
    for (const char* text : {"1 2.0\n2 4.0\n", "1\n2\n3\n"}) {
        CHECK(text_of(page_of("It prints:\n" + fenced("", text))) == text);
        CHECK(text_of(page_of(std::string{"It prints:\n"} + text, "a.txt")) == text);
    }
}

TEST_CASE("pasted text is parted into prose, code, commands and output")
{
    const audit::page::Page page = page_of("First allocate memory on the device;\n"
                                           "/* A comment that\n"
                                           "reads just like prose */\n"
                                           "#define TWICE(x) \\\n"
                                           "  x and also x\n"
                                           "\n"
                                           "float\n"
                                           "这是说明，不是代码。\n"
                                           "#include <cstdio>\n"
                                           "int main()\n"
                                           "{\n"
                                           "\n"
                                           "\u00a0\u00a0printf(“a } b”,\n"
                                           "    1);\n"
                                           "}\n"
                                           "#include <cstdio>\n"
                                           "int main() {}\n"
                                           "me@box:~$ ./a.out 5\n"
                                           "five\n"
                                           "\n"
                                           "That is all there is to it.\n",
                                           "pasted.txt");
    CHECK(kinds_of(page) == "2 fragment, 9 program, 16 program, 18 other, 19 output");
    CHECK(page.programs.at(1).run.arguments == Argv{"5"});
    CHECK(page.programs.at(1).outputs.at(0).listing == 4);
}

TEST_CASE("HTML's listings are found in the usual highlighters' markup")
{
    // NOLINTBEGIN(bugprone-suspicious-missing-comma): long ones are wrapped
    const std::vector<std::string> bodies{
        "<pre><code class='language-cuda'><b>int</b> main() {\n  return 0;\n}\n</code></pre>",
        "<pre><code>int main() {</code><code>  return 0;</code><code>}</code></pre>",
        "<pre>int main() {<br>  return 0;<br/>}</pre>",
        "<pre>int main() {&#10;  return 0;&#10;}<button>Copy</button></pre>",
        "<pre><span class=linenos>1</span>int main() {\n<span class=linenos>2</span>  return "
        "0;\n}</pre>",
        "<table><td class=gutter><pre>1<br>2<br>3</pre><td><pre>int main() {\n  return "
        "0;\n}</pre></table>",
        "<pre><ol><li>int main() {<li><div>  return 0;</div><li>}</ol><ul "
        "class=pre-numbering><li>1</ul></pre>",
        "<div class=fragment><div class=line>int main() {</div>\n<div>  return "
        "0;</div>\n<div>}</div></div>"};
    // NOLINTEND(bugprone-suspicious-missing-comma)
    for (const std::string& body : bodies) {
        CAPTURE(body);
        const audit::page::Page page =
            page_of("<!DOCTYPE html>\n<script>'<pre>'</script>\n" + body, "saved");
        REQUIRE(kinds_of(page) == "3 program");
        CHECK(text_of(page) == tiny_program);
    }
}

TEST_CASE("HTML keeps its own line numbers, languages and comments")
{
    const audit::page::Page page = page_of(
        std::string(70'000, '\n') +
            "<div class='highlight-python'><pre>int main() {}</pre></div>\n"
            "<!-- cuconform: args 7 -->\n"
            "<pre class='language-scss'>\n#include &lt;a&gt;\n\nint <i\n>main</i>() {\n}</pre>\n"
            "<p>The <b>output</b>:</p><pre>7</pre>",
        "a.html");
    CHECK(kinds_of(page) == "70001 other, 70004 program, 70009 output");
    CHECK(page.listings.at(1).block.lines.front().text == "#include <a>");
    CHECK(page.listings.at(1).block.lines.back().number == 70'008);
    CHECK(page.programs.at(0).run.arguments == Argv{"7"});
}

TEST_CASE("a newline that HTML spells as a reference starts no line of the page")
{
    const audit::page::Page page =
        page_of("<pre>a &gt;\n&#10;b&#xA;c\n&lt; d&NewLine;e\nf &amp;#10;</pre>", "a.html");
    Strings numbered;
    for (const audit::page::Line& line : page.listings.at(0).block.lines) {
        numbered.push_back(std::to_string(line.number) + " " + line.text);
    }
    CHECK(numbered == Strings{"1 a >", "2 ", "2 b", "2 c", "3 < d", "3 e", "4 f &#10;"});
}

TEST_CASE("every spelling of a newline keeps HTML's line numbers")
{
    for (const std::string newline : {"&#10", "&#00000010;", "&#X00A", "&#x00000a;"}) {
        CAPTURE(newline);
        const audit::page::Page page = page_of("<pre>x" + newline + "y\nz</pre>", "a.html");
        REQUIRE(page.listings.at(0).block.lines.size() == 3);
        CHECK(page.listings.at(0).block.lines.back().number == 2);
    }
}

TEST_CASE("a long HTML listing keeps its line numbers wherever the parser splits it")
{
    constexpr int lines = 1500;
    for (const std::string indent : {"", " "}) {
        std::string html = "loose\ntext\n<pre>" + indent;
        for (int line = 0; line < lines; ++line) {
            html += "x\n";
        }
        const audit::page::Page page = page_of(html + "y&lt;\nz</pre>", "a.html");
        CHECK(page.listings.at(0).block.lines.back().number == lines + 4);
    }
}

TEST_CASE("reStructuredText's directives are followed")
{
    const audit::page::Page page =
        page_of("Title\n=====\n\n"
                ".. literalinclude:: code/broken.cu\n   :language: cuda\n\n"
                ".. cuconform: args 3\n"
                ".. code-block:: cuda\n   :linenos:\n\n"
                "   int main() {\n     return 0;\n   }\n\n"
                "It prints:\n\n.. code:: text\n\n   nothing\n",
                "a.rst");
    CHECK(kinds_of(page) == "4 program, 11 program, 19 output");
    CHECK(text_of(page, 1) == tiny_program);
    CHECK(page.programs.at(1).run.arguments == Argv{"3"});
}

TEST_CASE("code that a page brings in by other means is not passed over")
{
    for (const char* line :
         {"include::a.cu[]", "\\lstinputlisting{a.cu}", "<<< @/src/a.cu",
          "{{< readfile \"a.cu\" >}}", "```cuda file=a.cu\n```", "```cuda\n{% include a.cu %}\n```",
          "<script src=\"https://gist.github.com/a/1.js\"></script>"}) {
        CAPTURE(line);
        CHECK_FALSE(page_of(line).listings.at(0).doubt.empty());
        CHECK(page_of(std::string{"<!-- cuconform: skip -->\n"} + line)
                  .listings.at(0)
                  .directives.skip);
    }
    CHECK(page_of("{% include footer.html %}\nSee include::a.cu[] there.\n").listings.empty());
}

TEST_CASE("typography is undone in code, and kept in strings and comments")
{
    const audit::page::Straightened code = audit::page::straighten(
        "f(“a”, \"b “c”\", ‘d’, \"e”\n)；\u00a0x – y; i–; // “f” –\n\u200b");
    CHECK(code.text == "f(\"a\", \"b “c”\", 'd', \"e\"\n); x - y; i--; // “f” –\n");
    CHECK(code.changes.at("curly quotes") == 0);
    CHECK(code.changes.at("dashes with -") == 1);
    CHECK(audit::page::straighten("{ –k; } while (n– > a–b) x = –1;").text ==
          "{ --k; } while (n-- > a-b) x = -1;");
    CHECK(audit::page::straighten("if (k) –k; x = –y;").changes.empty());
}

TEST_CASE("comments give a listing its directives")
{
    const auto directives_of = [](const std::string& text) {
        return page_of(text).listings.at(0).directives;
    };
    CHECK(directives_of("<!-- cuconform: skip it needs MPI -->\n" + fenced("cuda")).skip);
    CHECK_FALSE(directives_of("Write `<!-- cuconform: skip -->` to skip.\n" + fenced("cuda")).skip);
    CHECK(directives_of("% cuconform: fails\n" + fenced("cuda")).fails);
    CHECK(directives_of(fenced("cuda", "/* cuconform: args 1 \"a b\" $(c) */\n" + tiny_program))
              .arguments == Argv{"1", "a b", "$(c)"});
    CHECK_FALSE(page_of("<!-- cuconform: skip -->\n" + fenced("cuda") + fenced("cuda"))
                    .listings.at(1)
                    .directives.skip);
    CHECK_THROWS_WITH(page_of("\n<!-- cuconform: skpi -->\n" + fenced("cuda")),
                      doctest::Contains{"line 2: 'cuconform: skpi' is none of"});
}

TEST_CASE("a page includes files, but only from its own folder")
{
    namespace fs = std::filesystem;
    const os::TemporaryFolder scratch;
    const fs::path folder = scratch.path() / "docs";
    os::write_atomically(folder / "a.cu",
                         "// ANCHOR: x [start:x]\nint a;\n// ANCHOR_END: x [end:x]\nint b;\n");
    os::write_atomically(scratch.path() / "docs-private/secret.cu", "int secret;\n");
    fs::create_symlink("../docs-private/secret.cu", folder / "link.cu");
    const auto read = [&](const std::string& info, const std::string& text,
                          const fs::path& root = {}) {
        const audit::page::Block block =
            audit::page::parse_page(fenced(info, text), folder / "page.md", {.root = root})
                .listings.at(0)
                .block;
        return block.failed_inclusion + text_of(block.lines);
    };
    CHECK(read("{literalinclude} a.cu", ":lines: 2,4-\n") == "int a;\nint b;\n");
    CHECK(read("{literalinclude} /a.cu", ":start-after: ANCHOR\n:end-before: END\n") == "int a;\n");
    for (const char* line : {"--8<-- \"a.cu:x\"\n", "--8<-- \"a.cu:2:2\"\n",
                             "{{#include a.cu:x}}\n", "{{#include a.cu:2}}\n"}) {
        CHECK(read("cuda", line) == "int a;\n");
    }
    CHECK_HAS(read("{literalinclude} a.cu", ":start-at: nothing\n"), "no line holds 'nothing'");
    CHECK_HAS(read("{literalinclude} a.cu", ":lines: 9\n"), "it has no lines 9");
    CHECK_HAS(read("{literalinclude} /etc/passwd", ""), "there is no such file");
    for (const std::string name :
         {"../docs-private/secret.cu", "link.cu", "/../docs-private/secret.cu"}) {
        CHECK_HAS(read("{literalinclude} " + name, ""), "it is outside the page's folder");
        CHECK(audit::page::parse_page(fenced("cuda", "#include \"" + name + "\"\n"),
                                      folder / "page.md", {})
                  .headers.empty());
    }
    CHECK(read("{literalinclude} link.cu", "", scratch.path()) == "int secret;\n");
}

TEST_CASE("a pasted declaration may span lines")
{
    CHECK(kinds_of(
              page_of("const char* a = \"b\"\n  \"c\";\n__global__\nvoid k() {}\n" + tiny_program,
                      "a.txt")) == "1 program");
}

TEST_CASE("a page that is too deep or too long is refused")
{
    std::string deep;
    std::string many;
    for (int count = 0; count < 1100; ++count) {
        deep += "<div>";
        many += fenced("cuda");
    }
    CHECK_THROWS_WITH(page_of(deep, "a.html"), doctest::Contains{"nested deeper than 1000"});
    CHECK_THROWS_WITH(page_of(many), doctest::Contains{"more than 500 programs"});
}

} // namespace
} // namespace cuconform::tests
