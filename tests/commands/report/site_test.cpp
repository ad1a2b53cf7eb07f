#include "base/os/files.hpp"
#include "commands/diff/compare.hpp"
#include "commands/diff/effects.hpp"
#include "commands/report/contrast.hpp"
#include "commands/report/matrix_view.hpp"
#include "commands/report/readme_view.hpp"
#include "commands/report/view.hpp"
#include "model/json.hpp"
#include "support/program.hpp"
#include "support/records.hpp"

namespace cuconform::tests {
namespace {

using namespace model;

Report run_with_toolkit(const char* toolkit, std::vector<Result> results)
{
    Environment setup = t4();
    setup.toolkit = toolkit;
    return report_of(std::move(results), setup);
}

TEST_CASE("a README stays under 60 KB however much is refuted, and says what it left out")
{
    std::vector<Result> results;
    for (int number = 0; number < 2000; ++number) {
        Result& result =
            results.emplace_back(result_of("a.n" + std::to_string(number), Verdict::refuted));
        result.erratum = ErratumStatus::matches;
        result.correction = std::string(400, 'x');
        result.claim.errata = {{.kind = ErratumKind::fault, .correction = result.correction}};
    }
    const std::vector reports{report_of(results)};
    const std::string page = report::architecture_page(report::matrix_of(reports));
    CHECK(page.size() < 60'000);
    CHECK_HAS(page, "Known faults of CUDA (2000)");
    CHECK_HAS(page, " more, on the pages");
}

TEST_CASE("the matrix marks the setup that is unlike most and names each by what sets it apart")
{
    std::vector reports{run_with_toolkit("12.4", {result_of("a.b", Verdict::refuted)}),
                        run_with_toolkit("12.6", {result_of("a.b", Verdict::holds)}),
                        run_with_toolkit("12.6", {result_of("a.b", Verdict::holds)})};
    reports[2].environment.driver = "595.1";
    const report::Matrix matrix = report::matrix_of(reports);
    CHECK(report::column_titles(matrix) ==
          Strings{"toolkit 12.4", "toolkit 12.6", "driver 595.1, toolkit 12.6"});
    const std::vector showings = report::showings_of(matrix.differing.at(0));
    CHECK(report::departs_from_most(showings, 0));
    CHECK_FALSE(report::departs_from_most(showings, 2));
}

TEST_CASE("an id in a page's text is a link, and a part of a longer word is not")
{
    const std::string page = to_html(view::Document{
        .blocks = {view::line("See a.b, a.b-c, <a.b> and a.b.")}, .links = {{"a.b", "#to"}}});
    const std::string link = "<a href=\"#to\">a.b</a>";
    CHECK_HAS(page, "<p>See " + link + ", a.b-c, &lt;" + link + "&gt; and " + link + ".</p>");
}

TEST_CASE("a function shows its erratum once for all the claims that share it")
{
    Result first = result_of("a.b", Verdict::holds);
    first.claim.functions = {"cuMemMap"};
    first.claim.errata = {{.when = {{"toolkit", Relation::at_least, "13.0"}},
                           .kind = ErratumKind::fault,
                           .correction = "It is lost."}};
    Result second = first;
    second.claim.id = "a.c";
    const std::string page = to_html(report::document_of(report_of({first, second})));
    CHECK_HAS(page, "When toolkit &gt;= 13.0: It is lost. <a href=\"#a.b\"><code>a.b</code></a> "
                    "<a href=\"#a.c\">");
}

TEST_CASE("a diff sorts claims into worse, better and only new")
{
    const auto run_of = [](Verdict broken, Verdict mended, Verdict gained) {
        return std::vector{report_of({result_of("a.broken", broken), result_of("a.mended", mended),
                                      result_of("a.gained", gained)})};
    };
    const diff::Comparison comparison =
        diff::compare(run_of(Verdict::holds, Verdict::refuted, Verdict::unsupported),
                      run_of(Verdict::refuted, Verdict::holds, Verdict::holds), {});
    std::string sorted;
    for (const auto& [effect, claims] : diff::claims_by_effect(comparison)) {
        sorted += std::string{name_of(effect)} + " " + claims.at(0).id + "; ";
    }
    CHECK(sorted == "worse a.broken; better a.mended; new a.gained; ");
}

TEST_CASE_FIXTURE(Program, "site writes a diff from the older setup to the newer, and links it")
{
    const Report older = run_with_toolkit("12.9", {result_of("a.b", Verdict::holds)});
    const Report newer = run_with_toolkit("12.10", {result_of("a.b", Verdict::refuted)});
    os::write_atomically(scratch() / "older.json", to_json(older));
    os::write_atomically(scratch() / "newer.json", to_json(newer));
    for (int time = 0; time < 2; ++time) {
        CHECK(call({"site", "older.json", "newer.json", "--out", "site"}).ending.code == 0);
    }
    const std::string index = os::read_file(scratch() / "site/index.html");
    CHECK_HAS(index, "Something got worse in 1 of 1 upgrade.");
    CHECK_HAS(index, "Toolkit 12.9 to 12.10");
    const std::string diff = folder_of(older) + "/diff.html";
    CHECK_HAS(index, diff + "#a.b");
    CHECK_HAS(os::read_file(scratch() / "site" / diff),
              "../../" + folder_of(newer) + "/report.html#a.b");
    CHECK(call({"site", "older.json", "--out", "alone"}).ending.code == 0);
    expect_bad_input(call({"site", "missing", "--out", "site"}), "missing");
}

} // namespace
} // namespace cuconform::tests
