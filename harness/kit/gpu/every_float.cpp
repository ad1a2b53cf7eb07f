#include "kit/gpu/every_float.hpp"

#include "kit/check.hpp"
#include "kit/gpu/device.hpp"
#include "kit/gpu/memory.hpp"

#include <bit>

namespace cuconform::kit::detail {
namespace {

WorstError unpacked(std::uint64_t worst)
{
    return {std::bit_cast<float>(static_cast<std::uint32_t>(worst >> 32U)),
            {std::bit_cast<float>(static_cast<std::uint32_t>(worst))}};
}

} // namespace

MathErrors sweep_every_float(const std::function<void(const FloatSweep&)>& launch)
{
    constexpr unsigned all_blocks = (std::uint64_t{1} << 32U) / floats_in_block;
    const bool has_fast_doubles =
        device_attribute(cudaDevAttrSingleToDoublePrecisionPerfRatio) <= 4;
    const DeviceArray<BinadeErrors> binades(512);
    FloatSweep sweep{
        .binades = binades, .stride = has_fast_doubles ? 1U : 127U, .shift = CONTROL(0U, 4096U)};
    for (; sweep.first_block < all_blocks; sweep.first_block += blocks_in_launch) {
        launch(sweep);
    }
    MathErrors errors{has_fast_doubles ? "every float" : "one float in 127, since doubles are slow",
                      std::uint64_t{all_blocks} * (((floats_in_block - 1) / sweep.stride) + 1)};
    std::uint32_t sign_and_exponent = 0;
    for (const BinadeErrors& binade : binades.read()) {
        const auto first = std::bit_cast<float>(sign_and_exponent++ << 23U);
        RangeErrors& range = errors.ranges.at(model::range_of(first));
        range.digest += binade.digest;
        range.misrounded += binade.misrounded;
        keep_worse(range.inside, unpacked(binade.inside));
        keep_worse(range.outside, unpacked(binade.outside));
    }
    return errors;
}

std::string first_function_in(std::string_view expression)
{
    const std::string_view before_call = expression.substr(0, expression.find('('));
    return std::string{before_call.substr(before_call.rfind(' ') + 1)};
}

} // namespace cuconform::kit::detail
