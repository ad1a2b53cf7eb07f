#include "commands/run/clock.hpp"
#include "support/records.hpp"

namespace cuconform::tests {
namespace {

TEST_CASE("a date is read back as it was written")
{
    for (const std::string date : {"0001-01-01", "2028-02-29", "9999-12-31"}) {
        const auto day = run::day_of(date + "T23:59:59Z");
        CHECK((day ? run::date_of(*day) : "") == date);
    }
    CHECK(run::day_of(run::utc_now()).has_value());
}

TEST_CASE("what is no day of the calendar is no date")
{
    for (const std::string text : {"", "unknown", "2027-03", "2027-02-29", "2027-13-01"}) {
        CHECK_FALSE(run::day_of(text).has_value());
    }
}

} // namespace
} // namespace cuconform::tests
