#include "kit/kit.hpp"

namespace {

/// A null event is an error on any machine.
int successes_in_many_queries()
{
    int successes = 0;
    for (int query = 0; query < 600; ++query) {
        successes += cleared(cudaEventQuery(nullptr)) == cudaSuccess ? 1 : 0;
    }
    return successes;
}

} // namespace

CLAIM("scale.queries", .says = "A fixture.", .sources = {reference("cudaEventQuery")},
      .kind = Kind::host)
{
    variant("the control", [] { CHECK(text(1) == "1"); });
    variant("frame", [] {
        variant("cudaEventQuery", [] { CHECK(successes_in_many_queries() == 0); });
        variant("needless", [] {
            REQUIRE(successes_in_many_queries() == 0); // would spoil the proof, were it run
            CHECK(text(1) == "1");
        });
    });
}
