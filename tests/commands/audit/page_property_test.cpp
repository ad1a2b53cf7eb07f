#include "base/os/files.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/pages.hpp"
#include "fuzz/any_page.hpp"
#include "support/records.hpp"

#include <fmt/format.h>

#include <random>

namespace cuconform::tests {
namespace {

std::string random_program(std::mt19937& random)
{
    constexpr std::array statements{"int a = b < c && d > e;",
                                    "",
                                    "puts(\"} <pre> ``` 编程\");",
                                    "// int main() { 编程",
                                    "k<<<1, 2>>>(&a);",
                                    "if (a) { a--; }"};
    std::string program = "int main()\n{\n";
    for (auto count = random() % 8; count > 0; --count) {
        program += fmt::format("    {}\n", statements.at(random() % statements.size()));
    }
    return program + "}\n";
}

TEST_CASE("a program comes out of any wrapping as it went in, at its own line")
{
    for (unsigned seed = 0; seed < 60; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        const std::string program = random_program(random);
        const std::size_t above = random() % 5;
        std::string escaped;
        for (const char byte : program) {
            escaped +=
                byte == '<' || byte == '&' ? fmt::format("&#{};", int{byte}) : std::string{byte};
        }
        std::string numbered;
        for (const audit::page::Line& line : audit::page::numbered_lines(program, 1)) {
            numbered += fmt::format("{:2}: {}\r\n", line.number, line.text);
        }
        for (const auto& [name, text] :
             {std::pair{"a.md", "```\n" + program + "```\n"},
              {"a.html", "<pre>\n" + escaped + "</pre>\n"},
              {"a.txt", "Here is the code.\n" + program + "And so it ends.\n"},
              {"a.txt", "代码如下\r\n" + numbered}}) {
            const audit::page::Page page = page_of(std::string(above, '\n') + text, name);
            REQUIRE(kinds_of(page) == fmt::format("{} program", above + 2));
            CHECK(text_of(page) == program);
        }
    }
}

TEST_CASE("a damaged page is read or refused, and never more")
{
    const std::filesystem::path folder = CUCONFORM_SOURCE_DIR "/tests/tutorials";
    const std::string whole =
        os::read_file(folder / "building.md") + os::read_file(folder / "running.md") +
        "<pre><li>“a<br></pre>\n1\n2\nlisting-0(2): error: \"require\" is undefined\n";
    for (unsigned seed = 0; seed < 100; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        std::string bytes;
        for (int piece = 0; piece < 8; ++piece) {
            const std::size_t start = random() % whole.size();
            bytes += whole.substr(start, random() % 200);
        }
        for (const char* name : {"a.md", "a.html", "a.txt"}) {
            CHECK_NOTHROW(try_as_page(bytes, folder / name));
        }
    }
}

} // namespace
} // namespace cuconform::tests
