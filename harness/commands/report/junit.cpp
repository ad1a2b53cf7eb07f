#include "commands/report/junit.hpp"

#include "base/view/markup.hpp"
#include "commands/report/sentences.hpp"
#include "commands/report/terminal.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::report {
namespace {

using namespace model;

std::string seconds(double value)
{
    return fmt::format("{:.3f}", value);
}

/// The element that marks a test case as other than passed; empty if it passed.
const char* mark_of(Standing standing)
{
    constexpr std::array marks{"skipped", "", "error", "failure", "error"};
    return marks.at(static_cast<std::size_t>(standing));
}

std::string name_of_case(const Item& item)
{
    return item.kind == "claim" ? item.name : item.kind + ' ' + item.name;
}

/// The gravest item under each name.
std::map<std::string, Item> by_case(const Account& account)
{
    std::map<std::string, Item> items;
    for (const Item& item : account) {
        Item& kept = items.try_emplace(name_of_case(item), item).first->second;
        kept = item.standing > kept.standing ? item : kept;
    }
    return items;
}

class TestSuite {
public:
    TestSuite(const Element& parent, const std::string& name, std::string class_name)
        : element_{parent.add("testsuite").set("name", name)}, class_name_{std::move(class_name)}
    {
    }

    [[nodiscard]] Element element() const { return element_; }

    Element add(const Item& item, const std::string& mark, const std::string& detail)
    {
        const std::string area = item.kind == "claim" ? area_of({.id = item.name}) : item.kind;
        const Element test = element_.add("testcase")
                                 .set("classname", class_name_ + '.' + area)
                                 .set("name", name_of_case(item));
        if (!mark.empty()) {
            test.add(mark, detail).set("message", item.cause);
        }
        ++marks_[mark];
        ++tests_;
        return test;
    }

    void finish()
    {
        element_.set("tests", std::to_string(tests_))
            .set("failures", std::to_string(marks_["failure"]))
            .set("errors", std::to_string(marks_["error"]))
            .set("skipped", std::to_string(marks_["skipped"]));
    }

private:
    Element element_;
    std::string class_name_;
    std::map<std::string, int> marks_;
    int tests_ = 0;
};

void add_result(TestSuite& suite, const Result& result, const Item& own, const Item* other)
{
    const bool is_overruled = other != nullptr && other->standing >= Standing::unchecked &&
                              other->standing > own.standing;
    Item item = is_overruled ? *other : own;
    std::string mark = mark_of(item.standing);
    if (is_overruled) {
        item.cause = "against the baseline: " + item.cause;
    } else {
        item.cause = fmt::format("{}: {}", label(result), result.outcome.reason);
        if (is_waived(result) || (mark.empty() && !is_decided(result.outcome.verdict))) {
            mark = "skipped";
        } else if (result.outcome.verdict == Verdict::error) {
            mark = "error";
        }
    }
    std::string output = result.claim.statement + '\n';
    for (const std::string& line : {standing(result), result.correction}) {
        output += line.empty() ? "" : line + '\n';
    }
    suite.add(item, mark, details(result, ""))
        .set("file", result.claim.file)
        .set("time", seconds(result.outcome.seconds))
        .add("system-out", output);
}

} // namespace

std::string junit(const Report& report, const Account& more)
{
    Markup document;
    TestSuite suite{document.root().add("testsuites").set("name", "cuconform"),
                    title_of(report.environment), class_of(report.environment)};
    const Element properties = suite.element()
                                   .set("time", seconds(report.seconds))
                                   .set("timestamp", report.started)
                                   .set("hostname", report.environment.host)
                                   .add("properties");
    for (const Fact& fact : facts_of(report.environment)) {
        properties.add("property").set("name", fact.name).set("value", fact.value);
    }
    const Account own = account_of(report); // its results in order, and then the run
    Account rest = more;
    rest.insert(rest.end(), own.begin() + std::ssize(report.results), own.end());
    std::map<std::string, Item> others = by_case(rest);
    for (std::size_t index = 0; index < report.results.size(); ++index) {
        const auto other = others.extract(own[index].name);
        add_result(suite, report.results[index], own[index], other ? &other.mapped() : nullptr);
    }
    for (const auto& [name, item] : others) {
        if (item.standing >= Standing::unchecked) {
            suite.add(item, mark_of(item.standing), "");
        }
    }
    if (report.problem) {
        suite.element().add("system-err", problem_text({}, *report.problem));
    }
    suite.finish();
    return document.to_xml();
}

std::string junit(const std::vector<JunitSuite>& suites)
{
    Markup document;
    const Element root = document.root().add("testsuites").set("name", "cuconform");
    for (const auto& [name, class_name, account] : suites) {
        TestSuite suite{root, name, class_name};
        for (const auto& [case_name, item] : by_case(account)) {
            suite.add(item, mark_of(item.standing), "");
        }
        suite.finish();
    }
    return document.to_xml();
}

std::string class_of(const Environment& environment)
{
    std::string setup = folder_of(environment);
    setup.erase(0, setup.find('/') + 1);
    std::ranges::replace(setup, '.', '_');
    return setup;
}

} // namespace cuconform::report
