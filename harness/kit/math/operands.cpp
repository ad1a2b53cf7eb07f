#include "kit/math/operands.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <numbers>
#include <sstream>

namespace cuconform::kit {
namespace {

constexpr std::size_t seeded_inputs = 16'384;

/// Where some function has a zero or a pole, overflows, or changes its method.
constexpr std::array landmarks{
    0.25, 0.5, 1.0, 2.0, 8.0, 0x1p23, 0x1p31, 0x1p52, 0x1p63, 105'615.0,
    // The ends of exp, exp2, exp10, sinh, tgamma, erfc and normcdf, in both formats.
    88.72283905206835, 103.97207708399179, 709.782712893384, 745.1332191019411, 128.0, 150.0,
    1024.0, 1075.0, 308.25471555991675, 710.4758600739439, 171.6243769563027, 27.226017111108366,
    38.48540833556734,
    // The zeros of J0, J1, Y0 and Y1 below 8.
    2.404825557695773, 5.520078110286311, 3.8317059702075125, 7.015586669815619, 0.8935769662791675,
    3.957678419314858, 7.086051060301773, 2.197141326031017, 5.429681040794135};

std::size_t count_of_operands(Takes takes)
{
    return takes == Takes::x_and_whole_y ? 2 : static_cast<std::size_t>(takes) + 1;
}

/// Uses only integers and operations that IEEE 754 fixes, since digests depend on every bit. No
/// expression draws twice, since compilers order operands as they like.
class OperandSource {
public:
    explicit OperandSource(ptx::RealFormat format) : format_{format} {}

    Operands operands(Takes takes)
    {
        Operands all{.x = value()};
        if (takes == Takes::x_and_whole_y) {
            const std::uint64_t reach = std::uint64_t{1} << below(13);
            all.y = static_cast<double>(below(2 * reach)) - static_cast<double>(reach);
            return all;
        }
        const std::size_t count = count_of_operands(takes);
        all.y = count > 1 ? partner_of(all.x) : 0;
        all.z = count > 2 ? partner_of(below(2) == 0 ? all.x * all.y : all.x) : 0;
        all.w = count > 3 ? partner_of(all.x) : 0;
        return all;
    }

private:
    std::uint64_t word() { return stirred(++draws_); }
    std::uint64_t below(std::uint64_t limit) { return word() % limit; }

    /// Moved by no, a few or many units in the last place, and with either sign.
    double near(double centre)
    {
        const auto digits = static_cast<std::uint64_t>(format_.fraction_bits);
        const std::uint64_t reach = std::uint64_t{1} << below(below(2) == 0 ? 2 : digits);
        const std::uint64_t step = below((2 * reach) - 1);
        const ptx::Bits size = ptx::bits_of(std::abs(centre), format_) + step;
        const double moved = ptx::value_of(std::max(size, reach - 1) - (reach - 1), format_);
        return below(2) == 0 ? moved : -moved;
    }

    /// From 2^-20 to 2^12, with this many bits after the first.
    double ordinary(std::uint64_t digits)
    {
        const auto fraction = static_cast<double>(word() >> 12U >> (52 - digits));
        const int power = static_cast<int>(below(32)) - 20;
        return std::ldexp(1 + std::ldexp(fraction, -static_cast<int>(digits)), power);
    }

    double value()
    {
        const double tiny = ptx::smallest_normal(format_);
        switch (below(10)) {
        case 0:
        case 1:
            return ptx::value_of(word(), format_);
        case 2:
            return near(
                std::array{0.0, tiny, std::sqrt(tiny), 2 / std::sqrt(tiny), HUGE_VAL}.at(below(5)));
        case 3:
            return near(landmarks.at(below(landmarks.size())));
        case 4:
            return near(static_cast<double>(below(std::uint64_t{2} << below(9))) / 2);
        case 5:
            return near(static_cast<double>(below(std::uint64_t{2} << below(30))) *
                        (std::numbers::pi / 2));
        case 6:
            return near(ordinary(below(26)));
        case 7:
            return near(std::ldexp(static_cast<double>(word() >> 11U), -50)); // evenly below 8
        default:
            return near(ordinary(52));
        }
    }

    double partner_of(double other) { return below(4) == 0 ? near(other) : value(); }

    ptx::RealFormat format_;
    std::uint64_t draws_{};
};

} // namespace

std::string describe_operands(const Operands& operands, Takes takes)
{
    const std::array values{operands.x, operands.y, operands.z, operands.w};
    std::ostringstream out;
    for (std::size_t at = 0; at < count_of_operands(takes); ++at) {
        out << (at > 0 ? ", " : "") << std::string_view{"xyzw"}.at(at) << " = " << std::hexfloat
            << values.at(at) << " (" << std::defaultfloat << values.at(at) << ")";
    }
    return out.str();
}

const std::vector<Operands>& operands_for(Takes takes, ptx::RealFormat format)
{
    static std::map<std::pair<Takes, int>, std::vector<Operands>> known;
    std::vector<Operands>& all = known[{takes, format.fraction_bits}];
    if (all.empty()) {
        const bool is_every_value = takes == Takes::x && ptx::width_of(format) == 16;
        OperandSource source{format};
        all.resize(is_every_value ? 65'536 : seeded_inputs);
        for (std::size_t index = 0; index < all.size(); ++index) {
            all[index] =
                is_every_value ? Operands{ptx::value_of(index, format)} : source.operands(takes);
        }
    }
    return all;
}

std::uint64_t stirred(std::uint64_t word)
{
    for (int round = 0; round < 3; ++round) {
        word *= 0x9E37'79B9'7F4A'7C15; // the golden ratio
        word ^= word >> 29U;
    }
    return word;
}

} // namespace cuconform::kit
