#include "commands/diff/diff.hpp"
#include "model/json.hpp"
#include "support/records.hpp"

#include <algorithm>
#include <random>

namespace cuconform::tests {
namespace {

using namespace model;
using namespace diff;

constexpr unsigned seeds = 60;

/// Draws from few values, so that two reports often agree in part.
class Dice {
public:
    explicit Dice(unsigned seed) : engine_{seed} {}

    Report report()
    {
        Report report = report_of({}, one_of({t4(), rtx4090(), gh200(), wsl()}));
        report.complete = !is_rare();
        report.seconds = std::uniform_real_distribution{0.0, 100.0}(engine_);
        report.environment.host = word();
        if (is_rare()) {
            report.options.patterns = {"a.*"};
        }
        for (const char* id : {"a.a", "a.b", "a.c", "a.d", "b.a", "b.b", "b.c", "b.d"}) {
            if (!is_rare()) {
                report.results.push_back(result(id));
            }
        }
        return report;
    }

private:
    template <class Value>
    Value one_of(std::initializer_list<Value> values)
    {
        return values.begin()[engine_() % values.size()];
    }

    bool is_rare() { return engine_() % 6 == 0; }
    std::string word() { return one_of({"", "a", "编程 \"\\\n\x01"}); }

    Verdict verdict()
    {
        return is_rare() ? all_verdicts.at(engine_() % all_verdicts.size())
                         : one_of({Verdict::holds, Verdict::refuted});
    }

    Result result(const char* id)
    {
        Result result{.claim = claim_named(id),
                      .outcome = outcome_of({variant_with("x", verdict(), word()),
                                             variant_with("y", verdict(), word())}),
                      .planned = !is_rare(),
                      .expected = !is_rare(),
                      .flaky = is_rare()};
        result.claim.kind = one_of({Kind::shared_context, Kind::measured});
        result.claim.code = is_rare() ? word() : "";
        result.outcome.reason = word();
        result.outcome.observations[word()] = word();
        const double low = std::uniform_real_distribution{-1.0, 3.0}(engine_);
        result.outcome.measurements = {
            {"m", one_of({"GB/s", "cycles"}), low + 0.1, low, low + 0.3, 15}};
        return result;
    }

    std::mt19937 engine_;
};

/// Without what only one direction has, and in an order that both share.
Diff neutral(Diff diff)
{
    for (Change& change : diff.changes) {
        change.standing = Standing::fine;
        change.cause.clear();
        change.symptom = {};
        change.bad_values.clear();
        change.is_blocked = false;
    }
    diff.confirmed = 0;
    diff.problem.reset();
    std::ranges::sort(diff.changes, {},
                      [](const Change& change) { return std::pair{change.kind, change.id}; });
    return diff;
}

Diff mirrored(Diff diff)
{
    const std::map<ChangeKind, ChangeKind> opposites{{ChangeKind::regression, ChangeKind::fix},
                                                     {ChangeKind::fix, ChangeKind::regression},
                                                     {ChangeKind::added, ChangeKind::lost},
                                                     {ChangeKind::lost, ChangeKind::added}};
    const auto turn = [](Difference& each) { std::swap(each.before, each.after); };
    std::swap(diff.before, diff.after);
    std::ranges::for_each(diff.environment, turn);
    for (Change& change : diff.changes) {
        change.kind = opposites.contains(change.kind) ? opposites.at(change.kind) : change.kind;
        std::ranges::for_each(change.details, turn);
        std::swap(change.was, change.is);
    }
    return diff;
}

TEST_CASE("any report survives a round trip")
{
    for (unsigned seed = 0; seed < seeds; ++seed) {
        CAPTURE(seed);
        const Report report = Dice{seed}.report();
        CHECK(parse_report(to_json(report)) == report);
    }
}

TEST_CASE("any report equals itself")
{
    for (unsigned seed = 0; seed < seeds; ++seed) {
        CAPTURE(seed);
        const Report report = Dice{seed}.report();
        const Diff diff = diff::diff({&report, &report}, true);
        CHECK(diff.environment.empty());
        CHECK(std::ranges::none_of(diff.changes, is_worse));
        CHECK(std::ranges::all_of(diff.changes, [](const Change& change) {
            return change.kind == ChangeKind::not_compared;
        }));
    }
}

TEST_CASE("swapping old and new mirrors any diff")
{
    for (unsigned seed = 0; seed < 5 * seeds; ++seed) {
        CAPTURE(seed);
        Dice dice{seed};
        const Report one = dice.report();
        const Report other = dice.report();
        CHECK(neutral(diff::diff({&one, &other}, true)) ==
              neutral(mirrored(diff::diff({&other, &one}, true))));
    }
}

} // namespace
} // namespace cuconform::tests
