#pragma once

#include "rounding.cuh"

#include <cuda_fp8.h>

/// The value of a byte, read by its fields. Only e5m2 has infinities.
__host__ __device__ inline float value_of_fp8(unsigned byte, __nv_fp8_interpretation_t kind)
{
    const int fraction_bits = kind == __NV_E4M3 ? 3 : 2;
    const int bias = kind == __NV_E4M3 ? 7 : 15;
    const int size = static_cast<int>(byte & 0x7FU);
    const int exponent = size >> fraction_bits;
    const int steps = (size % (1 << fraction_bits)) + (exponent > 0 ? 1 << fraction_bits : 0);
    float value =
        ldexpf(static_cast<float>(steps), (exponent > 0 ? exponent : 1) - bias - fraction_bits);
    if (size >= (kind == __NV_E4M3 ? 0x7F : 0x7C)) {
        value = size == 0x7C ? INFINITY : NAN;
    }
    return byte > 0x7F ? -value : value;
}

__device__ inline double as_fp8(double value, __nv_saturation_t saturation,
                                __nv_fp8_interpretation_t kind)
{
    const Grid grid = kind == __NV_E4M3 ? Grid{3, -6, 448} : Grid{2, -14, 57'344};
    const double rounded = onto_grid(value, grid, ptx::Rounding::rn);
    const double beyond = kind == __NV_E4M3 ? NAN : HUGE_VAL;
    return fabs(rounded) > grid.largest
               ? copysign(saturation == __NV_SATFINITE ? grid.largest : beyond, value)
               : rounded;
}

/// Static, since each file builds it for another architecture.
template <__nv_saturation_t saturation, __nv_fp8_interpretation_t kind>
static void check_float_to_fp8()
{
    check_every_float(MATH(n = __nv_cvt_float_to_fp8(x, saturation, kind), value_of_fp8(n, kind)),
                      MATH(as_fp8(x, saturation, kind)), {}, exactly());
}

template <__nv_fp8_interpretation_t kind>
static void check_fp8_to_half()
{
    std::vector<Operands> bytes;
    bytes.reserve(256);
    for (const double byte : ramp<double>(256, 0)) {
        bytes.push_back({byte});
    }
    const auto widening =
        MATH(n = __nv_cvt_fp8_to_halfraw(static_cast<__nv_fp8_storage_t>(x), kind).x,
             __ushort_as_half(n));
    const auto truth = [](const Operands& a) {
        return static_cast<long double>(value_of_fp8(static_cast<unsigned>(a.x), kind));
    };
    check_accuracy(implementation_of(floats, widening), bytes, {Takes::x, truth}, exactly());
}
