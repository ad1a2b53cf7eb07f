#pragma once

#include "kit/gpu/math.cuh"
#include "kit/kit.hpp"

#include <climits>

// Each function's true values, by their name in kit/math/, and the results that NVIDIA's reference
// lists for it. They are the same for every type.

#define MATH(...)                                                                                  \
    device_expression(#__VA_ARGS__,                                                                \
                      [] __device__(auto x [[maybe_unused]], auto y [[maybe_unused]],              \
                                    auto z [[maybe_unused]], auto w [[maybe_unused]],              \
                                    int n [[maybe_unused]]) { return __VA_ARGS__; })

using ArgumentsAndResults = std::vector<std::pair<double, double>>;

/// These, and a NaN for a NaN.
inline SpecialValues listed(const ArgumentsAndResults& pairs)
{
    SpecialValues values{{{NAN}, NAN}};
    for (const auto& [x, result] : pairs) {
        values.push_back({{x}, result});
    }
    return values;
}

inline SpecialValues mirrored(const ArgumentsAndResults& pairs, double sign)
{
    SpecialValues values = listed(pairs);
    for (const auto& [x, result] : pairs) {
        values.push_back({{-x}, sign * result});
    }
    return values;
}

inline SpecialValues odd(const ArgumentsAndResults& pairs)
{
    return mirrored(pairs, -1);
}

inline SpecialValues even(const ArgumentsAndResults& pairs)
{
    return mirrored(pairs, 1);
}

inline const MathFunction exponential{
    "exp", listed({{0, 1}, {-0.0, 1}, {-INFINITY, 0}, {INFINITY, INFINITY}})};

inline const MathFunction power_of_two{"exp2", exponential.special};

inline const MathFunction power_of_ten{"exp10", exponential.special};

inline const MathFunction exponential_minus_one{
    "expm1", listed({{0, 0}, {-0.0, -0.0}, {-INFINITY, -1}, {INFINITY, INFINITY}})};

inline const MathFunction logarithm{"log", listed({{0, -INFINITY},
                                                   {-0.0, -INFINITY},
                                                   {1, 0},
                                                   {-1, NAN},
                                                   {-INFINITY, NAN},
                                                   {INFINITY, INFINITY}})};

inline const MathFunction binary_logarithm{"log2", logarithm.special};

inline const MathFunction decimal_logarithm{"log10", logarithm.special};

inline const MathFunction logarithm_of_one_plus{
    "log1p", listed({{0, 0}, {-0.0, -0.0}, {-1, -INFINITY}, {-2, NAN}, {INFINITY, INFINITY}})};

inline const MathFunction square_root{
    "sqrt", listed({{0, 0}, {-0.0, -0.0}, {INFINITY, INFINITY}, {-1, NAN}})};

inline const MathFunction reciprocal_square_root{
    "rsqrt", listed({{0, INFINITY}, {-0.0, -INFINITY}, {INFINITY, 0}, {-1, NAN}})};

inline const MathFunction reciprocal{"1 / x", odd({{0, INFINITY}, {INFINITY, 0}})};

inline const MathFunction cube_root{"cbrt", odd({{0, 0}, {INFINITY, INFINITY}})};

inline const MathFunction reciprocal_cube_root{"rcbrt", odd({{0, INFINITY}, {INFINITY, 0}})};

inline const MathFunction sine{"sin", odd({{0, 0}, {INFINITY, NAN}})};

inline const MathFunction cosine{"cos", even({{0, 1}, {INFINITY, NAN}})};

inline const MathFunction tangent{"tan", sine.special};

inline const MathFunction sine_of_pi_times{"sinpi", sine.special};

inline const MathFunction cosine_of_pi_times{"cospi", cosine.special};

inline const MathFunction arc_sine{"asin", odd({{0, 0}, {2, NAN}})};

inline const MathFunction arc_cosine{"acos", listed({{1, 0}, {2, NAN}, {-2, NAN}})};

inline const MathFunction arc_tangent{"atan", odd({{0, 0}, {INFINITY, M_PI / 2}})};

inline const MathFunction hyperbolic_sine{"sinh", odd({{0, 0}, {INFINITY, INFINITY}})};

inline const MathFunction hyperbolic_cosine{"cosh", even({{0, 1}, {INFINITY, INFINITY}})};

inline const MathFunction hyperbolic_tangent{"tanh", odd({{0, 0}, {INFINITY, 1}})};

inline const MathFunction area_sine{"asinh", odd({{0, 0}, {INFINITY, INFINITY}})};

inline const MathFunction area_cosine{
    "acosh", listed({{1, 0}, {0.5, NAN}, {-INFINITY, NAN}, {INFINITY, INFINITY}})};

inline const MathFunction area_tangent{"atanh", odd({{0, 0}, {1, INFINITY}, {2, NAN}})};

inline const MathFunction error_function{"erf", odd({{0, 0}, {INFINITY, 1}})};

inline const MathFunction complementary_error{"erfc", listed({{-INFINITY, 2}, {INFINITY, 0}})};

inline const MathFunction scaled_error{"erfcx", listed({{-INFINITY, INFINITY}, {INFINITY, 0}})};

inline const MathFunction inverse_error{"erfinv", odd({{0, 0}, {1, INFINITY}, {2, NAN}})};

inline const MathFunction inverse_complementary_error{
    "erfcinv", listed({{0, INFINITY}, {-0.0, INFINITY}, {2, -INFINITY}, {-1, NAN}, {3, NAN}})};

inline const MathFunction normal_probability{"normcdf", listed({{INFINITY, 1}, {-INFINITY, 0}})};

inline const MathFunction normal_quantile{
    "normcdfinv", listed({{0, -INFINITY}, {-0.0, -INFINITY}, {1, INFINITY}, {-1, NAN}, {2, NAN}})};

inline const MathFunction gamma_function{"tgamma", listed({{0, INFINITY},
                                                           {-0.0, -INFINITY},
                                                           {-1, NAN},
                                                           {-200, NAN},
                                                           {-INFINITY, NAN},
                                                           {INFINITY, INFINITY}})};

inline const MathFunction log_gamma{"lgamma", listed({{1, 0},
                                                      {2, 0},
                                                      {0, INFINITY},
                                                      {-0.0, INFINITY},
                                                      {-3, INFINITY},
                                                      {-INFINITY, INFINITY},
                                                      {INFINITY, INFINITY}})};

inline const MathFunction bessel_function_i0{"i0", even({{0, 1}, {INFINITY, INFINITY}})};

inline const MathFunction bessel_function_i1{"i1", odd({{0, 0}, {INFINITY, INFINITY}})};

inline const MathFunction bessel_function_j0{"j0", even({{INFINITY, 0}})};

inline const MathFunction bessel_function_j1{"j1", odd({{0, 0}, {INFINITY, 0}})};

inline const MathFunction bessel_function_j128{"j128", listed({{INFINITY, 0}})};

inline const MathFunction bessel_function_y0{
    "y0", listed({{0, -INFINITY}, {-0.0, -INFINITY}, {-1, NAN}, {INFINITY, 0}})};

inline const MathFunction bessel_function_y1{"y1", bessel_function_y0.special};

inline const MathFunction bessel_function_y16{"y16", bessel_function_y0.special};

inline const MathFunction unchanged{"x", odd({{0, 0}, {INFINITY, INFINITY}})};

inline const MathFunction magnitude{"fabs", even({{0, 0}, {INFINITY, INFINITY}})};

inline const MathFunction rounded_up{"ceil", unchanged.special};

inline const MathFunction rounded_down{"floor", unchanged.special};

inline const MathFunction rounded_to_zero{"trunc", unchanged.special};

inline const MathFunction rounded_half_away{"round", unchanged.special};

inline const MathFunction rounded_half_even{"rint", unchanged.special};

inline const MathFunction fractional_part{"modf", odd({{0, 0}, {INFINITY, 0}})};

inline const MathFunction significand_part{"frexp", unchanged.special};

inline const MathFunction real_exponent{"logb", even({{0, -INFINITY}, {INFINITY, INFINITY}})};

inline const MathFunction whole_exponent{"ilogb",
                                         {{{0}, INT_MIN},
                                          {{-0.0}, INT_MIN},
                                          {{NAN}, INT_MIN},
                                          {{INFINITY}, INT_MAX},
                                          {{-INFINITY}, INT_MAX}}};

inline const MathFunction scaled_by_two{"ldexp",
                                        {{{0, 9}, 0},
                                         {{-0.0, 9}, -0.0},
                                         {{3, 0}, 3},
                                         {{INFINITY, -9}, INFINITY},
                                         {{-INFINITY, -9}, -INFINITY},
                                         {{NAN, 1}, NAN}}};

inline const MathFunction truncated_remainder{"fmod",
                                              {{{0, 3}, 0},
                                               {{-0.0, 3}, -0.0},
                                               {{5, INFINITY}, 5},
                                               {{INFINITY, 3}, NAN},
                                               {{5, 0}, NAN},
                                               {{NAN, 3}, NAN},
                                               {{5, NAN}, NAN}}};

inline const MathFunction nearest_remainder{"remainder",
                                            {{{5, 0}, NAN},
                                             {{5, -0.0}, NAN},
                                             {{INFINITY, 3}, NAN},
                                             {{5, -INFINITY}, 5},
                                             {{NAN, 3}, NAN},
                                             {{5, NAN}, NAN}}};

inline const MathFunction fused_multiply_add{"fma",
                                             {{{INFINITY, 0, 1}, NAN},
                                              {{0, INFINITY, 1}, NAN},
                                              {{INFINITY, 1, -INFINITY}, NAN},
                                              {{-INFINITY, 1, INFINITY}, NAN},
                                              {{-0.0, 1, -0.0}, -0.0},
                                              {{-0.0, 1, 0}, 0},
                                              {{2, 3, -6}, 0},
                                              {{1, 1, NAN}, NAN}}};

inline const MathFunction greater_one{"fmax", {{{NAN, 3}, 3}, {{3, NAN}, 3}, {{NAN, NAN}, NAN}}};

inline const MathFunction lesser_one{"fmin", greater_one.special};

inline const MathFunction positive_difference{
    "fdim", {{{2, 2}, 0}, {{INFINITY, INFINITY}, 0}, {{NAN, 3}, NAN}, {{3, NAN}, NAN}}};

inline const MathFunction length_2d{
    "hypot",
    {{{-3, 0}, 3}, {{-INFINITY, NAN}, INFINITY}, {{NAN, INFINITY}, INFINITY}, {{NAN, 1}, NAN}}};

inline const MathFunction length_3d{
    "norm3d", {{{NAN, 1, -INFINITY}, INFINITY}, {{-0.0, 0, -0.0}, 0}, {{1, NAN, 1}, NAN}}};

inline const MathFunction length_4d{
    "norm4d", {{{NAN, 1, 1, -INFINITY}, INFINITY}, {{-0.0, 0, 0, -0.0}, 0}, {{1, 1, 1, NAN}, NAN}}};

inline const MathFunction reciprocal_length_2d{
    "rhypot",
    {{{-INFINITY, NAN}, 0}, {{NAN, INFINITY}, 0}, {{-0.0, 0}, INFINITY}, {{NAN, 1}, NAN}}};

inline const MathFunction reciprocal_length_3d{
    "rnorm3d", {{{NAN, 1, -INFINITY}, 0}, {{-0.0, 0, -0.0}, INFINITY}, {{1, NAN, 1}, NAN}}};

inline const MathFunction reciprocal_length_4d{
    "rnorm4d",
    {{{NAN, 1, 1, -INFINITY}, 0}, {{-0.0, 0, 0, -0.0}, INFINITY}, {{1, 1, 1, NAN}, NAN}}};

inline const MathFunction angle_of_point{"atan2",
                                         {{{0, -0.0}, M_PI},
                                          {{-0.0, -0.0}, -M_PI},
                                          {{0, 0}, 0},
                                          {{-0.0, 0}, -0.0},
                                          {{-0.0, -2}, -M_PI},
                                          {{-0.0, 2}, -0.0},
                                          {{-2, 0}, -M_PI / 2},
                                          {{2, -0.0}, M_PI / 2},
                                          {{-2, -INFINITY}, -M_PI},
                                          {{-2, INFINITY}, -0.0},
                                          {{-INFINITY, 2}, -M_PI / 2},
                                          {{INFINITY, -INFINITY}, 3 * M_PI / 4},
                                          {{-INFINITY, INFINITY}, -M_PI / 4},
                                          {{NAN, 1}, NAN},
                                          {{1, NAN}, NAN}}};

inline const MathFunction general_power{"pow",
                                        {{{-0.0, -3}, -INFINITY},
                                         {{0, -3}, INFINITY},
                                         {{-0.0, -2}, INFINITY},
                                         {{-0.0, 3}, -0.0},
                                         {{-0.0, 2.5}, 0},
                                         {{-1, INFINITY}, 1},
                                         {{-1, -INFINITY}, 1},
                                         {{1, NAN}, 1},
                                         {{NAN, 0}, 1},
                                         {{NAN, -0.0}, 1},
                                         {{-2, 0.5}, NAN},
                                         {{0.5, -INFINITY}, INFINITY},
                                         {{-2, -INFINITY}, 0},
                                         {{-0.5, INFINITY}, 0},
                                         {{2, INFINITY}, INFINITY},
                                         {{-INFINITY, -3}, -0.0},
                                         {{-INFINITY, -2}, 0},
                                         {{-INFINITY, 3}, -INFINITY},
                                         {{-INFINITY, 0.5}, INFINITY},
                                         {{INFINITY, -1}, 0},
                                         {{INFINITY, 1}, INFINITY}}};

/// For the functions that take an array.
template <class Real>
struct Triple {
    Real values[3];
};
