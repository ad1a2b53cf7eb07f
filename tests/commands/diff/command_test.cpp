#include "model/json.hpp"
#include "support/program.hpp"

#include <nlohmann/json.hpp>

namespace cuconform::tests {
namespace {

using namespace model;
namespace fs = std::filesystem;

constexpr const char* stored_fixture = CUCONFORM_SOURCE_DIR "/tests/formats/1/report.json";

/// Has old.json, in which good.known-wrong held.
class Upgrade : public Program {
public:
    Upgrade()
    {
        run({"good.known-wrong", "good.prints"});
        Report earlier = report();
        earlier.environment.driver = "550.54.15";
        earlier.results.at(0).outcome = outcome_of(
            {variant_with("two", Verdict::holds, "5"), variant_with("three", Verdict::holds)});
        earlier.results.at(0).outcome.variants.at(0).checks.at(0).expected = "5";
        save("old.json", to_json(earlier));
    }

    void save(const std::string& name, std::string_view text) const
    {
        os::write_atomically(scratch() / name, text);
    }

    void waive(const std::string& claim, const std::string& expires = "2999-01-01") const
    {
        save("waivers.toml",
             "[[waiver]]\nclaim = '" + claim + "'\nreason = 'Bug 7'\nexpires = " + expires);
    }
};

TEST_CASE_FIXTURE(Upgrade, "diff --all shows the environment and then the regression and exits 1")
{
    const os::Finished finished = call({"diff", "old.json", "out", "--all", "--out", "pages"});
    CHECK(finished.ending.code == 1);
    CHECK_HAS(finished.out, R"(Environment
  Driver: 550.54.15 → unknown

Regressions (1)
  good.known-wrong  [FINDING]
    verdict: holds → refuted (two: expected 5, saw 4)
    two: 5 → 4

2 claims compared.

To live with the findings, add to your waivers

[[waiver]]
)");
    CHECK(finished.out.ends_with("\n1 finding.\n"));
    const std::size_t start = finished.out.find("[[waiver]]");
    save("waivers.toml", finished.out.substr(start, finished.out.rfind("1 finding.") - start));
    CHECK(call({"diff", "old.json", "out", "--waivers", "waivers.toml"}).ending.code == 0);
    for (const auto& [format, file] : {std::pair{"markdown", "diff.md"},
                                       {"html", "diff.html"},
                                       {"junit", "diff.xml"},
                                       {"json", "diff.json"}}) {
        const std::string printed =
            call({"diff", "old.json", "out", "--all", "--format", format}).out;
        CHECK(printed == os::read_file(scratch() / "pages" / file));
        CHECK_HAS(printed, "good.known-wrong");
    }
    CHECK(nlohmann::json::parse(call({"diff", "--json", "old.json", "out"}).out).at("findings") ==
          1);
    CHECK(call({"diff", "out", "old.json"}).ending.code == 0);
    CHECK(call({"diff", "out", "out"}).ending.code == 0);
}

TEST_CASE_FIXTURE(Upgrade, "a run against a baseline fails on a finding and lists what it left out")
{
    const os::Finished finished = run({"good.known-wrong", "--baseline", "old.json"});
    CHECK(finished.ending.code == 1);
    CHECK_HAS(finished.out, "expires = ");
    CHECK_HAS(finished.out, "\nLeft out: 1 claim (left out by a pattern).\n");
    CHECK_HAS(finished.out, "In all, the job fails. Worse: 1 claim.");
    call({"report", "out", "--out", "out"});
    CHECK_HAS(os::read_file(report_folder() / "junit.xml"),
              "<failure message=\"against the baseline: regression");
    CHECK_HAS(os::read_file(scratch() / "out/diff.md"), "# cuconform diff: 1 finding.");
    CHECK(run({"good.prints", "--baseline", "old.json"}).ending.code == 0);
    expect_bad_input(run({"good.prints", "--baseline", "out"}), "could overwrite its baseline");
    expect_bad_input(run({"good.prints", "--baseline", ""}), "the path is empty");
}

TEST_CASE_FIXTURE(Upgrade, "a folder's links are followed once")
{
    fs::create_directory(scratch() / "links");
    fs::create_directory_symlink("../out", scratch() / "links/run");
    fs::create_directory_symlink(".", scratch() / "links/loop");
    CHECK(call({"diff", "links", "out"}).ending.code == 0);
}

TEST_CASE_FIXTURE(Upgrade, "output is never lost or mixed up in silence")
{
    expect_bad_input(call({"-c", R"("$0" diff out out >/dev/full)", CUCONFORM_PROGRAM}, "sh"),
                     "cannot write to standard output");
    expect_bad_input(call({"report", "old.json", "--out", "out"}), "holds another run");
}

TEST_CASE_FIXTURE(Upgrade, "a waiver lets a finding pass until it expires")
{
    const Argv diff{"diff", "old.json", "out", "--waivers", "waivers.toml"};
    waive("good.known-*");
    CHECK(call(diff).ending.code == 0);
    CHECK_HAS(call(diff).out, "[waived: Bug 7 (until 2999-01-01)]");
    CHECK_HAS(call(diff).out, "No findings. 1 change waived.");
    waive("good.known-*", "2001-01-01");
    CHECK(call(diff).ending.code == 1);
    CHECK_HAS(call(diff).out, "The waiver for good.known-* (line 2) expired on 2001-01-01.");
    waive("good.prints");
    CHECK_HAS(call(diff).out, "The waiver for good.prints (line 2) is unused");
    CHECK_HAS(run({"good.prints", "--waivers", "waivers.toml"}).out, "(line 2) is unused");
    waive("good.known-wrong", "2999-01-01\ntoolkit = '99'");
    CHECK_HAS(call(diff).out, "(line 2) does not apply: its scope or hosts do not match");
}

TEST_CASE_FIXTURE(Upgrade, "a waived result passes the run and stays in sight")
{
    waive("kit.checks-nothing");
    CHECK(run({"good.prints", "kit.checks-nothing", "--waivers", "waivers.toml"}).ending.code == 1);
    waive("kit.checks-nothing", "2999-01-01\nseen = '*check*'");
    const os::Finished finished =
        run({"good.prints", "kit.checks-nothing", "--waivers", "waivers.toml"});
    CHECK(finished.ending.code == 0);
    CHECK_HAS(finished.out, "Nothing unexpected beyond 1 waived result");
    CHECK_LACKS(finished.out, "UNEXPECTED");
    CHECK(result("kit.checks-nothing").outcome.verdict == Verdict::error);
    for (const char* page : {"report.md", "report.html", "junit.xml"}) {
        CHECK_HAS(os::read_file(report_folder() / page), "Waived: Bug 7");
    }
    waive("good.frist");
    expect_bad_input(run({"good.prints", "--waivers", "waivers.toml"}),
                     "waivers.toml: line 2: the pattern 'good.frist' matches no claim; did you "
                     "mean good.first?");
    expect_bad_input(run({"good.prints", "--waivers", "/dev/zero"}), "larger than 256 MiB");
}

TEST_CASE_FIXTURE(Upgrade, "a report gives the same diff however it was saved")
{
    auto json = nlohmann::json::parse(os::read_file(scratch() / "old.json"));
    json["claims"][0]["from the future"] = {1, 2};
    std::string with_crlf;
    for (const char byte : json.dump(1, '\t', true)) {
        with_crlf += byte == '\n' ? "\r\n" : std::string{byte};
    }
    std::string utf16 = "\xff\xfe";
    for (const char byte : with_crlf) {
        utf16 += {byte, '\0'};
    }
    const std::string expected = call({"diff", "old.json", "out"}).out;
    const std::string name = "vor dem Üpgrade \xff.txt";
    for (const std::string& text : {json.dump(), "\xef\xbb\xbf" + with_crlf, utf16}) {
        save(name, text);
        CHECK(call({"LC_ALL=xx_XX.none", CUCONFORM_PROGRAM, "diff", name, "out"}, "env").out ==
              expected);
    }
    save(name, utf16.substr(0, 101));
    expect_bad_input(call({"diff", name, "out"}), "truncated");
}

TEST_CASE_FIXTURE(Program, "a format 1 report and its waivers still open")
{
    const Report stored = parse_report(os::read_file(stored_fixture));
    CHECK(stored.environment.architecture == "sm_90");
    // Nothing of it may be lost, though later versions may write more.
    auto rewritten = nlohmann::json::parse(to_json(stored));
    for (auto& claim : rewritten["claims"]) {
        std::string helpers;
        for (const auto& number : claim["helpers"]) {
            helpers += rewritten["helper_code"].at(number.get<std::size_t>()).get<std::string>();
        }
        claim["code"] = helpers + claim["code"].get<std::string>();
    }
    const auto patch =
        nlohmann::json::diff(nlohmann::json::parse(os::read_file(stored_fixture)), rewritten);
    for (const auto& step : patch) {
        CHECK(step.at("op") == "add");
    }
    CHECK(call({"diff", stored_fixture, stored_fixture, "--waivers",
                fs::path{stored_fixture}.replace_filename("waivers.toml")})
              .ending.code == 0);
}

TEST_CASE_FIXTURE(Program, "report over several runs leads with their differences")
{
    os::write_atomically(scratch() / "a.json",
                         to_json(report_of({result_of("a.same", Verdict::holds),
                                            result_of("z.moved", Verdict::holds)})));
    Environment upgraded = t4();
    upgraded.toolkit = "13.0";
    os::write_atomically(scratch() / "b.json",
                         to_json(report_of({result_of("a.same", Verdict::holds),
                                            result_of("z.moved", Verdict::refuted)},
                                           upgraded)));
    CHECK(call({"report", "a.json", "b.json", "--out", "o"}).ending.code == 0);
    const std::string page = os::read_file(scratch() / "o/matrix.html");
    CHECK(page.find("z.moved") < page.find("a.same"));
    CHECK_HAS(page, folder_of(upgraded) + "/report.html#z.moved");
    CHECK_HAS(os::read_file(scratch() / "o/sm_75/README.md"),
              "| `z.moved` | toolkit 12.4: **holds**<br>toolkit 13.0: **refuted**");
}

TEST_CASE_FIXTURE(Program, "doctor gives the diagnosis that run gives")
{
    const os::Finished finished = on_suite("doctor", {"--json"});
    CHECK(finished.ending.code == 3);
    const std::string cause = nlohmann::json::parse(finished.out).at(0).at("problem").at("cause");
    on_suite("run", {"--out", "out", "gpu.shared"});
    CHECK(report().problem.value_or(Problem{}).cause == cause);
    CHECK_HAS(on_suite("doctor", {}).out, "Fix\n");
}

TEST_CASE_FIXTURE(Program, "a driver folder is really loaded or else refused")
{
    expect_bad_input(on_suite("doctor", {"--driver", "."}), "there is no libcuda.so.1");
    os::write_atomically(scratch() / "a:b/libcuda.so.1", "");
    expect_bad_input(on_suite("doctor", {"--driver", "a:b"}), "cannot search a path");
    os::write_atomically(scratch() / "broken/libcuda.so.1", "not a library");
    CHECK_HAS(on_suite("doctor", {"--driver", "broken", "--json"}).out, "could not be loaded");

    if (fs::exists(CUCONFORM_STUB_LIBCUDA)) {
        fs::create_symlink(CUCONFORM_STUB_LIBCUDA, scratch() / "libcuda.so.1");
        CHECK_HAS(on_suite("doctor", {"--driver", ".", "--json"}).out, "is the toolkit's stub");
    }
}

TEST_CASE_FIXTURE(Program, "the toolkit is the one asked for or the baseline's or the newest")
{
    // One real worker under two labels: only the choice between them is tested.
    fs::create_directories(scratch() / "bin");
    fs::copy(CUCONFORM_PROGRAM, scratch() / "bin");
    auto catalog = from_line<Catalog>(os::read_file(CUCONFORM_TEST_SUITE "/catalog.json"));
    for (const std::string toolkit : {"12.9", "12.10"}) {
        const fs::path suite = scratch() / "libexec/cuconform" / toolkit;
        catalog.environment.toolkit = toolkit;
        os::write_atomically(suite / "catalog.json", to_line(catalog));
        fs::create_symlink(CUCONFORM_TEST_SUITE "/worker", suite / "worker");
    }
    const auto run_with = [&](Argv words) {
        words.insert(words.begin(), {"run", "good.prints", "--no-gpu", "--json"});
        return call(words, scratch() / "bin/cuconform");
    };
    const auto toolkits_of = [&](const Argv& words) {
        const os::Finished finished = run_with(words);
        CHECK(finished.ending.code == 0);
        std::string toolkits;
        for (const auto& each : nlohmann::json::parse(finished.out)) {
            toolkits += each.at("environment").at("toolkit").get<std::string>() + " ";
        }
        return toolkits;
    };
    CHECK(toolkits_of({}) == "12.10 ");
    CHECK(toolkits_of({"--toolkit", "all", "--out", "both"}) == "12.10 12.9 ");
    CHECK(toolkits_of({"--toolkit", "12.9", "--out", "older"}) == "12.9 ");
    CHECK(toolkits_of({"--baseline", "older"}) == "12.9 ");
    CHECK(toolkits_of({"--baseline", "both"}) == "12.10 12.9 ");
    CHECK(toolkits_of({"--baseline", "both", "--toolkit", "12.9"}) == "12.9 ");
    fs::remove_all(scratch() / "libexec/cuconform/12.9");
    const os::Finished lacking = run_with({"--baseline", "both"});
    CHECK(lacking.ending.code == 3);
    CHECK_HAS(lacking.err, "Not checked: 1 toolkit (12.9)");
    expect_bad_input(run_with({"--toolkit", "11.8"}), "has workers for 12.10");
}

} // namespace
} // namespace cuconform::tests
