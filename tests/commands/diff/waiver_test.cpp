#include "base/input_error.hpp"
#include "commands/diff/compare.hpp"
#include "commands/run/waivers.hpp"
#include "support/records.hpp"

namespace cuconform::tests {
namespace {

using namespace model;
using namespace diff;
using namespace run;

constexpr std::chrono::sys_days last_day = std::chrono::year{2027} / 3 / 31;

const std::string plain_waiver = R"([[waiver]]
claim = "a.*"
reason = "Known."
expires = 2027-03-31
)";

Comparison compared_with(const std::string& text, const Report& before, const Report& after)
{
    Waivers waivers{parse_waivers(text), last_day};
    return diff::compare(std::array{before}, std::array{after}, {.waivers = &waivers});
}

std::string refusal_of_waivers(const std::string& text)
{
    try {
        parse_waivers(text);
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

/// What becomes of the waiver when a run has this one result.
std::string_view fate_of(const std::string& scope, const Environment& environment,
                         bool is_needed = true, std::chrono::sys_days today = last_day)
{
    run::Waivers waivers{parse_waivers(plain_waiver + scope), today};
    Report report = report_of({result_of("a.b", Verdict::refuted, !is_needed)}, environment);
    waivers.excuse(report.results[0], environment);
    waivers.meet(report);
    const WaiverStatus status = waivers.uses().at(0).status;
    CHECK(report.results[0].expected == (!is_needed || status == WaiverStatus::used));
    return name_of(status);
}

TEST_CASE("a waiver applies in its scope and through its last day")
{
    CHECK(fate_of("", t4()) == "used");
    CHECK(fate_of("", t4(), false) == "unused");
    CHECK(fate_of("", t4(), true, last_day + std::chrono::days{1}) == "expired");
    CHECK(fate_of("driver = '580'", rtx4090()) == "used");
    CHECK(fate_of("driver = '580'", t4()) == "out-of-scope");
    CHECK(fate_of("driver = '!= 580'", wsl()) == "out-of-scope");
    CHECK(fate_of("toolkit = '>= 12.9, < 13.2'", rtx4090()) == "used");
    CHECK(fate_of("toolkit = '>= 12.9, < 13.2'", gh200()) == "out-of-scope");
    CHECK(fate_of("architecture = 'sm_90'\ntoolkit = '13'", gh200()) == "used");
    CHECK(fate_of("architecture = '>= sm_100'", gh200()) == "out-of-scope");
}

TEST_CASE("a waiver withdraws a finding in the scope of the new run")
{
    const Comparison comparison = compared_with(
        plain_waiver + "driver = '595'",
        report_of({result_of("a.b", Verdict::holds), result_of("c.d", Verdict::holds)}),
        report_of({result_of("a.b", Verdict::refuted)}, gh200()));
    CHECK(findings_in(comparison) == 1);
    CHECK(comparison.diffs.at(0).changes.at(0).waiver == "Known. (until 2027-03-31)");
    CHECK(comparison.waivers.at(0).status == WaiverStatus::used);
}

TEST_CASE("a waiver excuses only what it names")
{
    const auto excuses = [](const std::string& text, const Result& result) {
        const Report before = report_of({result_of("a.b", Verdict::holds)});
        const Comparison comparison = compared_with(text, before, report_of({result}));
        CHECK(comparison.proposals.size() == findings_in(comparison));
        if (comparison.proposals.empty()) {
            return true;
        }
        CHECK(findings_in(compared_with(to_toml(comparison.proposals[0]), before,
                                        report_of({result}))) == 0);
        return false;
    };
    const Result refuted = result_of("a.b", Verdict::refuted, false);
    Result crashed = result_of("a.b", Verdict::error, false);
    crashed.outcome.reason = "the worker ended with SIGSEGV [\"*\"]";
    const std::string star = "[[waiver]]\nclaim = '*'\nreason = 'r'\nexpires = 2999-01-01\n";

    CHECK(excuses(plain_waiver, refuted));
    CHECK_FALSE(excuses(plain_waiver, crashed));
    CHECK_FALSE(excuses(star, refuted));
    CHECK_FALSE(excuses(star, crashed));
    CHECK(excuses(plain_waiver + "seen = '*SIGSEGV*'", crashed));
    CHECK(excuses(plain_waiver + "seen = ['other', 'seen']", refuted));
    CHECK_FALSE(excuses(plain_waiver + "seen = 'other'", refuted));
    Result racy = refuted;
    racy.claim.errata = {{.correction = "A race.", .seen = {{"default"}}}};
    CHECK_FALSE(excuses(plain_waiver + "seen = 'refuted'", racy));
    CHECK(excuses(plain_waiver + "hosts = ['no*']", refuted));
    CHECK_FALSE(excuses(plain_waiver + "hosts = ['gpu7']", refuted));
}

TEST_CASE("waivers read alike with a byte-order mark or CRLF or indentation")
{
    CHECK(parse_waivers("\xef\xbb\xbf[[waiver]]\r\n\tclaim='a.*'\r\n  reason = "
                        "\"Known.\"\r\nexpires=2027-03-31") == parse_waivers(plain_waiver));
    CHECK(parse_waivers("").empty());
    CHECK(parse_waivers("# " + std::string(100, '.') + "\n").empty());
    CHECK(parse_waivers("[[waiver]]\nclaim='a'\nexpires=2027-03-31\nreason=\"\"\"\\\"" +
                        std::string(100, '[') + "\"\"\"\"")
              .size() == 1);
}

TEST_CASE("a bad waiver is refused with its line")
{
    std::string dotted;
    for (int part = 0; part < 100'000; ++part) {
        dotted += "a.";
    }
    const std::vector<std::pair<std::string, std::string>> refusals{
        {plain_waiver + "drivr = '580'", "line 5: unknown key \"drivr\""},
        {plain_waiver + "toolkit = 13.0", "line 5: \"toolkit\" must be some text, in quotes"},
        {plain_waiver + "driver = 'r580'", "line 5: \"driver\" must be like"},
        {plain_waiver + "architecture = '90'", "like \"sm_90\""},
        {plain_waiver + "[[waivers]]", "line 5: unexpected \"waivers\""},
        {plain_waiver + "[[waiver]]\nclaim = 'a'", "line 5: this waiver has no \"reason\""},
        {"[waiver]\nclaim = 'a'", "line 1: unexpected \"waiver\""},
        {"[[waiver]]\nclaim='a'\nreason='b'\nexpires='soon'", "line 4: \"expires\" must be a date"},
        {"[[waiver]]\nclaim = \"cut", "line 2: it is not valid TOML"},
        {"[[=", "line 1: it is not valid TOML"},
        {R"({"format": 1})", "line 1: it is not valid TOML"},
        {"\na = " + std::string(65, '['), "line 2: it is nested deeper than 64"},
        {dotted + "a = 1", "line 1: it is nested deeper than 64"},
    };
    for (const auto& [text, message] : refusals) {
        CHECK_HAS(refusal_of_waivers(text), message);
    }
}

TEST_CASE("a scope that nothing can meet is refused")
{
    CHECK_THROWS_WITH(
        run::parse_waivers("[[waiver]]\nclaim = 'a.b'\nreason = 'r'\nexpires = 2030-01-01\n"
                           "toolkit = '13.0, 13.2'"),
        doctest::Contains{"line 5: all parts of"});
}

} // namespace
} // namespace cuconform::tests
