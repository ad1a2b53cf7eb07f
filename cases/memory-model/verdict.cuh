#pragma once

#include "kit/kit.hpp"

namespace {

/// How one run of a litmus test ended: what its loads gave, and what its two locations hold.
struct Outcome {
    unsigned r0{};
    unsigned r1{};
    unsigned x{};
    unsigned y{};
};

/// What a test asks of an outcome.
struct Rule {
    bool (*applies)(Outcome){}; ///< the threads met in an order that puts the rule to the test
    bool (*forbids)(Outcome){};
};

struct Tally {
    std::size_t runs{};
    std::size_t telling{}; ///< those to which the rule applied
    std::size_t forbidden{};

    void add(Rule rule, Outcome outcome, std::size_t times = 1)
    {
        runs += times;
        telling += rule.applies(outcome) ? times : 0;
        forbidden += rule.forbids(outcome) ? times : 0;
    }
};

/// A test and its twin, under one kind of stress.
struct Comparison {
    std::string shape{};
    Tally test{};
    Tally twin{};
};

/// The counts differ from run to run, so they are evidence and never observations.
inline void check_none_forbidden(const std::vector<Comparison>& comparisons)
{
    std::size_t forbidden_outcomes = 0;
    std::size_t telling = 0;
    std::size_t shown_by_twin = 0;
    std::string counts;
    for (const auto& [shape, test, twin] : comparisons) {
        forbidden_outcomes += test.forbidden;
        telling += test.telling;
        shown_by_twin += twin.forbidden;
        counts += text(shape, ": ", test.forbidden, " in ", test.runs, " runs, of which ",
                       test.telling, " put the rule to the test; the twin had ", twin.forbidden,
                       " in ", twin.runs, "\n");
    }
    evidence("forbidden outcomes", counts);
    if (shown_by_twin == 0) {
        evidence("not proven", "Even the weakened twin never showed the outcome here, so its "
                               "absence says little.");
    }
    CHECK(forbidden_outcomes == 0);
    if (forbidden_outcomes == 0 && telling == 0) {
        inconclusive("the threads never met in the order that the statement is about");
    }
}

} // namespace
