#include "base/os/descriptor.hpp"
#include "commands/audit/auditing.hpp"

#include <fmt/format.h>
#include <netinet/in.h>
#include <nlohmann/json.hpp>
#include <pugixml.hpp>
#include <sys/socket.h>

namespace cuconform::tests {
namespace {

const std::string tutorials = CUCONFORM_SOURCE_DIR "/tests/tutorials/";

TEST_CASE_FIXTURE(Auditing, "audit builds, joins and repairs a page's programs")
{
    const os::Finished first = audit({tutorials + "building.md"});
    CHECK(first.ending.code == 1);
    CHECK_HAS(first.out, "1 finding in 1 listing. The audit is incomplete: 1 program could not");
    CHECK_HAS(first.out, "1 program (marked skip); 5 runs (no --run).");
    CHECK(listing_at(6)["kind"] == "fragment");
    CHECK(listing_at(15)["build"] == "repaired");
    CHECK(listing_at(15)["repairs"] == Strings{"replaced curly quotes, first at line 19",
                                               "added #include <vector>, for vector",
                                               "added #include <iostream>, for cout",
                                               "took require from the listing at line 6"});
    CHECK(listing_at(31)["build"] == "ok");
    CHECK(listing_at(31)["parts"] == std::vector{26});
    CHECK(listing_at(31)["flags"] == Argv{"-arch=sm_75", "-DSTEPS=2"});
    CHECK(listing_at(42)["build"] == "failed");
    CHECK(findings_at(42) ==
          "42 build: identifier \"undeclared\" is undefined (at code/broken.cu:3)\n");
    CHECK(listing_at(47)["findings"][0]["expected"] == true);
    CHECK(listing_at(53)["skipped"] == true);
    CHECK(listing_at(59)["repairs"] == Strings{"passed -extended-lambda"});
    CHECK(listing_at(72)["build"] == "ok");
    CHECK(listing_at(89)["build"] == "repaired");
    CHECK(standing_at(6) == "fine");
    CHECK_HAS(standing_at(93), "unchecked: identifier \"buffer\" is undefined, and a `...`");
    CHECK(listing_at(15)["cached"] == false);
    CHECK_FALSE(exists(scratch() / "owned"));

    const os::Finished again = audit({tutorials + "building.md", "--format", "junit"});
    CHECK(listing_at(15)["cached"] == true);
    CHECK(listing_at(15)["build"] == "repaired");
    pugi::xml_document junit;
    REQUIRE(junit.load_string(again.out.c_str()));
    CHECK(junit.select_nodes("/testsuites[@name='cuconform']//testcase").size() == 9);
    CHECK(junit.select_nodes("//testsuite[@errors=1]/testcase[@line=93]/error").size() == 1);
    CHECK(junit.select_nodes("//testsuite[@failures=1][@skipped=1]/testcase[@line=42]/failure")
              .size() == 1);
    CHECK_HAS(os::read_file(scratch() / "out/audit.html"), "std::vector&lt;int&gt; values");
}

TEST_CASE_FIXTURE(Auditing, "audit --run reports what each program does")
{
    CHECK(audit({tutorials + "running.md", "--run", "--no-gpu"}).ending.code == 1);
    CHECK(listing_at(4)["run"] == "passed");
    CHECK(listing_at(4)["output_matches"] == true);
    CHECK(findings_at(15) ==
          "18 cuda-error: cudaRuntimeGetVersion gave cudaErrorInvalidValue, which the program "
          "ignores\n"
          "27 output: the page shows `sum = 4`, and the program printed `sum = 3`\n");
    CHECK(findings_at(30) == "34 crash: it crashed with SIGSEGV\n");
    CHECK(listing_at(30)["findings"][0]["expected"] == true);
    CHECK_HAS(findings_at(39), "42 arguments: ");
    CHECK(listing_at(47)["run"] == "needs-gpu");

    const os::Finished wanting_gpu = audit({tutorials + "running.md", "--run"});
    CHECK(wanting_gpu.ending.code == 1);
    CHECK_HAS(wanting_gpu.out, "The audit is incomplete: 1 program could not be checked.");
    CHECK(standing_at(47) == "unchecked: there is no usable GPU");
    CHECK(stored()["complete"] == false);
    CHECK_HAS(os::read_file(scratch() / "out/junit.xml"), "errors=\"1\"");
}

TEST_CASE_FIXTURE(Auditing, "an audited program sees no file, variable or socket of the user's")
{
    if (!has_sandbox()) {
        MESSAGE("SKIPPED: bubblewrap does not work here; AppArmor may deny it user namespaces");
        return;
    }
    const os::Descriptor server{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
    if (!server.is_open()) {
        os::throw_errno("cannot make a socket");
    }
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    socklen_t size = sizeof address;
    REQUIRE(bind(server.number(), reinterpret_cast<sockaddr*>(&address), size) == 0);
    REQUIRE(listen(server.number(), 1) == 0);
    REQUIRE(getsockname(server.number(), reinterpret_cast<sockaddr*>(&address), &size) == 0);
    const std::string code = fmt::format(R"(#include <cstdio>
#include <netinet/in.h>
int main() {{
#if __has_include(<{0}>)
    puts("header");
#endif
    if (fopen("{0}", "r")) puts("file");
    if (getenv("CUCONFORM_TEST_SCRATCH")) puts("variable");
    sockaddr_in server{{AF_INET, {1}, {{htonl(INADDR_LOOPBACK)}}}};
    if (connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&server, sizeof server) == 0) puts("socket");
    if (fopen("scratch", "w")) puts("own folder");
}})",
                                         (scratch() / "page.md").string(), address.sin_port);

    CHECK(audit_code(code, {"--run", "--no-gpu", "--no-sandbox"}).ending.code == 0);
    CHECK(listing_at(2)["printed"] == "header\nfile\nsocket\nown folder\n");
    CHECK(audit_code(code, {"--run", "--no-gpu"}).ending.code == 0);
    CHECK(listing_at(2)["printed"] == "own folder\n");
}

TEST_CASE_FIXTURE(Auditing,
                  "audit stops a program that hangs, and misses a failure that is promised")
{
    CHECK(audit_code("#include <unistd.h>\nint main() { pause(); }",
                     {"--run", "--no-gpu", "--timeout", "0.5"})
              .ending.code == 1);
    CHECK(findings_at(2) == "2 limit: it ran for more than 500 ms\n");
    CHECK(audit_code("int main() {} // cuconform: fails-to-build").ending.code == 1);
    CHECK_HAS(findings_at(2), "no-failure");
}

TEST_CASE_FIXTURE(Auditing, "audit refuses to build where bubblewrap does not work")
{
    os::write_atomically(scratch() / "page.md", "```cuda\nint main() {}\n```\n");
    os::write_atomically(
        scratch() / "bwrap",
        "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2\nexit 1\n");
    permissions(scratch() / "bwrap", std::filesystem::perms::owner_all);
    const os::Finished refused =
        call({fmt::format("PATH={}:{}", scratch().string(), os::variables()["PATH"]),
              CUCONFORM_PROGRAM, "audit", "page.md", "--no-cache", "--json"},
             "env");
    CHECK(refused.ending.code == 3);
    CHECK_HAS(refused.err, "--no-sandbox");
    CHECK_HAS(refused.err, "AppArmor");
    CHECK(nlohmann::json::parse(refused.out)["listings"][0]["build"].is_null());
}

TEST_CASE_FIXTURE(Auditing, "audit names what is wrong with its input")
{
    os::write_atomically(scratch() / "large.md", std::string((8U << 20U) + 1, 'a'));
    expect_bad_input(audit({"large.md"}), "cannot read the page large.md: it is larger than 8 MiB");
    expect_bad_input(audit({"absent.md"}), "absent.md: No such file");
    expect_bad_input(audit_code("int main() {}", {"--root", "absent"}), "--root absent");
    expect_bad_input(audit_code("int main() {}", {"--nvcc", "absent"}), "not a working nvcc");
    expect_bad_input(audit_code("int main() {}", {"--toolkit", "9.9"}), "this machine has nvcc");
    expect_bad_input(audit_code("int main() {}", {"--arch", "sm_1;id"}), "builds for");
    expect_bad_input(audit_code("int main() {}", {"--arch", "sm_80a"}), "builds for");
    expect_bad_input(audit_code("// \xa4\xa4", {"--encoding", "UTF-8"}),
                     "not text in UTF-8; name its encoding, as in --encoding");
    expect_bad_input(audit_code("int main() {}", {"--encoding", "runes"}),
                     "no encoding called runes");
}

} // namespace
} // namespace cuconform::tests
