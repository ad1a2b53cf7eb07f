#include "kit/math/true_values.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <numbers>

namespace cuconform::kit {
namespace {

using Wide = long double;

constexpr Wide wide_pi = std::numbers::pi_v<Wide>;
constexpr Wide wide_nan = std::numeric_limits<Wide>::quiet_NaN();

/// The derivative of erf.
Wide bell(Wide t)
{
    return 2 * std::numbers::inv_sqrtpi_v<Wide> * std::exp(-t * t);
}

/// The argument is reduced exactly, before π can spoil it.
Wide sine_of_half_turns(Wide x)
{
    const Wide turn = std::remainder(x, 2.0L);
    return std::sin(wide_pi * (std::abs(turn) > 0.5L ? std::copysign(1.0L, turn) - turn : turn));
}

Wide cosine_of_half_turns(Wide x)
{
    return std::sin(wide_pi * (0.5L - std::abs(std::remainder(x, 2.0L))));
}

Wide length_of(const Operands& a)
{
    Wide squares = 0;
    for (const Wide side : {a.x, a.y, a.z, a.w}) {
        if (std::isinf(side)) {
            return HUGE_VALL;
        }
        squares += side * side;
    }
    return std::sqrt(squares);
}

Wide scaled_erfc(Wide x)
{
    if (x < -100) {
        return HUGE_VALL;
    }
    if (x < 100) {
        const Wide head = static_cast<float>(x); // whose square is exact
        return std::exp(head * head) * std::exp((x - head) * (x + head)) * std::erfc(x);
    }
    Wide sum = 1;
    for (int k = 8; k > 0; --k) {
        sum = 1 - (sum * ((2 * k) - 1) / (2 * x * x));
    }
    return sum * std::numbers::inv_sqrtpi_v<Wide> / x;
}

/// erfc magnifies the rounding of x/√2 up to 1,500 times, so that is made up for.
Wide normal_distribution(Wide x)
{
    const Wide within_reach = std::clamp(-x, -100.0L, 100.0L);
    const Wide head = within_reach * 0.70703125L; // exact
    const Wide tail = within_reach * 7.553118654752440084436210484903928e-5L;
    const Wide t = head + tail;
    return (std::erfc(t) - (((head - t) + tail) * bell(t))) / 2;
}

/// Newton's method doubles the digits, so the step after half of them is the last.
template <class Step>
Wide root_from(Wide t, Step step_at)
{
    for (int round = 0; round < 20; ++round) {
        const Wide step = step_at(t);
        t += step;
        if (std::abs(step) <= std::abs(t) * 0x1p-34L) {
            break;
        }
    }
    return t;
}

/// The t with erf(t) = y and erfc(t) = rest. Whichever of them is the smaller is exact.
Wide inverse_of_erf(Wide y, Wide rest)
{
    if (y <= 0.5L) {
        return root_from(y, [&](Wide t) { return (y - std::erf(t)) / bell(t); });
    }
    if (rest > 0) {
        return root_from(std::sqrt(-std::log(rest)), [&](Wide t) {
            const Wide tail = std::erfc(t);
            return std::log(tail / rest) * tail / bell(t);
        });
    }
    return rest == 0 ? HUGE_VALL : wide_nan;
}

Wide inverse_erf(Wide y)
{
    return std::copysign(inverse_of_erf(std::abs(y), 1 - std::abs(y)), y);
}

Wide inverse_erfc(Wide p)
{
    return p <= 1 ? inverse_of_erf(1 - p, p) : -inverse_of_erf(p - 1, 2 - p);
}

/// I0 or I1, from the power series, and past 40 from the asymptotic one.
template <int order>
Wide modified_bessel(Wide x)
{
    const Wide size = std::min(std::abs(x), 1000.0L);
    const bool is_large = size > 40;
    Wide term = order == 1 ? size / 2 : 1;
    if (is_large) {
        term = std::exp(size) / std::sqrt(2 * wide_pi * size);
    }
    Wide sum = term;
    for (int k = 1; std::abs(term) > sum * 0x1p-70L; ++k) {
        const int odd = (2 * k) - 1;
        term = is_large ? term * ((odd * odd) - (4 * order)) / (8 * k * size)
                        : term * size * size / (4 * k * (k + order));
        sum += term;
    }
    return order == 1 ? std::copysign(sum, x) : sum;
}

/// To twice the precision of a double.
struct BesselZero {
    double head;
    Wide tail;
};

/// Near a zero the C library's Bessel functions lose all their digits. There the value comes from
/// the Taylor series about that zero, whose terms follow from Bessel's equation.
Wide bessel(Wide (*of_order)(int, Wide), int order, Wide x, std::initializer_list<BesselZero> zeros)
{
    for (const auto& [head, tail] : zeros) {
        const Wide h = (x - head) - tail;
        if (std::abs(h) < 0.25L) {
            const Wide z = head + tail;
            std::array<Wide, 4> a{0, 0, 0, -of_order(order + 1, z)}; // the last four coefficients
            Wide power = h;
            Wide sum = a[3] * h;
            for (int k = 0; k < 40; ++k) {
                const Wide next = (z * (k + 1) * ((2 * k) + 1) * a[3]) +
                                  (((k * k) + (z * z) - order) * a[2]) + (2 * z * a[1]) + a[0];
                a = {a[1], a[2], a[3], -next / (z * z * (k + 2) * (k + 1))};
                power *= h;
                sum += a[3] * power;
            }
            return sum;
        }
    }
    return of_order(order, x);
}

Wide bessel_j0(Wide x)
{
    return bessel(jnl, 0, std::abs(x),
                  {{2.4048255576957729, -1.17669165153089412209e-16L},
                   {5.5200781102863106, 8.08859714614672230915e-17L}});
}

Wide bessel_j1(Wide x)
{
    return std::copysign(1.0L, x) * bessel(jnl, 1, std::abs(x),
                                           {{3.8317059702075125, -1.52691840900880674676e-16L},
                                            {7.0155866698156188, -9.41416565341038909824e-17L}});
}

Wide bessel_y0(Wide x)
{
    return bessel(ynl, 0, x,
                  {{0.89357696627916749, 2.65962315397203846439e-17L},
                   {3.957678419314858, -1.07643406975627057823e-16L},
                   {7.0860510603017728, -8.835285723085408112e-17L}});
}

Wide bessel_y1(Wide x)
{
    return bessel(ynl, 1, x,
                  {{2.1971413260310171, -4.82598358764549657619e-17L},
                   {5.4296810407941347, 4.16251402667037697388e-16L}});
}

Wide logarithm_of_gamma(Wide x)
{
    int sign = 0;
    return lgammal_r(x, &sign);
}

template <Wide (*function)(Wide)>
TrueValue of_x()
{
    return {Takes::x, [](const Operands& a) { return function(a.x); }};
}

} // namespace

const std::map<std::string, TrueValue>& approximate_values()
{
    using A = const Operands&;
    static const std::map<std::string, TrueValue> all{
        {"exp", of_x<expl>()},
        {"exp2", of_x<exp2l>()},
        {"exp10", of_x<exp10l>()},
        {"expm1", of_x<expm1l>()},
        {"log", of_x<logl>()},
        {"log2", of_x<log2l>()},
        {"log10", of_x<log10l>()},
        {"log1p", of_x<log1pl>()},
        {"pow", {Takes::xy, [](A a) { return powl(a.x, a.y); }}},
        {"rsqrt", {Takes::x, [](A a) { return 1 / sqrtl(a.x); }}},
        {"cbrt", of_x<cbrtl>()},
        {"rcbrt", {Takes::x, [](A a) { return 1 / cbrtl(a.x); }}},
        {"hypot", {Takes::xy, length_of}},
        {"norm3d", {Takes::xyz, length_of}},
        {"norm4d", {Takes::xyzw, length_of}},
        {"rhypot", {Takes::xy, [](A a) { return 1 / length_of(a); }}},
        {"rnorm3d", {Takes::xyz, [](A a) { return 1 / length_of(a); }}},
        {"rnorm4d", {Takes::xyzw, [](A a) { return 1 / length_of(a); }}},
        {"sin", of_x<sinl>()},
        {"cos", of_x<cosl>()},
        {"tan", of_x<tanl>()},
        {"sinpi", of_x<sine_of_half_turns>()},
        {"cospi", of_x<cosine_of_half_turns>()},
        {"asin", of_x<asinl>()},
        {"acos", of_x<acosl>()},
        {"atan", of_x<atanl>()},
        {"atan2", {Takes::xy, [](A a) { return atan2l(a.x, a.y); }}},
        {"sinh", of_x<sinhl>()},
        {"cosh", of_x<coshl>()},
        {"tanh", of_x<tanhl>()},
        {"asinh", of_x<asinhl>()},
        {"acosh", of_x<acoshl>()},
        {"atanh", of_x<atanhl>()},
        {"erf", of_x<erfl>()},
        {"erfc", of_x<erfcl>()},
        {"erfcx", of_x<scaled_erfc>()},
        {"erfinv", of_x<inverse_erf>()},
        {"erfcinv", of_x<inverse_erfc>()},
        {"normcdf", of_x<normal_distribution>()},
        {"normcdfinv",
         {Takes::x, [](A a) { return -std::numbers::sqrt2_v<Wide> * inverse_erfc(2.0L * a.x); }}},
        {"tgamma", of_x<tgammal>()},
        {"lgamma", of_x<logarithm_of_gamma>()},
        {"i0", of_x<modified_bessel<0>>()},
        {"i1", of_x<modified_bessel<1>>()},
        {"j0", of_x<bessel_j0>()},
        {"j1", of_x<bessel_j1>()},
        {"j128", {Takes::x, [](A a) { return jnl(128, a.x); }}},
        {"y0", of_x<bessel_y0>()},
        {"y1", of_x<bessel_y1>()},
        {"y16", {Takes::x, [](A a) { return ynl(16, a.x); }}},
    };
    return all;
}

} // namespace cuconform::kit
