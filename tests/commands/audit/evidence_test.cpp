#include "commands/audit/auditing.hpp"

#include <fmt/format.h>

#include <random>

namespace cuconform::tests {
namespace {

std::string block_of(const std::string& tag, const std::string& text)
{
    return "```" + tag + "\n" + text + "\n```\n";
}

/// At line 2, and three lines long with its fences.
const std::string prints_total = block_of("cpp", R"(int main() { printf("total %d\n", 7); })");

const Argv on_host{"--run", "--no-gpu"};

TEST_CASE_FIXTURE(Auditing, "a page with no program to check does not pass")
{
    os::write_atomically(scratch() / "drawn.html", "<html><div></div><script src=x.js></script>");
    os::write_atomically(scratch() / "good.md", prints_total);
    const os::Finished drawn = audit({"good.md", "drawn.html"});
    CHECK(drawn.ending.code == 3);
    CHECK_HAS(drawn.out, "Not checked: 1 page (drawn.html): no listing was found");
    CHECK_HAS(os::read_file(scratch() / "out/audit.html"), "Not checked: 1 page (drawn.html)");
    CHECK_HAS(os::read_file(scratch() / "out/junit.xml"), "<error message=\"no listing was found");
    CHECK(audit_code("cudaFree(p);").ending.code == 3);
    CHECK(audit_page(prints_total + "\n{% include samples/next.cu %}\n").ending.code == 3);
    CHECK(audit_page(prints_total + block_of("cdua", "int main() { oops; }")).ending.code == 3);

    const std::string skipped = "int main() { oops } // cuconform: skip";
    CHECK(audit_code(skipped).ending.code == 3);
    CHECK(audit_code(skipped, {"good.md"}).ending.code == 0);
}

TEST_CASE_FIXTURE(Auditing, "fragments, diagrams and other commands' output leave a page green")
{
    const os::Finished finished =
        audit_page(prints_total + "The threads line up so:\n" + block_of("", "t0 --> t1") +
                       block_of("console", "$ nvidia-smi -L\nGPU 0: some card") +
                       block_of("cuda", "__global__ void k(int* p) { *p = n; }") +
                       block_of("cuda", "int main() {\n    ...\n    use(p);\n}") +
                       block_of("python", "import os"),
                   on_host);
    CHECK(finished.ending.code == 0);
    CHECK_HAS(finished.out, "Left out: 2 fragments (in no program); 3 listings (commands or other "
                            "text); 1 output (of another command).\nNo findings.");
}

TEST_CASE_FIXTURE(Auditing, "a comment does not hide a program's mistake")
{
    CHECK(
        audit_code("int main() {\n int width = 1;\n // ... later\n return widht;\n}").ending.code ==
        1);
    CHECK_HAS(findings_at(2), "5 build: identifier \"widht\" is undefined");
    CHECK(audit_code("int main() {\n int a = b;\n // ... the rest\n}").ending.code == 1);
}

TEST_CASE_FIXTURE(Auditing, "a command that nvcc refuses is a finding")
{
    const std::string program = block_of("cuda", "int main() {}");
    const auto with = [&](const std::string& options) {
        return audit_page(program + block_of("sh", "nvcc " + options + " a.cu")).ending.code;
    };
    CHECK(with("-arch=sm_30") == 1);
    CHECK_HAS(findings_at(5), "refuses sm_30");
    CHECK(listing_at(2)["build"] == "repaired");
    CHECK(with("-gencode arch=compute_30,code=sm_30 -gencode arch=compute_75,code=sm_75") == 1);
    CHECK(with("--lineinfos") == 1);
    CHECK_HAS(findings_at(5), "Unknown option '--lineinfos'");
    CHECK(with("-std=c++19") == 1);
    CHECK(with("-arch=sm_990") == 3);
    CHECK(with("-arch=sm_XX -Xcompiler -Wall -lineinfo -o a") == 0);
}

TEST_CASE_FIXTURE(Auditing, "a program is built for the page's architecture")
{
    const std::string hopper = block_of(
        "cuda",
        R"(__global__ void k() { asm("wgmma.commit_group.sync.aligned;"); } int main() {})");
    CHECK(audit_page(hopper + block_of("sh", "nvcc -arch sm_90a a.cu")).ending.code == 0);
    CHECK(listing_at(2)["repairs"] == Strings{"passed -gencode=arch=compute_90a,code=sm_90a"});
    CHECK(audit_page(hopper + block_of("sh", "nvcc -gencode arch=compute_90a,code=sm_90a a.cu"))
              .ending.code == 0);
    CHECK(listing_at(2)["build"] == "ok");
    CHECK(audit_page(hopper, {"--arch", "sm_90a"}).ending.code == 0);

    const std::string ampere = block_of(
        "cuda", "__global__ void k(int* p) { *p = __reduce_max_sync(1, 2); } int main() {}");
    CHECK(audit_page(ampere + block_of("sh", "nvcc -arch=native a.cu")).ending.code == 0);
    CHECK(listing_at(2)["build"] == "ok");
    CHECK(audit_page(ampere).ending.code == 0);
    CHECK(listing_at(2)["repairs"] == Strings{"passed -arch=sm_90"});
    CHECK(audit_page(ampere + block_of("sh", "nvcc -arch=sm_75 a.cu")).ending.code == 1);
}

TEST_CASE_FIXTURE(Auditing, "a compiler that fails by itself is no finding, and is not cached")
{
    // The host compiler answers for its version, and fails to compile while the file is there.
    os::write_atomically(scratch() / "bin/g++",
                         fmt::format(R"(#!/bin/sh
case "$*" in *.cu*) if [ -f {0}/trouble ]; then cat {0}/trouble >&2; exit 1; fi;; esac
exec {1} "$@"
)",
                                     scratch().string(), CUCONFORM_HOST_COMPILER));
    permissions(scratch() / "bin/g++", std::filesystem::perms::owner_all);
    os::write_atomically(scratch() / "page.md",
                         block_of("cuda", "int main() {}") +
                             block_of("cuda", "int main() { oops; } // cuconform: fails-to-build"));
    const auto audited = [&] {
        return call({"CUDAHOSTCXX=" + (scratch() / "bin/g++").string(), CUCONFORM_PROGRAM, "audit",
                     "page.md", "--no-sandbox", "--cache", "cache", "--out", "out"},
                    "env")
            .ending.code;
    };
    for (const char* trouble : {"listing-0(1): catastrophic error: out of memory\n",
                                "crt/host_config.h:9:2: error: #error unsupported version\n", ""}) {
        CAPTURE(trouble);
        os::write_atomically(scratch() / "trouble", trouble);
        CHECK(audited() == 3);
        CHECK_HAS(standing_at(2), "unchecked: ");
        CHECK_HAS(standing_at(5), "unchecked: ");
    }
    std::filesystem::remove(scratch() / "trouble");
    CHECK(audited() == 0);
}

TEST_CASE_FIXTURE(Auditing, "shown output is compared under any tag, and in any language")
{
    const auto code_for = [&](const std::string& lead, const std::string& tag, const char* shown) {
        return audit_page(prints_total + lead + "\n" + block_of(tag, shown), on_host).ending.code;
    };
    const std::string fragment = block_of("cpp", "printf(format, sum);") + "It prints:";
    for (const auto& [lead, tag, if_wrong] :
         {std::tuple<std::string, std::string, int>{"Output:", "yaml", 1},
          {"程式的輸出：", "", 1},
          {"Output:", "ruby", 3},
          {"Ohjelma tulostaa:", "", 3},
          {fragment, "", 3}}) {
        CAPTURE(if_wrong);
        CHECK(code_for(lead, tag, "total 7") == 0);
        CHECK(listing_at(2)["output_matches"] == true);
        CHECK(code_for(lead, tag, "sum: 8") == if_wrong);
    }
    CHECK(code_for("And there we have it.", "bash", "total 8") == 3);
    CHECK(code_for("<!-- cuconform: skip -->", "output", "total 8") == 0);
}

TEST_CASE_FIXTURE(Auditing, "a program gets the input and the arguments of each of its commands")
{
    const std::string program = block_of(
        "cpp",
        R"(int main(int c, char**) { int n; if (scanf("%d", &n) != 1) return 1; printf("%d\n", n * c); })");
    const auto code_for = [&](const std::string& session) {
        return audit_page(program + block_of("console", session), on_host).ending.code;
    };
    os::write_atomically(scratch() / "six.txt", "6\n");
    CHECK(code_for("$ echo 3 | ./p\n3\n$ ./p x <<< 5\n10\n$ ./p x y < six.txt\n18") == 0);
    CHECK(standing_at(10) == "fine");
    CHECK(code_for("$ echo 3 | ./p\n3\n$ printf '5\\n' | ./p x\n11") == 1);
    CHECK(findings_at(2) == "8 output: the page shows `11`, and the program printed `10`\n");
    CHECK(code_for("$ seq 3 | ./p\n1") == 3);
    CHECK_HAS(standing_at(2), "unchecked: it reads standard input");
    CHECK(code_for("$ echo 3 | ./p | tr 3 4\n4") == 3);
    CHECK(audit_page("<!-- cuconform: input 9 -->\n" + program + block_of("", "9"), on_host)
              .ending.code == 0);
}

TEST_CASE_FIXTURE(Auditing, "a good page with one listing spoiled or removed never passes")
{
    const std::vector<std::string> good{
        block_of("cpp",
                 "int seven() { return 7; }\nint main() { printf(\"mean %d.5\\n\", seven()); }"),
        "It prints:\n" + block_of("", "mean 7.5"),
        block_of("cpp", R"(int main(int c, char**) { printf("error at time 2: 0.%d\n", c); })"),
        block_of("console", "$ ./p\nerror at time 2: 0.1"),
        block_of("console", "$ ./p x\nerror at time 2: 0.2")};
    const auto code_of = [&](const std::vector<std::string>& parts) {
        std::string text;
        for (const std::string& part : parts) {
            text += part;
        }
        return audit_page(text, on_host).ending.code;
    };
    REQUIRE(code_of(good) == 0);
    for (unsigned seed = 0; seed < 20; ++seed) {
        std::mt19937 random{seed};
        std::vector<std::string> parts = good;
        std::string& part = parts.at(seed % parts.size());
        const std::size_t last_line = part.rfind('\n', part.size() - 6) + 1;
        if (!part.starts_with("```cpp")) {
            const std::size_t at = last_line + (random() % (part.size() - 5 - last_line));
            part.insert(at, 1, static_cast<char>('1' + (random() % 9)));
        } else if (seed < parts.size()) {
            part.clear();
        } else {
            part.erase(part.find_first_of(std::array{"{", "}", ";"}.at(random() % 3)), 1);
        }
        CAPTURE(part);
        const int code = code_of(parts);
        CHECK((code == 1 || code == 3));
    }
}

} // namespace
} // namespace cuconform::tests
