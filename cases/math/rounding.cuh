#pragma once

#include "functions.cuh"

/// Of a format, on the GPU. Only `largest` bounds it above.
struct Grid {
    int fraction_bits;
    int lowest_exponent;
    double largest;
};

__device__ inline double two_to_the(int power)
{
    return __hiloint2double((power + 1023) << 20, 0);
}

/// The neighbour on that side, which may lie past the largest. It uses no conversion.
__device__ inline double onto_grid(double value, Grid grid, ptx::Rounding rounding)
{
    const int exponent = ((__double2hiint(value) >> 20) & 0x7FF) - 1023;
    const int unit = max(exponent, grid.lowest_exponent) - grid.fraction_bits;
    const double steps = value * two_to_the(-unit);
    switch (rounding) {
    case ptx::Rounding::rn:
        return rint(steps) * two_to_the(unit);
    case ptx::Rounding::rz:
        return trunc(steps) * two_to_the(unit);
    case ptx::Rounding::rm:
        return floor(steps) * two_to_the(unit);
    default:
        return ceil(steps) * two_to_the(unit);
    }
}

/// As IEEE 754 rounds, and overflows.
__device__ inline double rounded_to(Grid grid, ptx::Rounding rounding, double value)
{
    const double rounded = onto_grid(value, grid, rounding);
    const bool overflows = rounding == ptx::Rounding::rn || isinf(value) ||
                           rounding == (value > 0 ? ptx::Rounding::rp : ptx::Rounding::rm);
    return fabs(rounded) > grid.largest ? copysign(overflows ? HUGE_VAL : grid.largest, value)
                                        : rounded;
}

/// A reciprocal or root of a float is never so near another that rounding it twice could matter.
__device__ inline double as_float(ptx::Rounding rounding, double value)
{
    return rounded_to({23, -126, 0x1.fffffep127}, rounding, value);
}

__device__ inline double as_half(ptx::Rounding rounding, double value)
{
    return rounded_to({10, -14, 65'504}, rounding, value);
}

__device__ inline double as_bfloat16(ptx::Rounding rounding, double value)
{
    return rounded_to({7, -126, 0x1.fep127}, rounding, value);
}
