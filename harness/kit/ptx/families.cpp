#include "kit/ptx/families.hpp"

#include <algorithm>
#include <initializer_list>
#include <span>
#include <stdexcept>

namespace cuconform::kit::ptx {

class Place {
public:
    using Names = std::initializer_list<std::string_view>;

    /// The chain must outlive it.
    Place(const Chain& chain, std::size_t index) : chain_{&chain}, index_{index} {}

    /// Whether the name of its form starts with one of these.
    [[nodiscard]] bool is(Names names) const
    {
        return std::ranges::any_of(names, [&](auto name) { return form().name.starts_with(name); });
    }

    /// Whether an earlier step is one of these.
    [[nodiscard]] bool follows(Names names) const
    {
        for (std::size_t earlier = 0; earlier < index_; ++earlier) {
            if (Place{*chain_, earlier}.is(names)) {
                return true;
            }
        }
        return false;
    }

    /// Whether an earlier step clamps an integer.
    [[nodiscard]] bool follows_a_clamp() const
    {
        return std::ranges::any_of(std::span{*chain_}.first(index_), [](const Step& step) {
            return !is_real(step.form->result) && step.form->name.find(".sat") != std::string::npos;
        });
    }

    [[nodiscard]] bool is_last() const { return index_ + 1 == chain_->size(); }
    [[nodiscard]] const Form& form() const { return *(*chain_)[index_].form; }

    /// Whether an earlier step gives the operand, which is counted from 0.
    [[nodiscard]] bool is_computed(std::size_t operand) const
    {
        return (*chain_)[index_].operands.at(operand).from == From::step;
    }

    /// Whether that step gives a real.
    [[nodiscard]] bool takes_a_real(std::size_t operand) const
    {
        return is_computed(operand) &&
               is_real((*chain_)[(*chain_)[index_].operands[operand].value].form->result);
    }

    /// An operand's value, if that is the same in every thread, so that a compiler could know it.
    [[nodiscard]] std::optional<Bits> constant(std::size_t operand) const
    {
        const auto [from, value] = (*chain_)[index_].operands.at(operand);
        if (from != From::step) {
            return from == From::constant ? std::optional{value} : std::nullopt;
        }
        auto results = expected_results(prefix_of(*chain_, value));
        std::erase(results, std::nullopt);
        const bool is_fixed =
            !results.empty() && std::ranges::min(results) == std::ranges::max(results);
        return is_fixed ? results.front() : std::nullopt;
    }

private:
    const Chain* chain_;
    std::size_t index_;
};

const std::vector<Family>& known_families()
{
    static const std::vector<Family> families{
        {.name = "packed-add",
         .is_at =
             [](const Place& at) { return at.is({"add.s16x2", "add.u16x2"}) && !at.is_last(); },
         .mended_in = 13010},
        {"signed-field",
         [](const Place& at) {
             return at.is({"bfe.s32"}) && at.constant(1) >= 32U && at.constant(2);
         }},
        {"long-field",
         [](const Place& at) {
             return at.is({"bfi.b32"}) && at.constant(2) && at.constant(3) >= 32U;
         }},
        {"saturating-sum",
         [](const Place& at) {
             return at.is({"add.sat", "sub.sat"}) && at.follows({"add", "sub", "mad", "neg"});
         }},
        {.name = "least-constant",
         .is_at =
             [](const Place& at) { return at.is({"sub.sat"}) && at.constant(1) == 0x8000'0000U; },
         .mended_in = 13000},
        {"narrow-shift",
         [](const Place& at) {
             return at.is({"shl.b16", "shr.u16", "shr.s16"}) && at.constant(1) > 0xffffU;
         }},
        {"long-shift",
         [](const Place& at) {
             return at.is({"shl.b64"}) && at.is_computed(0) && at.constant(1) >= 64U;
         }},
        {"widened-shift",
         [](const Place& at) { return at.is({"shl.b64"}) && at.follows({"cvt.s64.u32"}); }},
        {"compared-set",
         [](const Place& at) {
             return at.is({"set"}) && at.follows({"set."}) &&
                    (at.constant(0) == 0U || at.constant(1) == 0U);
         }},
        {.name = "compared-min",
         .is_at =
             [](const Place& at) {
                 return at.is({"set"}) && at.follows({"min.u16", "min.s16", "max.u16", "max.s16"});
             },
         .since = 12080},
        {"negated-float",
         [](const Place& at) {
             return (at.form().row == "neg" && at.takes_a_real(0)) ||
                    (at.is({"neg.f", "neg.bf", "abs.f", "abs.bf", "cvt.r"}) && at.is_computed(0) &&
                     at.follows({"set.", "cnot"}));
         }},
        {"packed-abs",
         [](const Place& at) { return at.is({"abs.f16x2", "abs.bf16x2"}) && at.follows({"abs"}); }},
        {"clamped-float",
         [](const Place& at) {
             return at.is({"min", "max"}) && is_real(at.form().result) && at.follows_a_clamp();
         }},
        {"float-count",
         [](const Place& at) {
             return at.is({"shl.b64", "shr.u64", "shr.s64"}) && at.takes_a_real(1);
         }},
        {"narrow-cnot",
         [](const Place& at) {
             return width_of(at.form().result) == 16 && at.follows({"cnot.b32"});
         }},
        {"borrow",
         [](const Place& at) {
             return at.is({"subc"}) && (at.is_computed(0) || at.is_computed(1));
         }},
        {"high-half",
         [](const Place& at) { return at.is({"mov.b32 high"}) && at.follows({"cvt"}); }},
        {"permuted-sign",
         [](const Place& at) {
             return at.form().row == "prmt" && !at.is_last() &&
                    (at.constant(2).value_or(0) & 0x8888U) != 0;
         }},
        {.name = "saturated-half",
         .is_at = [](const Place& at) { return at.follows({"cvt.sat.s16"}); },
         .since = 13010}};
    return families;
}

const Family& family_named(const std::string& name)
{
    const auto family = std::ranges::find(known_families(), name, &Family::name);
    if (family == known_families().end()) {
        throw std::runtime_error{"no family of wrong code is named " + name};
    }
    return *family;
}

const Family* family_of(const Chain& chain, int version)
{
    for (const Family& family : known_families()) {
        const bool has_it =
            version >= family.since && (family.mended_in == 0 || version < family.mended_in);
        for (std::size_t index = 0; has_it && index < chain.size(); ++index) {
            if (family.is_at({chain, index})) {
                return &family;
            }
        }
    }
    return nullptr;
}

} // namespace cuconform::kit::ptx
