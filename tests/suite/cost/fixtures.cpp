#include "../fixture.hpp"

#include <fstream>

// Each run of it takes the next number from the test's file "costs" as what it measured.
FIXTURE("cost.as-told")
{
    std::ifstream costs{scratch_file("costs")};
    double cost = 1;
    std::string rest;
    std::getline(costs >> cost, rest);
    std::ofstream{scratch_file("costs")} << rest;
    measured_once("a call", "µs", cost);
    CHECK(cost > 0);
}

FIXTURE("cost.long", .thorough = true)
{
    CHECK(true);
}
