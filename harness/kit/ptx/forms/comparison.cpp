#include "kit/ptx/forms/comparison.hpp"

#include "kit/ptx/real.hpp"

#include <cmath>
#include <compare>

namespace cuconform::kit::ptx {
namespace {

using enum Type;

struct Relation {
    std::string name;
    std::string unsigned_name;
    bool (*holds)(std::partial_ordering order);
};

/// None holds of a NaN, as the ISA has it: not even `ne`.
const std::vector<Relation>& relations()
{
    using Order = std::partial_ordering;
    static const std::vector<Relation> all{
        {"eq", "", [](Order order) { return std::is_eq(order); }},
        {"ne", "", [](Order order) { return std::is_lt(order) || std::is_gt(order); }},
        {"lt", "lo", [](Order order) { return std::is_lt(order); }},
        {"le", "ls", [](Order order) { return std::is_lteq(order); }},
        {"gt", "hi", [](Order order) { return std::is_gt(order); }},
        {"ge", "hs", [](Order order) { return std::is_gteq(order); }}};
    return all;
}

void add_integer_comparisons(Table& table, const Relation& relation, Type type)
{
    const auto holds = [test = relation.holds](Exact a, Exact b) { return test(a <=> b); };
    table.row("setp." + relation.name);
    table.add(typed("setp." + relation.name, type), pred, {type, type}, holds);
    if (!is_signed(type) && !relation.unsigned_name.empty()) {
        table.row("setp.unsigned");
        table.add(typed("setp." + relation.unsigned_name, type), pred, {type, type}, holds);
    }
    table.row("set");
    table.add(typed("set." + relation.name + ".u32", type), u32, {type, type},
              [=](Exact a, Exact b) { return holds(a, b) ? -1 : 0; });
    if (width_of(type) == 32) {
        table.row("set.float");
        table.add(typed("set." + relation.name + ".f32", type), f32, {type, type},
                  [=](Exact a, Exact b) { return bits_of(holds(a, b) ? 1 : 0, format_of(f32)); });
    }
}

template <class Combine>
void add_combined_comparisons(Table& table, const std::string& operation, Combine combine)
{
    for (const Type type : {s16, u32, s32, u64, s64}) {
        table.row("setp.combined");
        table.add(typed("setp.lt." + operation, type), pred, {type, type, pred},
                  [=](Exact a, Exact b, Exact c) { return combine(a < b, c != 0); });
        const std::string both = typed("setp.ge." + operation, type);
        table.row("setp.second");
        table
            .add(both + " second", pred, {type, type, pred},
                 [=](Exact a, Exact b, Exact c) { return combine(a < b, c == 0); })
            .code = both + " _|$0, $1, $2, !$3;";
        table.row("set.combined");
        table.add(typed("set.eq." + operation + ".s32", type), s32, {type, type, pred},
                  [=](Exact a, Exact b, Exact c) { return combine(a == b, c != 0) ? -1 : 0; });
    }
}

void add_real_comparisons(Table& table, Type type)
{
    const RealFormat format = format_of(type);
    const auto order = [=](Exact a, Exact b) {
        return value_of(a, format) <=> value_of(b, format);
    };
    const auto is_unordered = [=](Exact a, Exact b) {
        return order(a, b) == std::partial_ordering::unordered;
    };
    for (const Relation& relation : relations()) {
        const auto holds = [=, test = relation.holds](Exact a, Exact b) {
            return test(order(a, b));
        };
        table.row("setp.ordered");
        table.add(typed("setp." + relation.name, type), pred, {type, type}, holds);
        table.row("setp.unordered");
        table.add(typed("setp." + relation.name + 'u', type), pred, {type, type},
                  [=](Exact a, Exact b) { return holds(a, b) || is_unordered(a, b); });
    }
    table.row("setp.nan");
    table.add(typed("setp.nan", type), pred, {type, type}, is_unordered);
    table.add(typed("setp.num", type), pred, {type, type},
              [=](Exact a, Exact b) { return !is_unordered(a, b); });
}

void add_properties(Table& table, Type type)
{
    const RealFormat format = format_of(type);
    const double normal = smallest_normal(format);
    const auto add = [&](const std::string& property, auto has) {
        table.add(typed("testp." + property, type), pred, {type},
                  [=](Exact a) { return has(std::abs(value_of(a, format))); });
    };
    table.row("testp");
    add("finite", [](double x) { return std::isfinite(x); });
    add("infinite", [](double x) { return std::isinf(x); });
    add("number", [](double x) { return !std::isnan(x); });
    add("notanumber", [](double x) { return std::isnan(x); });
    add("normal", [=](double x) { return x == 0 || (x >= normal && std::isfinite(x)); });
    add("subnormal", [=](double x) { return x > 0 && x < normal; });
}

void add_selections(Table& table)
{
    table.row("selp");
    for (const Type type : {b16, b32, b64, f32, f64}) {
        table.add(typed("selp", type), type, {type, type, pred},
                  [](Exact a, Exact b, Exact c) { return c != 0 ? a : b; });
    }
    for (const Type type : bit_types) {
        table.row("slct");
        table.add(typed("slct", type) + ".s32", type, {type, type, s32},
                  [](Exact a, Exact b, Exact c) { return c >= 0 ? a : b; });
        table.add(
            typed("slct", type) + ".f32", type, {type, type, f32},
            [](Exact a, Exact b, Exact c) { return value_of(c, format_of(f32)) >= 0 ? a : b; });
    }
    table.row("guard");
    for (const Type type : {u16, u32, u64}) {
        const std::string move = typed("mov", type) + " $0, $1; ";
        table
            .add(typed("@p add", type), type, {type, type, pred},
                 [](Exact a, Exact b, Exact c) { return c != 0 ? a + b : a; })
            .code = move + typed("@$3 add", type) + " $0, $0, $2;";
        table
            .add(typed("@!p mov", type), type, {type, type, pred},
                 [](Exact a, Exact b, Exact c) { return c == 0 ? b : a; })
            .code = move + typed("@!$3 mov", type) + " $0, $2;";
    }
}

} // namespace

void add_comparison_forms(Table& table)
{
    for (const Relation& relation : relations()) {
        for (const Type type : integer_types) {
            add_integer_comparisons(table, relation, type);
        }
    }
    add_combined_comparisons(table, "and", std::logical_and{});
    add_combined_comparisons(table, "or", std::logical_or{});
    add_combined_comparisons(table, "xor", std::not_equal_to{});
    for (const Type type : {f16, f32, f64}) {
        add_real_comparisons(table, type);
    }
    add_properties(table, f32);
    add_properties(table, f64);
    add_selections(table);
}

} // namespace cuconform::kit::ptx
