#include "kit/math/true_values.hpp"

#include <cmath>
#include <limits>

namespace cuconform::kit {
namespace {

template <class Operation>
TrueValue exact(Takes takes, Operation /*stateless*/)
{
    return {takes, [](const Operands& a) { return static_cast<long double>(Operation{}(a)); }};
}

/// A zero has the sign of x, which some C libraries get wrong.
double nearest_remainder_of(const Operands& a)
{
    const double rest = std::remainder(a.x, a.y);
    return rest == 0 ? std::copysign(0.0, a.x) : rest;
}

int last_bits_of_quotient(const Operands& a)
{
    int quotient = 0;
    return std::isnan(std::remquo(a.x, a.y, &quotient)) ? 0 : quotient % 8;
}

double fraction_of(const Operands& a)
{
    double whole = 0;
    return std::modf(a.x, &whole);
}

std::pair<double, int> significand_and_exponent(const Operands& a)
{
    int exponent = 0;
    const double significand = std::frexp(a.x, &exponent);
    return {significand, exponent};
}

/// C leaves the answer for zero and NaN to each library. This is CUDA's.
int exponent_of(const Operands& a)
{
    return a.x == 0 || std::isnan(a.x) ? std::numeric_limits<int>::min() : std::ilogb(a.x);
}

/// An integer has no negative zero.
double as_integer(double whole)
{
    return whole == 0 ? 0 : whole;
}

} // namespace

const std::map<std::string, TrueValue>& exact_values()
{
    using enum Takes;
    using A = const Operands&;
    static const std::map<std::string, TrueValue> all{
        {"x", exact(x, [](A a) { return a.x; })},
        {"-x", exact(x, [](A a) { return -a.x; })},
        {"x + y", exact(xy, [](A a) { return a.x + a.y; })},
        {"x - y", exact(xy, [](A a) { return a.x - a.y; })},
        {"x * y", exact(xy, [](A a) { return a.x * a.y; })},
        {"x / y", exact(xy, [](A a) { return a.x / a.y; })},
        {"1 / x", exact(x, [](A a) { return 1 / a.x; })},
        {"x > y", exact(xy, [](A a) { return a.x > a.y; })},
        {"x >= y", exact(xy, [](A a) { return a.x >= a.y; })},
        {"x < y", exact(xy, [](A a) { return a.x < a.y; })},
        {"x <= y", exact(xy, [](A a) { return a.x <= a.y; })},
        {"islessgreater", exact(xy, [](A a) { return std::islessgreater(a.x, a.y); })},
        {"fma", exact(xyz, [](A a) { return std::fma(a.x, a.y, a.z); })},
        {"sqrt", exact(x, [](A a) { return std::sqrt(a.x); })},
        {"fabs", exact(x, [](A a) { return std::abs(a.x); })},
        {"fmax", exact(xy, [](A a) { return std::fmax(a.x, a.y); })},
        {"fmin", exact(xy, [](A a) { return std::fmin(a.x, a.y); })},
        {"fdim", exact(xy, [](A a) { return std::fdim(a.x, a.y); })},
        {"fmod", exact(xy, [](A a) { return std::fmod(a.x, a.y); })},
        {"remainder", exact(xy, [](A a) { return nearest_remainder_of(a); })},
        {"remquo's quotient", exact(xy, [](A a) { return last_bits_of_quotient(a); })},
        {"ceil", exact(x, [](A a) { return std::ceil(a.x); })},
        {"floor", exact(x, [](A a) { return std::floor(a.x); })},
        {"trunc", exact(x, [](A a) { return std::trunc(a.x); })},
        {"round", exact(x, [](A a) { return std::round(a.x); })},
        {"rint", exact(x, [](A a) { return ::roundeven(a.x); })},
        {"lround", exact(x, [](A a) { return as_integer(std::round(a.x)); })},
        {"lrint", exact(x, [](A a) { return as_integer(::roundeven(a.x)); })},
        {"modf", exact(x, [](A a) { return fraction_of(a); })},
        {"frexp", exact(x, [](A a) { return significand_and_exponent(a).first; })},
        {"frexp's exponent", exact(x, [](A a) { return significand_and_exponent(a).second; })},
        {"ldexp", exact(x_and_whole_y, [](A a) { return std::ldexp(a.x, static_cast<int>(a.y)); })},
        {"ilogb", exact(x, [](A a) { return exponent_of(a); })},
        {"logb", exact(x, [](A a) { return std::logb(a.x); })},
        {"nextafter", exact(xy, [](A a) { return std::nextafter(a.x, a.y); })},
        {"nextafterf", exact(xy,
                             [](A a) {
                                 return std::nextafter(static_cast<float>(a.x),
                                                       static_cast<float>(a.y));
                             })},
        {"copysign", exact(xy, [](A a) { return std::copysign(a.x, a.y); })},
        {"isfinite", exact(x, [](A a) { return std::isfinite(a.x); })},
        {"isinf", exact(x, [](A a) { return std::isinf(a.x); })},
        {"isnan", exact(x, [](A a) { return std::isnan(a.x); })},
        {"signbit", exact(x, [](A a) { return std::signbit(a.x); })},
    };
    return all;
}

TrueValue true_value(const std::string& name)
{
    return (exact_values().contains(name) ? exact_values() : approximate_values()).at(name);
}

} // namespace cuconform::kit
