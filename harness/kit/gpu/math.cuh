#pragma once

#include "kit/gpu/every_float.hpp"
#include "kit/gpu/memory.hpp"

// Runs a math function on the GPU for a row of cases/math/. Only those include it, since kit.hpp is
// slow enough.
namespace cuconform::kit {

/// An expression in x, y, z and w. It may write to those, and to the int n.
template <class Lambda>
struct DeviceExpression {
    const char* spelling;
    Lambda lambda;
};

template <class Lambda>
DeviceExpression<Lambda> device_expression(const char* spelling, Lambda lambda)
{
    return {spelling, lambda};
}

/// A type, and how it rounds.
template <class Real>
struct Precision {
    ptx::RealFormat format;
    const char* overload = ""; ///< follows a function's name, where other types share that
};

inline constexpr Precision<float> floats{{8, 23}};
inline constexpr Precision<double> doubles{{11, 52}};

namespace detail {

/// The types of 16 bits convert through float.
template <class To, class From>
__device__ To converted(From value)
{
    if constexpr (std::is_arithmetic_v<To> && std::is_arithmetic_v<From>) {
        return static_cast<To>(value);
    } else {
        return static_cast<To>(static_cast<float>(value));
    }
}

template <class Real, class Lambda>
__global__ void evaluate(Lambda function, const Operands* inputs, double* results, unsigned count)
{
    const unsigned index = (blockIdx.x * blockDim.x) + threadIdx.x;
    if (index < count) {
        const Operands a = inputs[index];
        results[index] = converted<double>(function(converted<Real>(a.x), converted<Real>(a.y),
                                                    converted<Real>(a.z), converted<Real>(a.w), 0));
    }
}

__device__ inline unsigned plain_float_bits(float value)
{
    return isnan(value) ? ~0U : __float_as_uint(value);
}

__device__ inline unsigned float_steps(float one, float other)
{
    const auto place = [](float value) {
        const int bits = __float_as_int(value);
        return bits < 0 ? -(bits & 0x7FFF'FFFF) : bits;
    };
    return __sad(place(one), place(other), 0);
}

/// As `deviation_of`, for a result that is not the nearest float. `worst` spares most results the
/// closer look.
__device__ inline float float_error(float x, float seen, double truth, const ErrorLimit& limit,
                                    float worst)
{
    const auto nearest = static_cast<float>(truth);
    if (isnan(seen) || isnan(nearest)) {
        return HUGE_VALF;
    }
    if (limit.measure == ErrorMeasure::bits) {
        return fmaxf(static_cast<float>(float_steps(seen, nearest)), 1);
    }
    if (limit.measure != ErrorMeasure::ulps) {
        const double scale = limit.measure == ErrorMeasure::relative ? fabs(truth) : 1;
        return isinf(truth) ? HUGE_VALF : static_cast<float>(fabs(seen - truth) / scale);
    }
    if (static_cast<float>(float_steps(seen, nearest)) <= worst) {
        return 0;
    }
    constexpr double slack = 0x1p-48; // no double function is further off
    const unsigned steps = min(float_steps(seen, static_cast<float>(truth * (1 - slack))),
                               float_steps(seen, static_cast<float>(truth * (1 + slack))));
    return static_cast<float>(steps - (limit.growth > 0 ? floor(limit.growth * fabsf(x)) : 0));
}

__device__ inline void add_to(BinadeErrors& total, BinadeErrors own)
{
    for (int distance = warpSize / 2; distance > 0; distance /= 2) {
        own.digest += __shfl_xor_sync(~0U, own.digest, distance);
        own.misrounded += __shfl_xor_sync(~0U, own.misrounded, distance);
        own.inside = max(own.inside, __shfl_xor_sync(~0U, own.inside, distance));
        own.outside = max(own.outside, __shfl_xor_sync(~0U, own.outside, distance));
    }
    if (threadIdx.x % warpSize == 0) {
        atomicAdd(&total.digest, own.digest);
        atomicAdd(&total.misrounded, own.misrounded);
        atomicMax(&total.inside, own.inside);
        atomicMax(&total.outside, own.outside);
    }
}

template <class Lambda, class Reference>
__global__ void sweep_floats(Lambda function, Reference reference, const Tolerance tolerance,
                             const FloatSweep sweep)
{
    const unsigned first = (sweep.first_block + blockIdx.x) * floats_in_block;
    BinadeErrors own;
#pragma unroll 1
    for (unsigned at = threadIdx.x * sweep.stride; at < floats_in_block;
         at += blockDim.x * sweep.stride) {
        const unsigned bits = first + at;
        const float x = __uint_as_float(bits);
        const auto seen =
            converted<float>(function(__uint_as_float(bits - sweep.shift), 0.0F, 0.0F, 0.0F, 0));
        const unsigned weight = ((bits * 0x9E37'79B1U) ^ (bits >> 15U)) | 1U;
        own.digest += static_cast<unsigned long long>(plain_float_bits(seen)) * weight;

        double wide = x;
        asm volatile("" : "+d"(wide)); // or the compiler could turn the reference into the function
        const bool is_inside =
            !tolerance.is_split || (tolerance.range.low <= wide && wide <= tolerance.range.high);
        if ((is_inside ? tolerance.inside.measure : tolerance.outside.measure) ==
            ErrorMeasure::none) {
            continue;
        }
        const auto truth = converted<double>(reference(wide, 0.0, 0.0, 0.0, 0));
        if (plain_float_bits(seen) != plain_float_bits(static_cast<float>(truth))) {
            const unsigned long long worst = is_inside ? own.inside : own.outside;
            const float error =
                float_error(x, seen, truth, is_inside ? tolerance.inside : tolerance.outside,
                            __uint_as_float(static_cast<unsigned>(worst >> 32U)));
            const auto error_bits =
                static_cast<unsigned long long>(__float_as_uint(fmaxf(error, 0)));
            own.inside = is_inside ? max(worst, (error_bits << 32U) | bits) : own.inside;
            own.outside = is_inside ? own.outside : max(worst, (error_bits << 32U) | bits);
            ++own.misrounded;
        }
    }
    add_to(sweep.binades[first >> 23U], own);
}

} // namespace detail

/// It takes its name from the first function that it calls.
template <class Real, class Lambda>
Implementation implementation_of(Precision<Real> precision, DeviceExpression<Lambda> expression)
{
    return {detail::first_function_in(expression.spelling) + precision.overload, precision.format,
            [expression](const std::vector<Operands>& inputs) {
                const DeviceArray<Operands> operands{inputs};
                const DeviceArray<double> results(inputs.size());
                const auto count = static_cast<unsigned>(inputs.size());
                detail::evaluate<Real><<<(count + 127) / 128, 128>>>(
                    expression.lambda, operands.data(), results.data(), count);
                return results.read();
            }};
}

/// What the true values are called in kit/math/, and what NVIDIA's reference lists.
struct MathFunction {
    std::string truth{};
    SpecialValues special{};
};

/// Against the host, on `operands_for` the type. `result` is the format of a conversion's result.
template <class Real, class Lambda>
void check_function(Precision<Real> precision, DeviceExpression<Lambda> expression,
                    const MathFunction& meaning, const Tolerance& tolerance,
                    std::optional<ptx::RealFormat> result = {})
{
    Implementation function = implementation_of(precision, expression);
    function.format = result.value_or(function.format);
    const TrueValue truth = true_value(meaning.truth);
    check_accuracy(function, operands_for(truth.takes, precision.format), truth, tolerance);
    check_special_values(function, truth.takes, meaning.special);
}

/// Against an expression in the GPU's doubles, on every float.
template <class Lambda, class Reference>
void check_every_float(DeviceExpression<Lambda> expression, DeviceExpression<Reference> reference,
                       const MathFunction& meaning, const Tolerance& tolerance)
{
    const Implementation function = implementation_of(floats, expression);
    const MathErrors errors = detail::sweep_every_float([&](const detail::FloatSweep& sweep) {
        detail::sweep_floats<<<detail::blocks_in_launch, 256>>>(expression.lambda, reference.lambda,
                                                                tolerance, sweep);
    });
    check_errors(function, errors, tolerance);
    check_special_values(function, Takes::x, meaning.special);
}

} // namespace cuconform::kit
