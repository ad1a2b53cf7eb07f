#include "kit/ptx/generator.hpp"

#include <algorithm>

namespace cuconform::kit::ptx {
namespace {

bool takes(const Form& form, Type given)
{
    return std::ranges::any_of(form.operands,
                               [&](Type type) { return width_of(type) == width_of(given); });
}

/// ptxas refuses a constant position or length of a bit field above 255.
Operand constant_for(const Form& form, Type type, Random& random)
{
    const Bits value = some_constant(type, random);
    const bool is_field = type == Type::count && form.row.starts_with("bf");
    return {From::constant, is_field ? value % 256 : value};
}

class ChainMaker {
public:
    ChainMaker(const std::vector<Row>& rows, Bits seed) : rows_{&rows}, random_{seed} {}

    Chain pair(const Row& first, const Row& second)
    {
        std::vector<std::pair<const Form*, const Form*>> meeting;
        for (const Form* before : first.forms) {
            for (const Form* after : second.forms) {
                if (takes(*after, before->result)) {
                    meeting.emplace_back(before, after);
                }
            }
        }
        if (meeting.empty()) {
            begin(*random_.one_of(first.forms));
            const Form& last = *random_.one_of(second.forms);
            follow(some_form([&](const Form& form) {
                return takes(form, result_type(chain_)) && takes(last, form.result);
            }));
            follow(last);
        } else {
            const auto [before, after] = random_.one_of(meeting);
            begin(*before);
            follow(*after);
        }
        return chain_;
    }

    Chain any()
    {
        const auto can_follow = [&](const Form& form) { return takes(form, result_type(chain_)); };
        begin(some_form([](const Form&) { return true; }));
        const std::size_t shape = random_.below(10);
        if (shape < 2) {
            join();
            return chain_;
        }
        follow(some_form(can_follow));
        if (shape < 5) {
            follow(some_form(can_follow));
        } else if (shape < 8 && result_type(chain_) != Type::pred) {
            follow(some_form(
                [&](const Form& form) { return can_follow(form) && takes_a_part(form); }));
        }
        return chain_;
    }

private:
    static bool takes_a_part(const Form& form)
    {
        constexpr std::array rows{"and",  "shr",        "shl",        "bfe",
                                  "prmt", "mov.unpack", "cvt.narrow", "cvt.part"};
        return std::ranges::count(rows, form.row) > 0;
    }

    template <class Test>
    const Form& some_form(Test fits)
    {
        while (true) {
            if (const Form& form = *random_.one_of(random_.one_of(*rows_).forms); fits(form)) {
                return form;
            }
        }
    }

    void begin(const Form& form)
    {
        chain_.clear();
        inputs_ = 0;
        append(form);
    }

    void follow(const Form& form)
    {
        append(form);
        link(chain_.size() - 2);
    }

    /// Adds a step that is independent of the first, and one that uses both.
    void join()
    {
        const unsigned width = width_of(result_type(chain_));
        append(some_form([&](const Form& form) { return width_of(form.result) == width; }));
        append(some_form([&](const Form& form) {
            return std::ranges::count(form.operands, width,
                                      [](Type type) { return width_of(type); }) > 1;
        }));
        link(0);
        link(1);
    }

    /// Makes an operand of the last step the result of an earlier one.
    void link(std::size_t earlier)
    {
        Step& step = chain_.back();
        std::vector<std::size_t> places;
        for (std::size_t at = 0; at < step.operands.size(); ++at) {
            if (width_of(step.form->operands[at]) == width_of(chain_[earlier].form->result) &&
                step.operands[at].from != From::step) {
                places.push_back(at);
            }
        }
        step.operands[random_.one_of(places)] = {From::step, earlier};
        if (earlier + 2 == chain_.size() && random_.in_percent(15)) { // it is used twice
            Operand& again = step.operands[random_.one_of(places)];
            again = {From::step, earlier};
        }
    }

    void append(const Form& form)
    {
        chain_.push_back({&form});
        for (const Type type : form.operands) {
            const Operand operand = some_operand(form, type);
            chain_.back().operands.push_back(operand);
        }
        // Folding constants is worth a try, but seldom.
        std::vector<Operand>& operands = chain_.back().operands;
        if (std::ranges::count(operands, From::input, &Operand::from) == 0 &&
            random_.in_percent(85)) {
            operands[random_.below(operands.size())] = {From::input, inputs_++ % slots};
        }
    }

    Operand some_operand(const Form& form, Type type)
    {
        std::vector<Operand> used;
        for (const Step& step : chain_) {
            for (std::size_t at = 0; at < step.operands.size(); ++at) {
                const Operand& operand = step.operands[at];
                if (input_type(step.form->operands[at]) == input_type(type) &&
                    operand.from != From::step && (type != Type::count || operand.value < 256)) {
                    used.push_back(operand);
                }
            }
        }
        if (!used.empty() && random_.in_percent(20)) {
            return random_.one_of(used);
        }
        return random_.in_percent(type == Type::pred ? 10 : 55)
                   ? constant_for(form, type, random_)
                   : Operand{From::input, inputs_++ % slots};
    }

    const std::vector<Row>* rows_;
    Random random_;
    Chain chain_;
    std::size_t inputs_{};
};

} // namespace

std::vector<Chain> single_instructions(const Row& row, std::size_t rounds)
{
    std::vector<Chain> chains;
    Random random{1};
    for (const Form* form : row.forms) {
        const std::size_t count = form->operands.size();
        // `constant` is the operand that is one: past the last it stands for all, and then for
        // none.
        const auto add = [&](std::size_t constant) {
            Step step{form};
            Bits slot = 0;
            for (std::size_t at = 0; at < count; ++at) {
                step.operands.push_back(at == constant || constant == count
                                            ? constant_for(*form, form->operands[at], random)
                                            : Operand{From::input, slot++});
            }
            chains.push_back({step});
        };
        add(count + 1);
        for (std::size_t turn = 0; turn < rounds * (count + 1); ++turn) {
            add(turn % (count + 1));
        }
    }
    return chains;
}

std::vector<Chain> every_pair(const std::vector<Row>& rows, Bits seed)
{
    ChainMaker maker{rows, seed};
    std::vector<Chain> chains;
    for (const Row& first : rows) {
        for (const Row& second : rows) {
            chains.push_back(maker.pair(first, second));
        }
    }
    return chains;
}

std::vector<Chain> random_chains(const std::vector<Row>& rows, Bits seed, std::size_t count)
{
    ChainMaker maker{rows, seed};
    std::vector<Chain> chains(count);
    std::ranges::generate(chains, [&] { return maker.any(); });
    return chains;
}

} // namespace cuconform::kit::ptx
