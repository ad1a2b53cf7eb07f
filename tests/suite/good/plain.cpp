#include "../fixture.hpp"

#include <unistd.h>

namespace {

int twice(int value)
{
    return 2 * value;
}

} // namespace

FIXTURE("good.first")
{
    CHECK(twice(2) == 4);
    observe("process", getpid());
}

FIXTURE("good.second", .quick = true)
{
    CHECK(twice(3) > 5);
    observe("process", getpid());
}

CLAIM("good.known-wrong", .says = "Twice two is five.",
      .sources = {tutorial::basics("A heading"), tutorial::notes("Another"),
                  tutorial::memory_model("A third"), guide("A section"),
                  reference("cudaGetErrorName"), reference_type("cudaError")},
      .about = {"cudaGetErrorString"}, .kind = Kind::host, .needs = {toolkit >= "12.4"},
      .remark = "For large values of two.",
      .errata = {{.when = {toolkit > 11}, .correction = "It is four.", .seen = {{"two", "4"}}}})
{
    variant("two", [] { CHECK(twice(2) == 5); });
    variant("three", [] { CHECK(twice(3) == 6); });
}

FIXTURE("good.despite-erratum", .errata = {{.correction = "Once wrong.", .seen = {{"default"}}}})
{
    CHECK(twice(1) == 2);
}

FIXTURE("good.needs-the-future", .needs = {toolkit >= "99.0"})
{
    std::abort();
}

FIXTURE("good.has-variable", .variables = {{"CUCONFORM_TEST_VARIABLE", "set"}})
{
    const char* value = std::getenv("CUCONFORM_TEST_VARIABLE");
    CHECK(describe(value) == "set");
}

FIXTURE("good.prints")
{
    std::puts(R"({"id": "good.prints", "outcome": {"verdict": "error"}})");
    CHECK(twice(0) == 0);
}
