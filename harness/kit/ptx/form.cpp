#include "kit/ptx/form.hpp"

namespace cuconform::kit::ptx {

Form& Table::append(Form form)
{
    form.row = row_;
    form.since = since_;
    form.code = form.name + " $0";
    for (std::size_t operand = 1; operand <= form.operands.size(); ++operand) {
        form.code += ", $" + std::to_string(operand);
    }
    form.code += ';';
    return forms_.emplace_back(std::move(form));
}

std::string typed(const std::string& name, Type type)
{
    return name + '.' + to_string(type);
}

Exact product(Exact a, Exact b)
{
    __extension__ using Wrapping = unsigned __int128;
    return static_cast<Exact>(static_cast<Wrapping>(a) * static_cast<Wrapping>(b));
}

} // namespace cuconform::kit::ptx
