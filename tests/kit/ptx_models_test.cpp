#include "base/os/files.hpp"
#include "kit/ptx/edges.hpp"
#include "kit/ptx/real.hpp"
#include "kit/ptx/table.hpp"

#include <doctest/doctest.h>

#include <bit>
#include <cmath>

namespace cuconform::tests {
namespace {

using kit::ptx::Bits;
using kit::ptx::Rounding;

constexpr Bits left_to_the_machine = 0xdead'0000'dead'0000;

/// The operands are bits, as in registers.
Bits answer_of(const std::string& name, const std::vector<Bits>& operands)
{
    const kit::ptx::Form& form = kit::ptx::form_named(name);
    REQUIRE(operands.size() == form.operands.size());
    kit::ptx::Numbers numbers{};
    for (std::size_t at = 0; at < operands.size(); ++at) {
        const kit::ptx::Type type = form.operands[at];
        numbers.at(at) = kit::ptx::extended(operands[at], width_of(type), is_signed(type));
    }
    const kit::ptx::Answer answer = form.model(numbers);
    return answer ? kit::ptx::low_bits(*answer, width_of(form.result)) : left_to_the_machine;
}

TEST_CASE("the models of integer instructions give values worked out from the ISA")
{
    CHECK(answer_of("add.sat.s32", {0x7fffffff, 1}) == 0x7fffffff);
    CHECK(answer_of("mul.hi.u64", {~0ULL, ~0ULL}) == ~1ULL);
    CHECK(answer_of("mul.hi.s64", {~0ULL, 2}) == ~0ULL);
    CHECK(answer_of("mad.wide.s16", {0xffff, 2, 1}) == 0xffffffff);
    CHECK(answer_of("mul24.hi.u32", {0xffffff, 0x10000}) == 0xffffff);
    CHECK(answer_of("subc.u32", {0, 1, 5, 2}) == 2);
    CHECK(answer_of("addc.cc.u32", {0xffffffff, 1, 0xffffffff, 0}) == 1);
    CHECK(answer_of("shr.s16", {0x8000, 99}) == 0xffff);
    CHECK(answer_of("shf.l.wrap.b32", {0x80000000, 1, 33}) == 3);
    CHECK(answer_of("bfind.s32", {0xffffffff}) == 0xffffffff);
    CHECK(answer_of("bfe.s32", {0x80000000, 40, 8}) == 0xffffffff);
    CHECK(answer_of("bfi.b32", {0xff, 0, 30, 32}) == 0xc0000000);
    CHECK(answer_of("bmsk.clamp.b32", {4, 40}) == 0xfffffff0);
    CHECK(answer_of("lop3.b32 202", {0xf0, 0xcc, 0xaa}) == 0xca);
    CHECK(answer_of("prmt.b32", {0x80, 0x12, 0x4408}) == 0x121280ff);
    CHECK(answer_of("cvt.sat.u16.s32", {0xffffffff}) == 0);
    CHECK(answer_of("cvt.pack.sat.s8.s32.b32", {300, 0xffffff00, 0xabcd}) == 0xabcd7f80);
    CHECK(answer_of("add.s16x2", {0x0001ffff, 0x00010001}) == 0x00020000);
    CHECK(answer_of("dp4a.s32.u32", {0xff, 0xff, 0}) == 0xffffff01);
    CHECK(answer_of("vavrg4.s32.s32.s32", {0x01ff, 0x02fe, 0}) == 0x02fe);
}

TEST_CASE("the models of real instructions give values worked out from the ISA")
{
    CHECK(answer_of("add.rp.f32", {0x3f800000, 1}) == 0x3f800001);
    CHECK(answer_of("sub.rm.f32", {0x3f800000, 0x3f800000}) == 0x80000000);
    CHECK(answer_of("mul.rz.f32", {0x7f7fffff, 0x40000000}) == 0x7f7fffff);
    CHECK(answer_of("add.rn.f16", {0x7bff, 0x4c00}) == 0x7c00);
    CHECK(answer_of("fma.rn.bf16", {0x3f88, 0x3f88, 0x0001}) == 0x3f91); // a tie, but for the sum
    CHECK(answer_of("add.rn.ftz.f32", {0x80000001, 0x80000000}) == 0x80000000);
    CHECK(answer_of("mul.rn.sat.f32", {0x7f800000, 0}) == 0);
    CHECK(answer_of("min.f32", {0, 0x80000000}) == 0x80000000);
    CHECK(answer_of("max.f32", {0x7fc00000, 0xbf800000}) == 0xbf800000);
    CHECK(answer_of("setp.ne.f32", {0x7fc00000, 0}) == 0);
    CHECK(answer_of("cvt.rni.s32.f32", {0x40200000}) == 2);
    CHECK(answer_of("cvt.rzi.s64.f32", {0x7fc00000}) == 1ULL << 63);
    CHECK(answer_of("cvt.rn.f32.u64", {0x8000008000000001}) == 0x5f000001);
}

TEST_CASE("what the ISA leaves to the machine has no expected value")
{
    CHECK(answer_of("div.u32", {1, 0}) == left_to_the_machine);
    CHECK(answer_of("rem.s32", {0xfffffffd, 2}) == left_to_the_machine);
    CHECK(answer_of("neg.s16", {0x8000}) == left_to_the_machine);
    CHECK(answer_of("mul24.lo.u32", {0x1000000, 1}) == left_to_the_machine);
    CHECK(answer_of("bfe.u32", {1, 256, 1}) == left_to_the_machine);
}

TEST_CASE("rounding to a float agrees with the host's own, on seeded values")
{
    kit::ptx::Random random{1};
    for (int turn = 0; turn < 5000; ++turn) {
        const auto a = static_cast<std::uint32_t>(random.next());
        const auto b = static_cast<std::uint32_t>(random.next());
        const float quotient = std::bit_cast<float>(a) / std::bit_cast<float>(b);
        if (!std::isnan(quotient)) {
            REQUIRE(answer_of("div.rn.f32", {a, b}) == std::bit_cast<std::uint32_t>(quotient));
        }
    }
}

TEST_CASE("every half is read and written back as it was")
{
    const kit::ptx::RealFormat half = format_of(kit::ptx::Type::f16);
    for (Bits bits = 0; bits <= 0xffff; ++bits) {
        if (!has_nan(bits, kit::ptx::Type::f16)) {
            REQUIRE(bits_of(value_of(bits, half), half, Rounding::rp) == bits);
        }
    }
}

TEST_CASE("each row of the table of instructions has a claim")
{
    std::string cases;
    for (const auto& file :
         std::filesystem::directory_iterator{CUCONFORM_SOURCE_DIR "/cases/ptx"}) {
        cases += os::read_file(file);
    }
    for (const kit::ptx::Row& row : kit::ptx::rows_for(90)) {
        CAPTURE(row.name);
        CHECK(cases.find("check_instruction(\"" + row.name + "\")") != std::string::npos);
    }
}

} // namespace
} // namespace cuconform::tests
