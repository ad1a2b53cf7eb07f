#include "kit/ptx/chain.hpp"

#include "kit/ptx/edges.hpp"
#include "kit/ptx/real.hpp"

namespace cuconform::kit::ptx {
namespace {

using Column = std::vector<std::optional<Bits>>;

/// Whether a later instruction may see other bits than the model's: the payload of a NaN, or what a
/// 16-bit result overflows into, which section 9.6.1 of the ISA leaves to the machine.
bool is_loose(Exact result, Type type)
{
    if (is_real(type)) {
        return has_nan(low_bits(result, width_of(type)), type);
    }
    return width_of(type) == 16 && result != extended(result, 16, is_signed(type));
}

/// Gives each thread the operand's number, or marks the thread's result as left to the machine.
void read_operand(const Step& step, std::size_t at, const std::vector<Column>& earlier,
                  std::vector<std::optional<Numbers>>& numbers)
{
    const auto [from, value] = step.operands[at];
    const Type type = step.form->operands.at(at);
    const unsigned width = width_of(type);
    const bool has_sign = is_signed(type);
    const std::span<const Bits> inputs = inputs_of(type, from == From::input ? value : 0);
    for (std::size_t thread = 0; thread < threads; ++thread) {
        const Bits given = from == From::input ? inputs[thread] : value;
        const std::optional<Bits> bits = from == From::step ? earlier[value][thread] : given;
        if (auto& these = numbers[thread]; bits && these) {
            these->at(at) = extended(*bits, width, has_sign);
        } else {
            these.reset();
        }
    }
}

Column results_of(const Step& step, const std::vector<Column>& earlier, bool is_last)
{
    const Form& form = *step.form;
    std::vector<std::optional<Numbers>> numbers(threads, Numbers{});
    for (std::size_t at = 0; at < step.operands.size(); ++at) {
        read_operand(step, at, earlier, numbers);
    }
    Column results(threads);
    for (std::size_t thread = 0; thread < threads; ++thread) {
        const auto& these = numbers[thread];
        if (thread >= edge_count && these == numbers[thread - edge_count]) { // most inputs repeat
            results[thread] = results[thread - edge_count];
        } else if (thread > 0 && these == numbers[thread - 1]) {
            results[thread] = results[thread - 1];
        } else if (const Answer answer = these ? form.model(*these) : machine_specific;
                   answer && (is_last || !is_loose(*answer, form.result))) {
            results[thread] = low_bits(*answer, width_of(form.result));
        }
    }
    return results;
}

} // namespace

Type result_type(const Chain& chain)
{
    return chain.back().form->result;
}

Chain prefix_of(const Chain& chain, std::size_t last)
{
    return {chain.begin(), chain.begin() + static_cast<std::ptrdiff_t>(last) + 1};
}

std::vector<std::optional<Bits>> expected_results(const Chain& chain)
{
    std::vector<Column> results;
    for (const Step& step : chain) {
        results.push_back(results_of(step, results, &step == &chain.back()));
    }
    return results.back();
}

} // namespace cuconform::kit::ptx
