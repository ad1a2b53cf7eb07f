#include "kit/ptx/writer.hpp"

#include "kit/describe.hpp"
#include "kit/ptx/edges.hpp"

#include <iomanip>
#include <set>
#include <sstream>

namespace cuconform::kit::ptx {
namespace {

std::string register_type(Type type)
{
    return type == Type::pred ? ".pred" : text(".b", width_of(type));
}

std::string input_name(Type type, Bits slot)
{
    return text(type == Type::count ? "count" : to_string(input_type(type)), "_", slot);
}

std::string literal(Bits bits, Type type)
{
    if (type != Type::f32 && type != Type::f64) {
        return hexadecimal(bits);
    }
    std::ostringstream digits;
    digits << (type == Type::f32 ? "0f" : "0d") << std::hex << std::setfill('0')
           << std::setw(static_cast<int>(width_of(type) / 4)) << bits;
    return digits.str();
}

/// The step's instructions, after those that put constants in registers where it needs them there.
std::string code_of_step(const Step& step, std::size_t index)
{
    const Form& form = *step.form;
    std::vector<std::string> names{text("r", index + 1)};
    std::string moves;
    for (std::size_t at = 0; at < step.operands.size(); ++at) {
        const auto [from, value] = step.operands[at];
        const Type type = form.operands[at];
        const bool has_literals = type != Type::pred && (!is_real(type) || type >= Type::f32);
        if (from == From::step) {
            names.push_back(text("r", value + 1));
        } else if (from == From::input) {
            names.push_back(input_name(type, value));
        } else if (has_literals && !form.only_registers) {
            names.push_back(literal(value, type));
        } else {
            names.push_back(text("c", at + 1));
            moves += text(".reg ", register_type(type), " ", names.back(), "; mov",
                          register_type(type), " ", names.back(), ", ", hexadecimal(value), "; ");
        }
    }
    std::string code = form.code;
    for (auto at = code.find('$'); at != std::string::npos; at = code.find('$')) {
        code.replace(at, 2, names.at(static_cast<std::size_t>(code[at + 1] - '0')));
    }
    return moves.empty() ? code : "{ " + moves + code + " }";
}

using Inputs = std::set<std::pair<Type, Bits>>;

Inputs inputs_in(std::span<const Chain> chains)
{
    Inputs inputs;
    for (const Chain& chain : chains) {
        for (const Step& step : chain) {
            for (std::size_t at = 0; at < step.operands.size(); ++at) {
                if (step.operands[at].from == From::input) {
                    inputs.emplace(input_type(step.form->operands[at]), step.operands[at].value);
                }
            }
        }
    }
    return inputs;
}

/// Predicates go to and from memory through the register `word`.
std::string load_of(Type type, Bits slot, const std::string& address)
{
    const std::string name = input_name(type, slot);
    return text(".reg ", register_type(type), " ", name, "; ") +
           (type == Type::pred
                ? text("ld.global.b32 word, ", address, "; setp.ne.b32 ", name, ", word, 0;")
                : text("ld.global", register_type(type), " ", name, ", ", address, ";"));
}

std::string store_of(const Chain& chain, const std::string& address)
{
    const Type type = result_type(chain);
    return type == Type::pred
               ? text("selp.b32 word, 1, 0, r", chain.size(), "; st.global.b32 ", address,
                      ", word;")
               : text("st.global", register_type(type), " ", address, ", r", chain.size(), ";");
}

std::string registers_of(const Chain& chain)
{
    std::string code;
    for (std::size_t index = 0; index < chain.size(); ++index) {
        code += text(".reg ", register_type(chain[index].form->result), " r", index + 1, "; ");
    }
    return code;
}

std::string address_of(const char* base, std::size_t place)
{
    return text("[", base, "+", place * sizeof(Bits), "]");
}

/// The only addresses are these two, and constants added to them.
constexpr const char* kernel_opening = R"((.param .u64 inputs, .param .u64 outputs)
{
.reg .b32 word, block, size; .reg .b64 in, out;
mov.u32 word, %tid.x; mov.u32 block, %ctaid.x; mov.u32 size, %ntid.x;
mad.lo.u32 word, block, size, word;
ld.param.u64 in, [inputs]; cvta.to.global.u64 in, in; mad.wide.u32 in, word, 8, in;
ld.param.u64 out, [outputs]; cvta.to.global.u64 out, out; mad.wide.u32 out, word, 8, out;
)";

} // namespace

std::string code_of(const Chain& chain)
{
    std::string code;
    for (std::size_t index = 0; index < chain.size(); ++index) {
        code += (index == 0 ? "" : " ") + code_of_step(chain[index], index);
    }
    return code;
}

std::string module_of(std::span<const Chain> chains, int architecture)
{
    std::string code = module_opening(architecture);
    for (std::size_t first = 0; first < chains.size(); first += chains_per_kernel) {
        const auto part = chains.subspan(first, std::min(chains_per_kernel, chains.size() - first));
        code += text(".visible .entry chains", first / chains_per_kernel, kernel_opening);
        for (const auto& [type, slot] : inputs_in(part)) {
            code += load_of(type, slot, address_of("in", place_of_input(type, slot))) + '\n';
        }
        for (std::size_t place = 0; place < part.size(); ++place) {
            code += text("{ ", registers_of(part[place]), code_of(part[place]), " ",
                         store_of(part[place], address_of("out", place * threads)), " }\n");
        }
        code += "ret;\n}\n";
    }
    return code;
}

Program program_of(const Mistake& mistake)
{
    Program program{.lines = {".reg .b32 word; " + registers_of(mistake.chain)},
                    .memory = {0},
                    .expected = mistake.expected};
    for (const auto& [type, slot] : inputs_in({&mistake.chain, 1})) {
        program.lines.push_back(load_of(type, slot, address_of("%0", program.memory.size())));
        program.memory.push_back(inputs_of(type, slot)[mistake.thread]);
    }
    program.lines.push_back(code_of(mistake.chain));
    program.lines.push_back(store_of(mistake.chain, "[%0]"));
    return program;
}

} // namespace cuconform::kit::ptx
