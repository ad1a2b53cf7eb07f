#include "kit/math/true_values.hpp"

#include <doctest/doctest.h>
#include <mpfr.h>

#include <cfloat>
#include <cmath>
#include <functional>

namespace cuconform::tests {
namespace {

/// A number of 200 bits.
class Precise {
public:
    Precise(long double value = 0)
    {
        mpfr_init2(&number_, 200);
        mpfr_set_ld(&number_, value, MPFR_RNDN);
    }

    Precise(const Precise& other) : Precise{} { *this = other; }
    Precise(Precise&& other) noexcept : Precise{} { mpfr_swap(&number_, &other.number_); }
    ~Precise() { mpfr_clear(&number_); }

    Precise& operator=(const Precise& other)
    {
        if (this != &other) {
            mpfr_set(&number_, &other.number_, MPFR_RNDN);
        }
        return *this;
    }

    Precise& operator=(Precise&& other) noexcept
    {
        mpfr_swap(&number_, &other.number_);
        return *this;
    }

    operator mpfr_srcptr() const { return &number_; }
    [[nodiscard]] long double rounded() const { return mpfr_get_ld(&number_, MPFR_RNDN); }

    /// What one of MPFR's functions gives.
    template <class Function, class... Arguments>
    static Precise of(Function function, const Arguments&... arguments)
    {
        Precise result;
        function(&result.number_, arguments..., MPFR_RNDN);
        return result;
    }

    friend Precise operator+(const Precise& a, const Precise& b) { return of(mpfr_add, a, b); }
    friend Precise operator-(const Precise& a, const Precise& b) { return of(mpfr_sub, a, b); }
    friend Precise operator*(const Precise& a, const Precise& b) { return of(mpfr_mul, a, b); }
    friend Precise operator/(const Precise& a, const Precise& b) { return of(mpfr_div, a, b); }

private:
    std::remove_pointer_t<mpfr_ptr> number_{};
};

using Truth = std::function<Precise(const kit::Operands&)>;

Precise root(const Precise& x)
{
    return Precise::of(mpfr_sqrt, x);
}

Precise root_of_pi()
{
    return root(Precise::of(mpfr_const_pi));
}

Precise length(const kit::Operands& a)
{
    return Precise::of(mpfr_hypot, Precise::of(mpfr_hypot, Precise{a.x}, Precise{a.y}),
                       Precise::of(mpfr_hypot, Precise{a.z}, Precise{a.w}));
}

Precise erfcx(const kit::Operands& a)
{
    const Precise x{a.x};
    if (a.x > 1e4) { // erfc would underflow, and the next term is below 2^-78
        const Precise u = 1 / (2 * x * x);
        return (1 - u + (3 * u * u)) / (x * root_of_pi());
    }
    return Precise::of(mpfr_exp, x * x) * Precise::of(mpfr_erfc, x);
}

/// MPFR has no inverses. Steps of Newton's method in its precision lead from a guess to the root of
/// `function(t) = wanted`, and so away from a wrong guess.
template <class Function>
Precise solved(Function function, int sign_of_slope, const Precise& wanted, Precise t)
{
    for (int round = 0; round < 2 && std::isfinite(t.rounded()); ++round) {
        const Precise slope = 2 * sign_of_slope * Precise::of(mpfr_exp, -1 * t * t) / root_of_pi();
        t = t + ((wanted - Precise::of(function, t)) / slope);
    }
    return t;
}

long double ours(const std::string& name, const kit::Operands& a)
{
    return kit::true_value(name).of(a);
}

Precise power_series_of_i(int order, const kit::Operands& a)
{
    const Precise half =
        std::abs(a.x) > 800 ? std::copysign(400.0, a.x) : a.x / 2.0L; // overflows alike
    Precise term = order == 0 && !std::isnan(a.x) ? 1 : half;
    Precise sum = term;
    for (int k = 1; k < 40 + (2 * std::min(std::abs(a.x), 800.0)); ++k) {
        term = term * half * half / (k * (k + order));
        sum = sum + term;
    }
    return sum;
}

Precise log_of_gamma(const kit::Operands& a)
{
    int sign = 0;
    return Precise::of(
        [&](mpfr_ptr out, mpfr_rnd_t mode) { mpfr_lgamma(out, &sign, Precise{a.x}, mode); });
}

template <class Function>
Truth of_x(Function function)
{
    return [function](const kit::Operands& a) { return Precise::of(function, Precise{a.x}); };
}

std::map<std::string, Truth> truths_of_mpfr()
{
    using A = const kit::Operands&;
    const auto reciprocal_length = [](A a) { return 1 / length(a); };
    return {
        {"exp", of_x(mpfr_exp)},
        {"exp2", of_x(mpfr_exp2)},
        {"exp10", of_x(mpfr_exp10)},
        {"expm1", of_x(mpfr_expm1)},
        {"log", of_x(mpfr_log)},
        {"log2", of_x(mpfr_log2)},
        {"log10", of_x(mpfr_log10)},
        {"log1p", of_x(mpfr_log1p)},
        {"pow", [](A a) { return Precise::of(mpfr_pow, Precise{a.x}, Precise{a.y}); }},
        {"rsqrt", [](A a) { return 1 / root(a.x); }},
        {"cbrt", of_x(mpfr_cbrt)},
        {"rcbrt", [](A a) { return 1 / of_x(mpfr_cbrt)(a); }},
        {"hypot", length},
        {"norm3d", length},
        {"norm4d", length},
        {"rhypot", reciprocal_length},
        {"rnorm3d", reciprocal_length},
        {"rnorm4d", reciprocal_length},
        {"sin", of_x(mpfr_sin)},
        {"cos", of_x(mpfr_cos)},
        {"tan", of_x(mpfr_tan)},
        {"sinpi", of_x(mpfr_sinpi)},
        {"cospi", of_x(mpfr_cospi)},
        {"asin", of_x(mpfr_asin)},
        {"acos", of_x(mpfr_acos)},
        {"atan", of_x(mpfr_atan)},
        {"atan2", [](A a) { return Precise::of(mpfr_atan2, Precise{a.x}, Precise{a.y}); }},
        {"sinh", of_x(mpfr_sinh)},
        {"cosh", of_x(mpfr_cosh)},
        {"tanh", of_x(mpfr_tanh)},
        {"asinh", of_x(mpfr_asinh)},
        {"acosh", of_x(mpfr_acosh)},
        {"atanh", of_x(mpfr_atanh)},
        {"erf", of_x(mpfr_erf)},
        {"erfc", of_x(mpfr_erfc)},
        {"erfcx", erfcx},
        {"erfinv", [](A a) { return solved(mpfr_erf, 1, a.x, ours("erfinv", a)); }},
        {"erfcinv", [](A a) { return solved(mpfr_erfc, -1, a.x, ours("erfcinv", a)); }},
        {"normcdf", [](A a) { return Precise::of(mpfr_erfc, -a.x / root(2)) / 2; }},
        {"normcdfinv",
         [](A a) {
             return -1 *
                    (root(2) * solved(mpfr_erfc, -1, 2.0L * a.x, -ours("normcdfinv", a) / root(2)));
         }},
        {"tgamma", of_x(mpfr_gamma)},
        {"lgamma", log_of_gamma},
        {"i0", [](A a) { return power_series_of_i(0, a); }},
        {"i1", [](A a) { return power_series_of_i(1, a); }},
        {"j0", of_x(mpfr_j0)},
        {"j1", of_x(mpfr_j1)},
        {"j128", [](A a) { return Precise::of(mpfr_jn, 128, Precise{a.x}); }},
        {"y0", of_x(mpfr_y0)},
        {"y1", of_x(mpfr_y1)},
        {"y16", [](A a) { return Precise::of(mpfr_yn, 16, Precise{a.x}); }},
    };
}

/// Bessel functions swing about zero, and there the guide bounds their absolute error.
bool is_judged_absolutely(const std::string& name, double x)
{
    return name == "j128" || (name == "y16" && std::abs(x) >= 16) ||
           (name != "y16" && (name.starts_with('j') || name.starts_with('y')) && std::abs(x) >= 8);
}

bool agrees(long double seen, const Precise& truth, bool is_absolute)
{
    const long double size = std::abs(truth.rounded());
    if (std::isnan(size) || size > DBL_MAX || size < DBL_TRUE_MIN / 4.0L) {
        const auto as_double = static_cast<double>(truth.rounded());
        return std::isnan(size) ? std::isnan(seen) : static_cast<double>(seen) == as_double;
    }
    return std::abs((seen - truth).rounded()) <= kit::true_value_slack * (is_absolute ? 1 : size);
}

TEST_CASE("each true value of a math function agrees with MPFR, on a seventh of the inputs")
{
    const std::map<std::string, Truth> truths = truths_of_mpfr();
    REQUIRE(truths.size() == kit::approximate_values().size());
    for (const auto& [name, value] : kit::approximate_values()) {
        const std::vector<kit::Operands>& inputs = kit::operands_for(value.takes, {11, 52});
        std::string wrong;
        for (std::size_t index = 0; index < inputs.size(); index += 7) {
            const kit::Operands& a = inputs[index];
            if (!agrees(value.of(a), truths.at(name)(a), is_judged_absolutely(name, a.x))) {
                wrong += name + " at " + describe_operands(a, value.takes) + "\n";
            }
        }
        CHECK(wrong == "");
    }
}

} // namespace
} // namespace cuconform::tests
