#include "base/input_error.hpp"
#include "base/os/files.hpp"
#include "commands/audit/pages.hpp"
#include "support/records.hpp"

namespace cuconform::tests {
namespace {

TEST_CASE("a page is read in the encoding that it or the user declares")
{
    using namespace std::string_literals;
    const auto comment_of = [](const std::string& bytes, const std::string& encoding = "") {
        return text_of(audit::page::parse_page(bytes, "a.txt", {.encoding = encoding}));
    };
    CHECK(comment_of("\xef\xbb\xbf// 编程\r\n", "Big5") == "// 编程\n");
    CHECK(comment_of("\xff\xfe/\0/\0\x16\x7f\n\0"s) == "//编\n");
    CHECK(comment_of("\xfe\xff\0/\0/\x7f\x16"s) == "//编\n");
    CHECK(comment_of("/\0/\0\x16\x7f\n\0"s, "UTF-16LE") == "//编\n");
    CHECK(comment_of("// \xb1\xe0\xb3\xcc\r", "gb2312") == "// 编程\n");
    CHECK(comment_of("// \xa4\xa4\xa4\xe5", "Big5") == "// 中文\n");
    CHECK(comment_of("// \xc4\xc1", "KOI8-R") == "// да\n");
    CHECK(comment_of("// \x93it\x94s", "ISO-8859-1") == "// “it”s\n");
    CHECK(text_of(page_of("<meta charset=shift_jis><pre>// \x82\xa0~\\</pre>", "a.html")) ==
          "// あ~\\\n");
    CHECK(page_of("Thus:\n" + fenced("html", "<meta charset=big5>\n")).facts.encoding == "UTF-8");
}

TEST_CASE("a page that declares no encoding is read right or refused")
{
    using namespace std::string_literals;
    const auto comment_of = [](const std::string& bytes) {
        return text_of(page_of(bytes, "a.txt"));
    };
    CHECK(
        comment_of("// \xbd\xe1\xb9\xfb\xd5\xfd\xc8\xb7\xa3\xac\xbc\xc6\xcb\xe3\xcd\xea\xb3\xc9") ==
        "// 结果正确，计算完成\n");
    CHECK(
        comment_of("// \xb0\xf5\xa6\xe6\xa6\xa8\xa5\x5c\xa1\x41\xa7\x41\xa6\x6e\xa5\x40\xac\xc9") ==
        "// 執行成功，你好世界\n");
    CHECK(comment_of("// \xf2\xc5\xda\xd5\xcc\xd8\xd4\xc1\xd4 \xd7\xc5\xd2\xce\xd9\xca") ==
          "// Результат верный\n");
    CHECK(comment_of("// \x93it\x94s") == "// “it”s\n");
    CHECK(comment_of("/\0/\0\x16\x7f\n\0"s) == "//编\n");
    CHECK_THROWS_WITH(page_of("\x89PNG\0\0\0\r"s), doctest::Contains{"name its encoding"});
    CHECK_THROWS_WITH(page_of("<meta charset=shift_jis>\x82", "a.html"),
                      doctest::Contains{"not text in CP932"});
    CHECK_THROWS_WITH(page_of("%PDF-1.7"), doctest::Contains{"it is a PDF"});

    const os::TemporaryFolder folder;
    os::write_atomically(folder.path() / "a.h", "\xff\xfe/");
    CHECK_THROWS_WITH(
        audit::page::parse_page(fenced("cuda", "#include \"a.h\"\n"), folder.path() / "a.md", {}),
        doctest::Contains{"line 2 takes in a.h: it is not text in UTF-16"});
}

} // namespace
} // namespace cuconform::tests
