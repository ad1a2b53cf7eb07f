#include "kit/kit.hpp"

namespace {

void check_twice(int value, int expected)
{
    CHECK(2 * CONTROL(value, value + 1) == expected);
}

} // namespace

TABLE(.sources = {observed("the harness's tests")}, .kind = Kind::host,
      .needs = {toolkit >= "12.4"}, .remark = "Of the table.");
ROW("tables.twice.one", check_twice(1, 2), .says = "Twice one is two.");
ROW("tables.twice.two", check_twice(2, 5), .says = "Twice two is five.",
    .sources = {guide("A section")}, .remark = "Of the row.",
    .errata = {{.correction = "It is four.", .seen = {{"default", "4"}}}});

TABLE(.sources = {observed("another table")}, .kind = Kind::host);
ROW("tables.other", check_twice(0, 0), .says = "Twice nothing is nothing.");
