#include "kit/math/tolerance.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <bit>
#include <cfloat>
#include <numbers>
#include <set>

namespace cuconform::tests {
namespace {

constexpr kit::ptx::RealFormat as_half{5, 10};
constexpr kit::ptx::RealFormat as_float{8, 23};
constexpr kit::ptx::RealFormat as_double{11, 52};

double error_of(double seen, const std::string& function, const kit::Operands& operands,
                const kit::ErrorLimit& limit, kit::ptx::RealFormat format = as_double)
{
    return deviation_of(seen, kit::true_value(function), operands, format, limit).error;
}

TEST_CASE("ulps are steps from the correctly rounded result, in the result's own format")
{
    const double e = std::numbers::e;
    CHECK(error_of(e, "exp", {1}, kit::ulps(1)) == 0);
    CHECK(error_of(e + 0x1p-51, "exp", {1}, kit::ulps(1)) == 1);
    CHECK(error_of(e - (3 * 0x1p-51), "exp", {1}, kit::ulps(1)) == 3);
    CHECK(error_of(0x1.5bf0acp1, "exp", {1}, kit::ulps(1), as_float) == 2);
    CHECK(error_of(0x1.5c4p1, "exp", {1}, kit::ulps(1), as_half) == 1);
    CHECK(error_of(-0x1p-24, "x", {0x1p-24}, kit::ulps(1), as_half) == 2);
    CHECK(error_of(DBL_MAX, "exp", {1000}, kit::ulps(1)) == 1);
}

TEST_CASE("a bound that grows with x leaves only the rest as error")
{
    CHECK(error_of(10 + (30 * 0x1p-20), "x", {10}, kit::ulps(2, 2.97), as_float) == 1);
}

TEST_CASE("a NaN is right only for a NaN, whatever its payload")
{
    const auto other_nan = std::bit_cast<double>(0xFFF8'0000'0000'0123);
    for (const kit::ErrorLimit& limit : {kit::exactly(), kit::ulps(9), kit::absolute_error(1)}) {
        CHECK(error_of(other_nan, "sqrt", {-1}, limit) == 0);
        CHECK(std::isinf(error_of(0, "sqrt", {-1}, limit)));
        CHECK(std::isinf(error_of(other_nan, "sqrt", {4}, limit)));
    }
    CHECK(kit::plain_bits(other_nan, as_float) == kit::plain_bits(NAN, as_float));
}

TEST_CASE("a fixed result has its rounding, its ties and the sign of its zero")
{
    using enum kit::ptx::Rounding;
    CHECK(error_of(1, "x + y", {1, 0x1p-80}, kit::exactly()) == 0);
    CHECK(error_of(1, "x + y", {1, 0x1p-80}, kit::exactly(rp), as_float) == 1);
    CHECK(error_of(1 + 0x1p-23, "x + y", {1, 0x1p-24}, kit::exactly(), as_float) == 1);
    CHECK(error_of(0, "x - y", {1, 1}, kit::exactly(rm)) == 1);
    CHECK(error_of(-0.0, "x - y", {1, 1}, kit::exactly(rm)) == 0);
    CHECK(error_of(0, "remainder", {0x1.e0acf574c4e96p-876, 0x1p-1022}, kit::exactly()) == 0);
}

TEST_CASE("an absolute error is from the true value, and a relative one a share of it")
{
    CHECK(error_of(4.5, "sqrt", {16}, kit::absolute_error(1)) == 0.5);
    CHECK(error_of(4.5, "sqrt", {16}, kit::relative_error(1)) == 0.125);
    CHECK(error_of(4.5, "sqrt", {16}, kit::unbounded) == 0);
}

TEST_CASE("a tolerance's range holds x, or the size of the divisor")
{
    const kit::Tolerance small{kit::ulps(1), kit::smaller_than(8), kit::unbounded};
    CHECK(is_inside(small, {-7.5}));
    CHECK_FALSE(is_inside(small, {8}));
    CHECK_FALSE(is_inside(small, {NAN}));
    CHECK(kit::is_inside(kit::ulps(1), {NAN}));
    CHECK(kit::is_inside({kit::ulps(1), {1, 2, true}, kit::unbounded}, {100, -1.5}));
}

TEST_CASE("a half is tried on every value")
{
    std::set<std::uint64_t> values;
    for (const kit::Operands& each : operands_for(kit::Takes::x, as_half)) {
        values.insert(kit::plain_bits(each.x, as_half));
    }
    CHECK(values.size() == 65'536 - 2046 + 1); // its NaNs count as one
}

TEST_CASE("the seeded inputs are values of their format, and reach its edges")
{
    const std::vector<kit::Operands>& inputs = operands_for(kit::Takes::xy, as_float);
    CHECK(std::ranges::all_of(inputs, [](const kit::Operands& a) {
        return std::isnan(a.y) || static_cast<float>(a.y) == a.y;
    }));
    for (const double edge : {0.0F, FLT_TRUE_MIN, -FLT_MIN, 1.0F, FLT_MAX, -HUGE_VALF}) {
        CHECK(std::ranges::count(inputs, edge, &kit::Operands::x) > 0);
    }
}

TEST_CASE("the seeded inputs never change, since stored digests are of them")
{
    std::uint64_t sum = 0;
    for (const kit::ptx::RealFormat format : {as_half, as_float, as_double}) {
        for (const kit::Takes takes :
             {kit::Takes::x, kit::Takes::xyzw, kit::Takes::x_and_whole_y}) {
            for (const auto& [x, y, z, w] : operands_for(takes, format)) {
                for (const double value : {x, y, z, w}) {
                    sum = kit::stirred(sum + kit::plain_bits(value, format));
                }
            }
        }
    }
    CHECK(sum == 14'889'827'279'001'035'499U);
}

} // namespace
} // namespace cuconform::tests
