#include "commands/audit/pages.hpp"
#include "support/records.hpp"

#include <algorithm>

// What a page's listings add up to: definitions, headers, commands and output.
namespace cuconform::tests {
namespace {

TEST_CASE("an outline knows what a listing defines")
{
    const audit::page::Outline outline = audit::page::outline_of(
        "#define A(x) \\\n #x\nstruct B { int no; };\ntypedef struct { int no; } C;\nenum D { E, F "
        "= 2 };\n"
        "template <class T = int> __global__ void __launch_bounds__(1) G(T no) {}\n"
        "const int H = no, *I[2] = {};\nusing J = int;\nno(1);\nno = 2;\nfor (;;) { int no; }\n");
    std::string names;
    for (const audit::page::Item& item : outline.items) {
        for (const std::string& name : item.names) {
            names += name;
        }
    }
    CHECK(names == "ABCDEFGHIJ");
    CHECK(outline.items.front().last_row == 1);
    CHECK(outline.items.back().kind == audit::page::ItemKind::statement);
}

TEST_CASE("output is surely a program's only if that program alone printed it")
{
    const auto has_output = [](const std::string& after) {
        const audit::page::Page page = page_of(fenced("cuda") + after);
        return std::ranges::count(page.programs.at(0).outputs, audit::page::Certainty::certain,
                                  &audit::page::ShownOutput::certainty) > 0;
    };
    CHECK(has_output(fenced("", "42\n")));
    CHECK(has_output("You should see:\n" + fenced("text", "42\n")));
    CHECK(has_output("输出：\n" + fenced("bash", "42\n")));
    CHECK(has_output(fenced("sh", "nvcc a.cu \\\n -o a && ./a\n") + fenced("", "42\n")));
    CHECK(has_output(fenced("", "$ nvcc a.cu\nwarning\n$ ./a.out\n42\n")));
    CHECK(has_output(fenced("", "C:\\work> a.exe\n42\n")));
    CHECK(has_output(fenced("", "bash-4.2$ CUDA_VISIBLE_DEVICES=0 ./a\n42\n")));
    CHECK(has_output(fenced("", "$nvcc -run a.cu\n42\n")));
    CHECK(has_output(fenced("cuda", "return 0;\n") + "The result is:\n" + fenced("", "42\n")));
    CHECK(has_output(fenced("sh", "cd build\n") + "It prints:\n" + fenced("", "42\n")));
    CHECK(has_output(fenced("", "echo 6 7 | ./a\n42\n")));
    CHECK_FALSE(has_output(fenced("", "$ ./a\n") + fenced("", "$ nvcc -DN=2 a.cu\n$ ./a\n42\n")));
    CHECK_FALSE(has_output("It finds its result with this formula:\n" + fenced("", "a + b\n")));
    CHECK_FALSE(has_output(fenced("sh", "./a 2\n./a 5\n") + fenced("", "2\n5\n")));
    CHECK_FALSE(has_output("The layout is:\n" + fenced("text", "a | b\n")));
    CHECK_FALSE(has_output(fenced("", "$ nvprof ./a.out\n42\n")));
    CHECK_FALSE(has_output(fenced("", "$ ./a.out | head -1\n42\n")));
    CHECK_FALSE(
        has_output(fenced("cuda", "k<<<2, 2>>>();\n") + "Now it prints\n" + fenced("", "42\n")));
    CHECK_FALSE(has_output("<!-- cuconform: skip -->\n" + fenced("output", "42\n")));
}

TEST_CASE("a header may be another listing")
{
    const audit::page::Page page = page_of(
        fenced("cpp", "// util.h\nint one;\n") + "Now `util.h` has:\n" +
        fenced("cpp", "int two;\n") + fenced("cuda", "#include \"../util.h\"\n" + tiny_program));
    CHECK(page.headers == audit::page::Headers{{{2, 0}, 1}});
}

TEST_CASE("a program takes nothing that belongs to another")
{
    const audit::page::Page page =
        page_of("From `cuda_runtime.h`:\n" + fenced("cuda", "int f();\n") +
                fenced("cuda", "#include \"cuda_runtime.h\"\n" + tiny_program) +
                fenced("sh", "nvcc -DN=5 a.cu\n") + fenced("cuda"));
    CHECK(page.headers.empty());
    CHECK(page.programs.at(0).nvcc_command == 2);
    CHECK_FALSE(page.programs.at(1).nvcc_command);
}

} // namespace
} // namespace cuconform::tests
