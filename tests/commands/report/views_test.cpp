#include "base/text/printable.hpp"
#include "commands/diff/compare.hpp"
#include "commands/diff/forms.hpp"
#include "commands/diff/view.hpp"
#include "commands/report/contrast.hpp"
#include "commands/report/junit.hpp"
#include "commands/report/matrix_view.hpp"
#include "commands/report/readme_view.hpp"
#include "commands/report/terminal.hpp"
#include "commands/report/view.hpp"
#include "commands/run/progress.hpp"
#include "support/records.hpp"

#include <pugixml.hpp>

#include <sstream>

namespace cuconform::tests {
namespace {

using namespace model;
using namespace report;
using namespace diff;
using run::Progress;

const char* const hostile = "<img src=x>\"]]>|`*\x1b[2J\xff\n# ";

template <class Subject>
std::string summary(const Subject& subject)
{
    return to_terminal({}, document_of(subject));
}

template <class Subject>
std::string html_of(const Subject& subject)
{
    return to_html(document_of(subject));
}

std::string markdown(const Report& report)
{
    return to_markdown(document_of(report));
}

Report mixed_report()
{
    Result known = result_of("a.known", Verdict::refuted);
    known.erratum = ErratumStatus::matches;
    known.correction = "True instead.";
    known.claim.errata = {{.correction = known.correction}};
    Result left_out = result_of("a.left-out", Verdict::not_run);
    left_out.planned = false;
    left_out.claim.kind = Kind::fault;
    return report_of({result_of("a.fine", Verdict::holds), known, left_out,
                      result_of("a.lacking", Verdict::unsupported),
                      result_of("a.surprise", Verdict::refuted, false),
                      result_of("a.broken", Verdict::error, false)});
}

TEST_CASE("text from a case or a GPU stays text")
{
    const Report report = full_report(hostile);
    const std::string page = html_of(report);
    const Claim& claim = report.results[0].claim;
    for (const std::string& output : {page, junit(report), markdown(report), summary(report),
                                      explanation({}, claim), listing({}, {claim})}) {
        CHECK_LACKS(output, "\x1b");
        CHECK_LACKS(output, "\xff");
    }
    CHECK_LACKS(page, "<img");
    CHECK_LACKS(page, "href=\"&lt;img");
    CHECK_LACKS(junit(report), "<img");
    CHECK_LACKS(markdown(report), " <img");
    CHECK_LACKS(markdown(report), "\n# ");
    CHECK_HAS(markdown(report), R"(\<img src=x\>"\]\]\>\|\`\*)");
}

TEST_CASE("text stays text in a diff and a matrix too")
{
    std::vector reports{full_report(hostile), full_report(hostile + std::string{"!"})};
    reports[1].results[0].claim.id = reports[0].results[0].claim.id;
    Comparison comparison{
        .diffs = {diff::diff({reports.data(), &reports[1]}, true)},
        .only_before = {reports[0].environment},
        .waivers = {{{.claim = hostile}, run::WaiverStatus::unused}},
        .proposals = {{.claim = "a.b", .expires = "2030-01-01", .seen = {"```\n<img>"}}}};
    comparison.diffs[0].changes.at(0).waiver = hostile;
    const Matrix matrix = report::matrix_of(reports);
    for (const std::string& page : {html_of(comparison), matrix_page({matrix})}) {
        CHECK_LACKS(page, "<img");
        CHECK_HAS(page, "&lt;img");
    }
    for (const std::string& page : {diff_markdown(comparison), architecture_page(matrix)}) {
        CHECK_LACKS(page, " <img");
        CHECK_HAS(page, R"(\<img)");
    }
    CHECK_HAS(diff_markdown(comparison), "\n````\n[[waiver]]");
    CHECK_LACKS(junit_of(comparison), "<img");
    CHECK_LACKS(summary(comparison), "\x1b");
}

TEST_CASE("printable keeps real characters and replaces the rest")
{
    CHECK(printable("a\tb\n流 µ 🙂") == "a\tb\n流 µ 🙂");
    for (const char* bad : {"\x01", "\x7f", "\xc2\x9b", "\x80", "\xe6", "\xef\xbf\xbf"}) {
        CHECK(printable(bad) == "\uFFFD");
    }
    CHECK(printable("\xc0\xbc") == "\uFFFD\uFFFD"); // an overlong "<"
    CHECK(printable("\xe6<b") == "\uFFFD<b");
}

TEST_CASE("JUnit has a test case per claim and an expected refutation passes")
{
    pugi::xml_document document;
    REQUIRE(document.load_string(junit(mixed_report()).c_str()));
    const auto value = [&](const char* path) {
        return pugi::xpath_query{path}.evaluate_string(document);
    };
    CHECK(value("count(//testcase)") == "6");
    CHECK(value("concat(//@tests, //@failures, //@errors, //@skipped)") == "6112");
    CHECK(value("count(//testcase[@name='a.known']/*[not(self::system-out)])") == "0");
    CHECK_HAS(value("//testcase[@name='a.known']/system-out"), "Refuted as expected");
    CHECK_HAS(value("//testcase[@name='a.surprise']/failure"), "expected wanted");
}

TEST_CASE("every summary leads with what is unexpected")
{
    const Report report = mixed_report();
    CHECK(summary(report).starts_with("Unexpected (2)\n  a.surprise: refuted"));
    CHECK(summary(report).ends_with("2 unexpected results.\n"));
    for (const std::string& page : {markdown(report), html_of(report)}) {
        CHECK(page.find("a.surprise") < page.find("a.known"));
        CHECK(page.find("a.known") < page.find("a.fine"));
        CHECK_HAS(page, "True instead.");
    }
}

TEST_CASE("every summary counts causes and leads with the faults")
{
    const auto known = [](const char* id, ErratumKind kind, const char* cause) {
        Result result = result_of(id, Verdict::refuted);
        result.erratum = ErratumStatus::matches;
        result.correction = "It is lost. More words.";
        result.claim.errata = {{.kind = kind, .cause = cause, .correction = result.correction}};
        return result;
    };
    const Report report = report_of({known("a.text", ErratumKind::documentation, ""),
                                     known("a.shown", ErratumKind::implied, "root"),
                                     known("z.fault", ErratumKind::fault, "root")});
    CHECK(summary(report).starts_with("Known faults of CUDA (1)\n  z.fault  It is lost.\n"));
    for (const std::string& page : {summary(report), markdown(report), html_of(report)}) {
        CHECK_HAS(page, "3 known refutations, with 2 causes: 1 fault, 1 wrong document.");
        CHECK(page.find("z.fault") < page.find("a.text"));
    }
    CHECK_HAS(markdown(report), "Also a.shown.");
}

TEST_CASE("JUnit fails each finding against the baseline and names each GPU's cases apart")
{
    const Report report =
        report_of({result_of("a.b", Verdict::refuted), result_of("a.c", Verdict::holds)});
    pugi::xml_document document;
    const auto value = [&](const std::string& xml, const char* path) {
        REQUIRE(document.load_string(xml.c_str()));
        return pugi::xpath_query{path}.evaluate_string(document);
    };
    const Comparison comparison =
        diff::compare(std::vector{report_of(
                          {result_of("a.b", Verdict::holds), result_of("a.lost", Verdict::holds)})},
                      std::vector{report}, {});
    for (const std::string& xml : {junit(report, account_of(comparison)), junit_of(comparison)}) {
        CHECK(value(xml, "concat(//@failures, //@errors)") == "21");
        CHECK_HAS(value(xml, "//testcase[@name='a.b']/failure/@message"), "holds → refuted");
        CHECK(value(xml, "count(//testcase[@name='a.lost']/failure)") == "1");
    }
    Report neighbour = report;
    neighbour.environment.gpu_uuid = "GPU-99999999";
    CHECK(value(junit(report), "//@classname") != value(junit(neighbour), "//@classname"));
    neighbour.complete = false;
    CHECK(value(junit(neighbour), "//@errors") == "1");
}

TEST_CASE("progress is live on a terminal and plain in a log")
{
    const auto shown = [](bool is_terminal, const Variables& variables) {
        std::ostringstream out;
        Progress progress{out, style_for(is_terminal, 12, variables)};
        run::Headway headway;
        headway.plan({}, 2);
        progress.run_began(t4());
        for (const Result& result : {result_of("a.fine-and-long", Verdict::holds),
                                     result_of("a.b", Verdict::error, false)}) {
            headway.begin(result.claim);
            progress.advanced(headway);
            progress.claim_ended(result);
        }
        progress.print("\n");
        return out.str();
    };
    const std::string log = "Tesla T4, driver 550.54.15, toolkit 12.4\n"
                            "holds        a.fine-and-long\nerror        a.b UNEXPECTED\n\n";
    CHECK(shown(false, {}) == log);
    CHECK(shown(true, {{"TERM", "dumb"}}) == log);
    CHECK_HAS(shown(true, {}), "\r\x1b[K[1/2] a.fin\r\x1b[K[2/2] a.b");
    CHECK_HAS(shown(true, {{"NO_COLOR", ""}}), "\x1b[1;31merror");
    CHECK_LACKS(shown(true, {{"NO_COLOR", "1"}}), "\x1b[0m");
}

} // namespace
} // namespace cuconform::tests
