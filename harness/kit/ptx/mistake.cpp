#include "kit/ptx/mistake.hpp"

#include "kit/ptx/edges.hpp"
#include "kit/ptx/real.hpp"

#include <algorithm>

namespace cuconform::kit::ptx {
namespace {

Chain with_replaced(Chain chain, const Operand& old, const Operand& replacement)
{
    for (Step& step : chain) {
        std::ranges::replace(step.operands, old, replacement);
    }
    return chain;
}

Chain without_unused_steps(Chain chain)
{
    for (std::size_t index = chain.size() - 1; index-- > 0;) {
        const Operand result{From::step, index};
        if (std::ranges::none_of(chain, [&](const Step& step) {
                return std::ranges::count(step.operands, result) > 0;
            })) {
            chain.erase(chain.begin() + static_cast<std::ptrdiff_t>(index));
            for (std::size_t later = index; later < chain.size(); ++later) {
                chain = with_replaced(chain, {From::step, later + 1}, {From::step, later});
            }
        }
    }
    return chain;
}

/// Chains that lack one step: it becomes an input, one of its own operands, or the value it had.
void add_shorter(const Mistake& mistake, std::size_t index, std::vector<Chain>& chains)
{
    const Chain& chain = mistake.chain;
    const Step& step = chain[index];
    const Chain so_far = prefix_of(chain, index);
    chains.push_back(without_unused_steps(so_far));

    std::vector<Operand> stand_ins(slots);
    for (Bits slot = 0; slot < slots; ++slot) {
        stand_ins[slot] = {From::input, slot};
    }
    for (std::size_t at = 0; at < step.operands.size(); ++at) {
        if (step.operands[at].from == From::step &&
            width_of(step.form->operands[at]) == width_of(step.form->result)) {
            stand_ins.push_back(step.operands[at]);
        }
    }
    if (const auto value = expected_results(so_far).at(mistake.thread)) {
        stand_ins.push_back({From::constant, *value});
    }
    for (const Operand& stand_in : stand_ins) {
        chains.push_back(without_unused_steps(with_replaced(chain, {From::step, index}, stand_in)));
    }
}

std::vector<Chain> simpler_than(const Mistake& mistake)
{
    std::vector<Chain> chains;
    const Chain& chain = mistake.chain;
    for (std::size_t index = 0; index + 1 < chain.size(); ++index) {
        add_shorter(mistake, index, chains);
    }
    for (std::size_t index = 0; index < chain.size(); ++index) {
        for (std::size_t at = 0; at < chain[index].operands.size(); ++at) {
            for (Bits slot = 0; chain[index].operands[at].from == From::constant && slot < slots;
                 ++slot) {
                chains.emplace_back(chain)[index].operands[at] = {From::input, slot};
            }
        }
    }
    // What the ISA never specifies, ptxas may refuse.
    std::erase_if(chains, [](const Chain& each) {
        return std::ranges::none_of(expected_results(each), &std::optional<Bits>::has_value);
    });
    std::ranges::stable_sort(chains, {}, &Chain::size);
    return chains;
}

} // namespace

std::optional<Mistake> mistake_in(const Chain& chain, std::span<const Bits> results)
{
    const Type type = result_type(chain);
    const unsigned stored_width = type == Type::pred ? 32 : width_of(type);
    const std::vector<std::optional<Bits>> expected = expected_results(chain);
    for (std::size_t thread = 0; thread < threads; ++thread) {
        const Bits seen = low_bits(results[thread], stored_width);
        if (const auto right = expected[thread];
            right && seen != *right &&
            with_plain_nans(seen, type) != with_plain_nans(*right, type)) {
            return Mistake{chain, thread, seen, *right};
        }
    }
    return std::nullopt;
}

Mistake shrunk(Mistake mistake, const Attempt& attempt)
{
    for (auto simpler = simpler_than(mistake); !simpler.empty(); simpler = simpler_than(mistake)) {
        const std::vector<Mistake> still_wrong = attempt(simpler);
        if (still_wrong.empty()) {
            break;
        }
        mistake = still_wrong.front();
    }
    return mistake;
}

std::string instructions_of(const Chain& chain)
{
    std::string names;
    for (const Step& step : chain) {
        names += (names.empty() ? "" : ", ") + step.form->name;
    }
    return names;
}

} // namespace cuconform::kit::ptx
