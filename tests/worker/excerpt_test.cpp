#include "base/os/files.hpp"
#include "support/records.hpp"
#include "worker/source/excerpt.hpp"

#include <array>

namespace cuconform::tests {
namespace {

TEST_CASE("a claim's code comes with the definitions that it uses and no others")
{
    const std::string size = "constexpr int size = 4;\n";
    const std::string kernel = R"(/// Fills.
template <int step = 1>
__global__ void __launch_bounds__(32) fill(int* out)
{
    out[0] = size;

    out[1] = step;
}
)";
    const std::string claim = R"x(CLAIM(
    "a.wanted", .says = "Not about unused.", .needs = {only_in_the_head()})
{
    fill<<<1, 1>>>(compile(R"(

int unused;
)")); // nor unused
}
)x";
    const os::TemporaryFolder folder;
    os::write_atomically(folder.path() / "sizes.hpp", "#pragma once\n\n" + size);
    os::write_atomically(
        folder.path() / "topic.cu",
        "#include \"kit/kit.hpp\"\n#include \"sizes.hpp\"\n\nnamespace {\n\n" + kernel +
            "\nvoid unused() {}\n\nauto only_in_the_head() {}\n\n} // namespace\n\n" +
            "CLAIM(\"a.wanted-not\")\n{\n}\n\n" + claim);
    CHECK(source::excerpt(folder.path() / "topic.cu", "a.wanted") ==
          size + "\n" + kernel + "\n" + claim);
    CHECK(source::excerpt(folder.path() / "topic.cu", "a.absent") == "");
}

TEST_CASE("a row's code holds that row and what its call uses and no other row")
{
    const std::string macro = "#define TWICE(value) (2 * (value))\n";
    const std::string check = "void check(int value)\n{\n}\n";
    const std::string first = "ROW(\"a.rows.first\", check(1), .says = only_in_the_head());\n";
    const std::string second = R"(// About the second.
ROW(
    "a.rows.second", check([] {
        run();

        return TWICE(2);
    }()),
    .says = "Two.");
)";
    const os::TemporaryFolder folder;
    const auto file = folder.path() / "topic.cu";
    os::write_atomically(file, macro + "\n" + check + "\nauto only_in_the_head() {}\n\n" +
                                   "TABLE(.remark = only_in_the_head());\n" + first + second +
                                   "ROW(\"a.rows.third\", check(3), .says = \"Three.\");\n");
    CHECK(source::excerpt(file, "a.rows.first") == check + "\n" + first);
    CHECK(source::excerpt(file, "a.rows.second") == macro + "\n" + check + "\n" + second);
    CHECK(source::excerpt(file, "a.rows") == "");
}

TEST_CASE("an excerpt has the aliases of namespaces that it uses, and the kit's further headers")
{
    const std::string wanted = "namespace cg = cooperative_groups;\n\n"
                               "ROW(\"a.row\", cg::sync(), .says = \"One.\");\n";
    const std::string includes = "#include \"kit/gpu/math.cuh\"\n#include <mma.h>\n";
    const os::TemporaryFolder folder;
    os::write_atomically(folder.path() / "topic.cu",
                         includes + "\nnamespace other = std;\n\n" + wanted);
    CHECK(source::excerpt(folder.path() / "topic.cu", "a.row") == wanted);
    CHECK(source::includes_of(folder.path() / "topic.cu") == includes);
}

TEST_CASE("an excerpt does not depend on how namespaces and lines are opened and closed")
{
    const std::string helper = "int twice(int value)\n{\n\treturn 2 * value; // {\n}\n";
    const std::string row = "ROW(\"a.row\", twice(1), .says = \"One.\");\n";
    const os::TemporaryFolder folder;
    for (const auto& [name, before, after] :
         {std::array{"bare.cu", "namespace {\n", "}\n\n"},
          std::array{"apart.cu", "namespace\n{\n", "\n}  /* own */\n\n"},
          std::array{"saved.cu", "\xEF\xBB\xBFnamespace { \r\n", "}\r\n \r\n"}}) {
        CAPTURE(name);
        os::write_atomically(folder.path() / name,
                             std::string{before}.append(helper).append(after).append(row));
        CHECK(source::excerpt(folder.path() / name, "a.row") ==
              std::string{helper}.append("\n").append(row));
    }
}

TEST_CASE("a header of helpers is taken in from any folder, and a library's stays an include")
{
    const os::TemporaryFolder folder;
    const std::string includes = "#include \"../library.hpp\"\n#include \"kit/kit.hpp\"\n";
    const std::string row = "ROW(\"a.row\", one() + two(), .says = \"Three.\");\n";
    os::write_atomically(folder.path() / "helpers.hpp", "#include \"kit/kit.hpp\"\n\nint one();\n");
    os::write_atomically(folder.path() / "library.hpp", "int two();\n");
    const auto file = folder.path() / "a/topic.cu";
    os::write_atomically(file, includes + "#include \"../helpers.hpp\"\n\n" + row);
    CHECK(source::excerpt(file, "a.row") == "int one();\n\n" + row);
    CHECK(source::includes_of(file) == includes);
}

TEST_CASE("a raw string with a delimiter keeps every line")
{
    const std::string wanted =
        "auto code = R\"c(puts(\"()\");\n\n#include <x.h>\n}\nint y;)c\";\n\n"
        "ROW(\"a.row\", build(code), .says = \"One.\");\n";
    const os::TemporaryFolder folder;
    os::write_atomically(folder.path() / "topic.cu", wanted);
    CHECK(source::excerpt(folder.path() / "topic.cu", "a.row") == wanted);
}

TEST_CASE("an excerpt has what a macro uses, also if that is defined after the macro")
{
    const std::string wanted = "#define CHECK_TWICE(value) check(2 * (value))\n\n"
                               "int limit = 3;\n\n"
                               "void check(int value)\n{\n    use(limit);\n}\n\n"
                               "ROW(\"a.row\", CHECK_TWICE(1), .says = \"One.\");\n";
    const os::TemporaryFolder folder;
    os::write_atomically(folder.path() / "topic.cu", wanted + "\nvoid check() {}\n");
    CHECK(source::excerpt(folder.path() / "topic.cu", "a.row") == wanted);
}

} // namespace
} // namespace cuconform::tests
