#include "base/input_error.hpp"
#include "commands/audit/auditing.hpp"
#include "commands/audit/pages.hpp"
#include "commands/audit/watch.hpp"

namespace cuconform::tests {
namespace {

nlohmann::json code_cell(const std::string& source, const std::string& printed = "")
{
    nlohmann::json cell{{"cell_type", "code"}, {"source", source}};
    if (!printed.empty()) {
        cell["outputs"].push_back({{"output_type", "stream"}, {"text", Strings{printed}}});
    }
    return cell;
}

std::string notebook_of(const std::vector<nlohmann::json>& cells)
{
    return nlohmann::json{{"nbformat", 4}, {"cells", cells}}.dump();
}

std::string printing(const std::string& word)
{
    return "#include <cstdio>\nint main() { puts(\"" + word + "\"); }\n";
}

std::string refusal_of_notebook(const std::string& text)
{
    try {
        page_of(text, "a.ipynb");
    } catch (const InputError& error) {
        return error.what();
    }
    return "";
}

TEST_CASE("a notebook's commands and outputs go to the program that they name")
{
    const audit::page::Page page = page_of(
        notebook_of({code_cell("%%writefile a.cu\n" + printing("a"), "Writing a.cu\n"),
                     code_cell("%%writefile src/b.cu\n" + printing("b")),
                     code_cell("!nvcc -O2 -o /tmp/first a.cu # build"),
                     code_cell("%%shell\nnvcc src/b.cu\n./a.out 7",
                               "\x1b[01msrc/b.cu(2)\x1b[0m: warning #177-D: unused\r\n"
                               "  int x;\r\n      ^\r\n\r\nb\r\n"),
                     code_cell("!/tmp/first", "a\n"),
                     code_cell("!date\n!/tmp/first", "Monday\na\n"), code_cell("print(1)", "1\n")}),
        "a.ipynb");
    REQUIRE(page.programs.size() == 2);
    for (const audit::page::Program& program : page.programs) {
        REQUIRE(program.outputs.size() == 1);
        CHECK(program.outputs[0].certainty == audit::page::Certainty::certain);
    }
    CHECK(text_of(page, page.programs[0].outputs[0].listing) == "a\n");
    CHECK(text_of(page, page.programs[0].nvcc_command.value_or(0)).starts_with("$ nvcc -O2"));
    CHECK(text_of(page, page.programs[1].outputs[0].listing) == "b\n");
    CHECK(page.programs[1].run.arguments == Argv{"7"});
    CHECK(page.facts.cells.place(page.listings[1].block.line) == "cell 2:2");
}

TEST_CASE("a header that is one long macro is code, also where a page quotes its cell")
{
    const audit::page::Page page =
        page_of("```\n%%writefile a.h\n#define A \\\n do \\\n f() \\\n while (0)\n```\n"
                "```\n%%cuda\n#include \"a.h\"\nint main() {}\n```\n");
    CHECK(kinds_of(page) == "3 fragment, 10 program");
    CHECK(page.headers.size() == 1);
}

TEST_CASE("a malformed notebook is refused with the cause")
{
    CHECK_HAS(refusal_of_notebook(R"({"cells": [)"), "it is not JSON");
    CHECK_HAS(refusal_of_notebook("{\n<<<<<<< HEAD\n"), "merge conflict");
    CHECK_HAS(refusal_of_notebook("[]"), "no list of \"cells\"");
    CHECK_HAS(refusal_of_notebook(R"({"worksheets": []})"), "format 3");
    CHECK_HAS(refusal_of_notebook(notebook_of({code_cell(""), 5})), "cell 2: it lacks");
    CHECK_HAS(refusal_of_notebook(notebook_of({{{"cell_type", "code"}, {"source", {1}}}})),
              "cell 1: its \"source\" is neither");
    CHECK_HAS(refusal_of_notebook(
                  notebook_of({code_cell("a\nb"), code_cell("%%cu\nint x; // cuconform: skipp")})),
              "line 2 of cell 2: ");
}

TEST_CASE_FIXTURE(Auditing, "a finding in a notebook names its cell")
{
    nlohmann::json returning = code_cell("%%cu\n" + printing("two"));
    returning["outputs"].push_back(
        {{"output_type", "execute_result"}, {"data", {{"text/plain", "'three\\n'"}}}});
    os::write_atomically(
        scratch() / "a.ipynb",
        notebook_of({code_cell("%%cuda_group_save -g shared -n \"word.h\"\nconst int one = ONE;"),
                     code_cell("%%cuda -c \"-DONE=1 -maxrregcount=32\"\n#include <cstdio>\n"
                               "#include \"word.h\"\nint main() { printf(\"%d\", one); }",
                               "1\n"),
                     returning}));
    const os::Finished finished = audit({"a.ipynb", "--run", "--no-gpu"});
    CHECK(finished.ending.code == 1);
    CHECK_HAS(finished.out, "a.ipynb:cell 2:2: builds as written, with the listing at cell 1:2; "
                            "runs cleanly; prints what line 5 of cell 2 shows\n"
                            "           dropped from its command: -maxrregcount=32\n");
    CHECK_HAS(finished.out, "a.ipynb:cell 3:4: output: the page shows `three`");
    CHECK(stored()["listings"][4]["findings"][0]["cell"] == 3);
}

TEST_CASE("reStructuredText's literal blocks and tabs are listings, and its comments are not")
{
    const audit::page::Page page = page_of(".. highlight:: cuda\n\n"
                                           "* Like this::\n\n"
                                           "    int main() {}\n\n"
                                           "  That is all.\n\n"
                                           "..\n   .. code-block:: cuda\n\n      int main() {}\n\n"
                                           ".. tabs::\n\n"
                                           "   .. code-tab:: cuda With CUDA\n\n\tint main() {}\n\n"
                                           "   ..  group-tab:: Short\n\n"
                                           "      .. literalinclude:: code/size.h\n"
                                           "         :append: int main() {}\n\n"
                                           ".. math::\n\n   a = b;\n",
                                           "a.rst");
    CHECK(kinds_of(page) == "5 program, 18 program, 22 program");
    CHECK(text_of(page, 0) == "int main() {}\n");
    CHECK(page.listings[0].block.language == "cuda");
}

TEST_CASE("exercises and programs for other models are left out, unless they are CUDA too")
{
    const auto reason = [](const std::string& lead, const std::string& code) {
        return page_of(lead + "\n```cpp\n" + code + "\nint main() {}\n```\n")
            .listings.at(0)
            .left_out;
    };
    CHECK(reason("", "#include \"hip/hip_runtime.h\"") == "for HIP");
    CHECK(reason("", "#  include <CL/sycl.hpp>") == "for SYCL");
    CHECK(reason("",
                 "#if AMD\n#include <hip/hip_runtime.h>\n#else\n#include <cuda_runtime.h>\n#endif")
              .empty());
    CHECK(reason("", "sycl::queue queue;") == "for SYCL");
    CHECK(reason("", "int n = FIXME;") == "an exercise");
    CHECK(reason("", "int n = ???;") == "an exercise");
    CHECK(reason("## Exercise 2", "// TODO: a kernel") == "an exercise");
    CHECK(reason("## Exercise 2", "// A kernel").empty());
    CHECK(reason("## Kernels", "// TODO: a faster one").empty());
    CHECK(reason("", "const char* s = \"FIXME ???\";").empty());
}

TEST_CASE("a status is watched if it is stored and cannot be read")
{
    const auto watched = [](const std::string& body) {
        const audit::page::Page page = page_of("```cuda\nint main() {\n" + body + "\n}\n```\n");
        return contains(
            watched_sources(page, {.units = {{.listings = {0}}}}, audit::Watch::crashes_and_errors)
                .files.at("unit-0.cu"),
            "| cudaFree(p)");
    };
    CHECK(watched("auto code = cudaFree(p);"));
    CHECK(watched("cudaError_t e; for (;;) { e = cudaFree(p); }"));
    CHECK(watched("cudaError_t e = cudaFree(p); f(); e = cudaFree(q); return e;"));
    CHECK_FALSE(watched("cudaError_t e = cudaFree(p); return e;"));
    CHECK_FALSE(watched("cudaError_t e = cudaFree(p); e = e ? e : cudaFree(q); return e;"));
    CHECK_FALSE(watched("cudaError_t e = cudaFree(p); if (q) e = cudaFree(q); return e;"));
    CHECK_FALSE(watched("cudaError_t e; if (p) e = cudaFree(p); else e = f(); return e;"));
    CHECK_FALSE(watched("cudaError_t e; while (!e) { e = cudaFree(p); }"));
    CHECK_FALSE(watched("#define CHECK() assert(!e)\ncudaError_t e = cudaFree(p); CHECK();"));
    CHECK_FALSE(watched("state.e = cudaFree(p);"));
}

TEST_CASE_FIXTURE(Auditing, "one file of a project is not broken for lack of the others")
{
    os::write_atomically(scratch() / "code/main.cu",
                         "#include \"parts.h\"\nint main() { second(); }\n");
    os::write_atomically(scratch() / "code/parts.h", "void first();\nvoid second();\n");
    os::write_atomically(scratch() / "a.rst", ".. literalinclude:: code/parts.h\n   :lines: 1\n\n"
                                              ".. literalinclude:: code/main.cu\n");
    CHECK(audit({"a.rst"}).ending.code == 3);
    CHECK_HAS(standing_at(4), "unchecked: it needs the source or library behind code/parts.h");
}

TEST_CASE_FIXTURE(Auditing, "a folder is a course, whose pages may use a library of the user's")
{
    const auto put = [&](const char* file, const std::string& text) {
        os::write_atomically(scratch() / file, text);
    };
    put("course/README.md", "Welcome.\n");
    put("course/_build/broken.md", "```cuda\nint main() { broken }\n```\n");
    put("outside.md", "```cuda\nint main() { broken }\n```\n");
    create_symlink(scratch() / "outside.md", scratch() / "course/link.md");
    put("course/docs/conf.py", "");
    put("course/docs/day/one.rst", ".. literalinclude:: /../code/one.cu\n");
    put("course/code/one.cu", "#include <their/own.h>\nint main() {\n"
                              "    cudaError_t status = cudaRuntimeGetVersion(nullptr);\n"
                              "    return own();\n}\n");
    put("my $headers/their/own.h", "int own();\n");
    put("my library/own.cpp", "int own() { return 0; }\n");
    REQUIRE(is_success(call({"-shared", "-o", "my library/libown.so", "my library/own.cpp"},
                            CUCONFORM_HOST_COMPILER)
                           .ending));

    CHECK_HAS(audit({"course/docs/day/one.rst"}).out, "--root can allow a wider one");
    put("course/earlier.html",
        "<!DOCTYPE html><title>Audit · cuconform</title><pre>int main() {}</pre>");

    const os::Finished alone = audit({"course"});
    CHECK_LACKS(alone.out, "earlier.html");
    CHECK(alone.ending.code == 3);
    CHECK_HAS(alone.out, "course/docs/day/one.rst:1: it needs a library");

    const Argv flags{"course",     "--include-dir", "my $headers", "--library-dir",
                     "my library", "--library",     "own"};
    const os::Finished built = audit(flags);
    CHECK(built.ending.code == 0);
    CHECK_HAS(built.out, "1 page (no program to check)");

    Argv running = flags;
    running.insert(running.end(), {"--run", "--no-gpu"});
    CHECK(audit(running).ending.code == 1);
    CHECK(findings_at(1) == "1 cuda-error: cudaRuntimeGetVersion gave cudaErrorInvalidValue, which "
                            "the program ignores (at ../../code/one.cu:3)\n");

    expect_bad_input(audit({"my library"}), "holds no Markdown");
    expect_bad_input(audit({"course", "--library", "a;b"}), "give the bare name");
    expect_bad_input(audit({"course", "--include-dir", "absent"}), "no such folder");
}

} // namespace
} // namespace cuconform::tests
