#include "base/os/files.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/cache.hpp"
#include "commands/audit/flags.hpp"
#include "commands/audit/hints.hpp"
#include "commands/audit/junit.hpp"
#include "commands/audit/limits.hpp"
#include "commands/audit/machine_failure.hpp"
#include "commands/audit/output_comparison.hpp"
#include "commands/audit/pages.hpp"
#include "commands/audit/sanitizer.hpp"
#include "commands/audit/view.hpp"
#include "commands/audit/watch.hpp"
#include "model/account.hpp"
#include "support/records.hpp"

#include <csignal>
#include <random>

namespace cuconform::tests {
namespace {

std::string difference_of(const std::string& shown, const std::string& printed,
                          audit::LineOrder order = audit::LineOrder::fixed)
{
    const auto difference = compare_output(audit::page::numbered_lines(shown, 10), printed, order);
    return difference ? std::to_string(difference->line) + ": " + difference->message : "";
}

TEST_CASE("output matches but for white space, addresses and timings")
{
    CHECK(difference_of("a = 1\n\nb\n", "  a=1\r\nb").empty());
    CHECK(difference_of("gpu_time = 1.7\n", "gpu_time = 1.5\n").empty());
    CHECK(difference_of("1 2\n3\n", "1 2 3\n").empty());
    CHECK(difference_of("at 0000020A1B2C3D40\n", "at 0x7f0012345600\n").empty());
    CHECK(
        difference_of("n=4: 1.5 ms, 20 GB/s\nElapsed: 3\n", "n=4: 12 ms, 2e+3 GB/s\nElapsed: 0.1\n")
            .empty());
    CHECK(difference_of("0\n...\n9\n", "0\n9\n5\n9\n").empty());
    CHECK(difference_of("1 2 … 9\n[...]\n", "1 2 3 9\nmore\n").empty());
    CHECK(difference_of("b\na\n", "a\nb\n", audit::LineOrder::any).empty());
}

TEST_CASE("output that differs is shown at the page's line")
{
    CHECK(difference_of("a\nsum 4\n", "a\nsum 3\n") ==
          "11: the page shows `sum 4`, and the program printed `sum 3`");
    CHECK_HAS(difference_of("a\nb\n", "a\n"), "11: the page shows `b`, which the program did not");
    CHECK(difference_of("a\n", "a\nb\n") == "10: the program went on to print `b`");
    CHECK_HAS(difference_of("0\n...\n9\n", "0\n8\n"), "12: ");
    CHECK_HAS(difference_of("b\na\n", "a\nb\n"), "10: ");
    CHECK_HAS(difference_of("a\na\n", "a\nb\n", audit::LineOrder::any), "11: ");
    CHECK_HAS(difference_of("n=4: 1 ms\n", "n=5: 1 ms\n"), "10: ");
    CHECK_HAS(difference_of("Time: 4 ms, sum = 42\n", "Time: 5 ms, sum = 41\n"), "10: ");
    CHECK_HAS(difference_of("time step 1: u = 0.9\n", "time step 1: u = 0.5\n"), "10: ");
    CHECK_HAS(difference_of("1 ... 99 ... 3\n", "1 2 3\n"), "10: ");
    CHECK_HAS(difference_of("mask 0xff\n", "mask 0xfe\n"), "10: ");
    CHECK_HAS(difference_of("mask 0xffffffff\n", "mask 0x0000ffff\n"), "10: ");
    CHECK_HAS(difference_of("1 23\n", "12 3\n"), "10: ");
}

TEST_CASE("a number is a timing only if its label is about the time")
{
    const auto is_timing = [](const std::string& label) {
        return difference_of(label + " 0.25", label + " 31.5").empty();
    };
    for (const char* label : {"Time elapsed:", "Kernel time (ms) =", "Time for 4 streams:",
                              "Time taken by the GPU:", "Speedup:", "耗时："}) {
        CAPTURE(label);
        CHECK(is_timing(label));
    }
    for (const char* label :
         {"Largest error after time stepping:", "u at time",
          "Energy at final time:", "Time-averaged flux:", "Bandwidth test checksum:",
          "Time for copy: 2.5 sum:", "时间步长："}) {
        CAPTURE(label);
        CHECK_FALSE(is_timing(label));
    }
}

TEST_CASE("the machine's failures are told from the page's")
{
    const auto failed = [](const std::string& err) {
        return audit::LimitedRun{.finished = {.ending = {.code = 1}, .err = err}};
    };
    for (const char* log :
         {"virtual memory exhausted: Cannot allocate memory",
          "nvcc error   : 'cicc' died due to signal 9 (Kill signal)", "as: No space left on device",
          "listing-0:1:10: fatal error: cudnn.h: No such file or directory"}) {
        CAPTURE(log);
        CHECK_FALSE(machine_cause_of_build(failed(log)).empty());
    }
    for (const char* log : {"listing-0(3): error: expected a \";\"\n    puts(\"out of memory\")",
                            "listing-0:1:10: fatal error: cstdoi: No such file or directory"}) {
        CAPTURE(log);
        CHECK(machine_cause_of_build(failed(log)).empty());
    }
    CHECK(machine_cause_of_run(failed("wrong sum")).empty());
    CHECK_FALSE(machine_cause_of_run(failed("cudaErrorDevicesUnavailable")).empty());
    audit::LimitedRun killed{.finished = {.ending = {.signal = SIGKILL}}};
    CHECK_FALSE(machine_cause_of_run(killed).empty());
    killed.excess = "ran for more than 1 s";
    CHECK(machine_cause_of_run(killed).empty());
}

audit::Audit good_audit(std::mt19937& random)
{
    using audit::ListingKind;
    audit::Audit audit{.runs_programs = true};
    for (const char* path : {"a.md", "b.md"}) {
        audit.pages.push_back({.path = path});
        for (int line = 10 * static_cast<int>(1 + (random() % 3)); line > 0; line -= 10) {
            audit.listings.push_back({.page = path,
                                      .line = line,
                                      .kind = ListingKind::program,
                                      .build = audit::BuildStatus::ok,
                                      .run = audit::RunStatus::passed});
            audit.listings.push_back({.page = path,
                                      .line = line + 1,
                                      .kind = ListingKind::output,
                                      .program_line = line,
                                      .output_matches = true});
        }
    }
    return audit;
}

TEST_CASE("an audit that loses any of its evidence does not pass, in any of its forms")
{
    using Spoil = void (*)(audit::Audit&, std::size_t);
    constexpr auto spoils = std::to_array<Spoil>(
        {[](auto& audit, auto at) { audit.listings[at].build.reset(); },
         [](auto& audit, auto at) { audit.listings[at].build = audit::BuildStatus::failed; },
         [](auto& audit, auto at) { audit.listings[at].run.reset(); },
         [](auto& audit, auto at) { audit.listings[at].run = audit::RunStatus::needs_gpu; },
         [](auto& audit, auto at) { audit.listings[at].findings.emplace_back(); },
         [](auto& audit, auto at) { audit.listings[at].unchecked = "no memory"; },
         [](auto& audit, auto at) { audit.listings[at + 1].output_matches.reset(); },
         [](auto& audit, auto at) { audit.listings[at + 1].output_matches = false; },
         [](auto& audit, auto at) {
             std::erase_if(audit.listings, [page = audit.listings[at].page](const auto& listing) {
                 return listing.page == page;
             });
         }});
    for (unsigned seed = 0; seed < 90; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        audit::Audit audit = good_audit(random);
        REQUIRE(exit_code_of(account_of(audit)) == ExitCode::success);
        const Spoil spoil = spoils.at(seed % spoils.size());
        spoil(audit, 2 * (random() % (audit.listings.size() / 2)));
        const ExitCode code = exit_code_of(account_of(audit));
        CHECK(code != ExitCode::success);
        CHECK(document_of(audit).answer.headline != "No findings.");
        CHECK_HAS(audit::audit_junit(audit),
                  (code == ExitCode::unexpected ? "<failure" : "<error"));
    }
}

TEST_CASE("only harmless flags come from a page's command")
{
    const audit::PageFlags wanted =
        audit::flags_in({words_of("nvcc -O2 --std c++17 -gencode arch=compute_80,code=sm_80 "
                                  "-D N=4 '-DM=$(id)' -dc -lcublas -levil "
                                  "-ccbin /tmp/x -Xcompiler -fplugin=x -Xcompiler -fopenmp "
                                  "--run -o /etc/x -std=c++11 -I/home a.cu")});
    CHECK(wanted.flags ==
          Argv{"-O2", "-std=c++17", "-DN=4", "-rdc=true", "-lcublas", "-Xcompiler=-fopenmp"});
    CHECK(wanted.architectures == Strings{"sm_80"});
    CHECK(wanted.has_own_paths);
    CHECK(audit::flags_in({words_of("nvcc -arch=compute_80 -code=sm_86,sm_90a")}).architectures ==
          Strings{"sm_80", "sm_86", "sm_90a"});
    CHECK(
        audit::options_in({words_of("nvcc -G -Xptxas -v '-D$(id)' -ccbin=/x -arch=sm_80 a.cu")}) ==
        Strings{"-G", "-Xptxas"});
    CHECK(audit::flags_in({{"g++", "-O2"}}).flags.empty());
    CHECK(audit::library_of("cublasCreate_v2") == "-lcublas");
    CHECK(audit::library_of("cuInit") == "-lcuda");
    CHECK(audit::library_of("cube").empty());
}

TEST_CASE("the watcher is put only where a result is dropped")
{
    const auto watched = [](const std::string& statements) {
        const audit::page::Page page =
            page_of("```cuda\n#define cudaCheck(x)\nint main() {\n" + statements + "\n}\n```\n");
        const auto sources =
            watched_sources(page, {.units = {{.listings = {0}}}}, audit::Watch::crashes_and_errors);
        return contains(sources.files.at("unit-0.cu"), "cuconform_watch::");
    };
    CHECK(watched("cudaFree(f(p));"));
    CHECK(watched("if (p) cudaFree(p);"));
    CHECK(watched("a::k<int> << <1, 1 >> > ();"));
    CHECK_FALSE(watched("cudaCheck(cudaFree(p));"));
    CHECK_FALSE(watched("k<<<1, 1>>>(); cudaCheck(cudaGetLastError());"));
}

// The files are what compute-sanitizer 13.0 printed on an H100, for programs like those of gpu.md.
TEST_CASE("compute-sanitizer's reports become findings at a listing's row")
{
    const auto complaints_in = [](const std::string& name) {
        const audit::SanitizerLog sanitized = audit::read_sanitizer(
            os::read_file(CUCONFORM_SOURCE_DIR "/tests/tutorials/sanitizer/" + name));
        std::string text = sanitized.failure;
        for (const audit::SanitizerError& complaint : sanitized.errors) {
            const auto place = place_in(complaint.text, audit::Sources{.listings = {0}});
            text += std::to_string(place.value_or(audit::Place{}).row) + " " + complaint.message;
        }
        return text;
    };
    CHECK(complaints_in("bad-access.txt") == "2 Invalid __global__ write of size 4 bytes");
    CHECK(complaints_in("race.txt") ==
          "4 this write of shared memory races with another thread's access");
    CHECK(complaints_in("leak.txt") == "3 1,200 bytes allocated here are never freed");
    CHECK(complaints_in("uninitialized.txt") == "0 this reads device memory that was never set");
    CHECK(audit::read_sanitizer("").failure == "it gave no summary");
}

TEST_CASE("a frame of compute-sanitizer 12.4 takes two lines")
{
    const audit::SanitizerLog sanitized =
        audit::read_sanitizer("========= Leaked 8 bytes at 0x7f0000000000\n"
                              "=========     Host Frame: [0x1111]\n"
                              "=========                in /usr/lib/libcuda.so.1\n"
                              "=========     Host Frame:cudaMalloc [0x2222]\n"
                              "=========                in /listing/./program\n"
                              "=========     Host Frame:main [0x3333]\n"
                              "=========                in /listing/./program\n");
    CHECK(sanitized.errors.at(0).addresses == Strings{"0x2222", "0x3333"});
}

TEST_CASE("an erratum is a hint only where it bears on the listing")
{
    const audit::page::Page page =
        page_of("```cuda\n// cudaFree(p);\ncudaMemcpy(a, b) == cudaErrorUnknown;\n```\n");
    const model::Erratum fault{.kind = model::ErratumKind::fault, .correction = "It errs."};
    model::Erratum mended = fault;
    mended.when = {{"toolkit", model::Relation::below, "12.0"}};
    const std::vector<model::Claim> claims{
        {.id = "a.free", .functions = {"cudaFree"}, .errata = {fault}},
        {.id = "a.true", .functions = {"cudaMemcpy"}},
        {.id = "a.old", .functions = {"cudaMemcpy"}, .errata = {mended}},
        {.id = "a.both", .functions = {"cudaMemcpy", "cudaMallocAsync"}, .errata = {fault}},
        {.id = "a.speed",
         .statement = "cudaMemcpy moves 8 GB/s.",
         .functions = {"cudaMemcpy"},
         .errata = {{}}},
        {.id = "a.other",
         .statement = "It gives cudaErrorNotReady.",
         .functions = {"cudaMemcpy"},
         .errata = {fault}},
        {.id = "a.code",
         .statement = "It gives cudaErrorUnknown.",
         .functions = {"cudaMemcpy"},
         .errata = {{}}},
        {.id = "a.copy", .functions = {"cudaMemcpy", "cudaMemcpyAsync"}, .errata = {fault}}};
    const std::vector<audit::Hint> hints = audit::hints_for(page.listings.at(0), claims, t4());
    REQUIRE(hints.size() == 2);
    CHECK(hints[0].claim == "a.code");
    CHECK(hints[1].line == 3);
    CHECK(hints[1].message == "cudaMemcpy: It errs.");
}

TEST_CASE("the cache gives back only a whole entry of the same recipe")
{
    namespace fs = std::filesystem;
    const os::TemporaryFolder folder;
    const audit::Cache cache{folder.path()};
    const audit::Build kept{.succeeded = true, .log = "a\nb", .program = {"\0\n", 2}};
    cache.keep("recipe", kept);
    CHECK(cache.find("recipe").value_or(audit::Build{}).program == kept.program);
    CHECK_FALSE(cache.find("recipf"));
    const fs::path entry = *fs::directory_iterator{folder.path()};
    fs::resize_file(entry, fs::file_size(entry) - 1);
    CHECK_FALSE(cache.find("recipe"));

    os::write_atomically(folder.path() / "theirs", "");
    for (const fs::path& file : {entry, folder.path() / "theirs"}) {
        fs::last_write_time(file, fs::last_write_time(file) - std::chrono::days{31});
    }
    CHECK_FALSE(audit::Cache{folder.path()}.find("recipe"));
    CHECK_FALSE(fs::exists(entry));
    CHECK(fs::exists(folder.path() / "theirs"));
}

TEST_CASE("each limit stops a program")
{
    const auto excess_of = [](const char* script, const audit::Limits& limits) {
        return run_within({.program = "sh", .arguments = {"-c", script}, .own_group = true}, limits)
            .excess;
    };
    CHECK(excess_of("true", {}).empty());
    CHECK(excess_of("sleep 20", {.time = os::Seconds{0.1}}) == "ran for more than 100 ms");
    CHECK(excess_of("yes", {}) == "printed more than 1 MiB");
    CHECK(excess_of("(head -c 99000000 /dev/zero; sleep 20) | tail",
                    {.memory_bytes = 64U << 20U}) == "used more than 64 MiB of memory");
    CHECK(excess_of("sleep 20 & sleep 20 & sleep 20", {.processes = 2}) ==
          "started more than 2 processes");
}

} // namespace
} // namespace cuconform::tests
