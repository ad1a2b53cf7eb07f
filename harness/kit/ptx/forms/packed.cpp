#include "kit/ptx/forms/packed.hpp"

#include <algorithm>

namespace cuconform::kit::ptx {
namespace {

using enum Type;
using LaneOperation = Exact (*)(Exact a, Exact b);

/// A register as two halves or four bytes.
struct Lanes {
    unsigned width;
    bool has_sign;

    [[nodiscard]] Exact at(Exact word, unsigned lane) const
    {
        return extended(word >> (lane * width), width, has_sign);
    }

    template <class Operation>
    [[nodiscard]] Exact each(Exact a, Exact b, Operation operation) const
    {
        Exact packed = 0;
        for (unsigned lane = 0; lane < 32 / width; ++lane) {
            packed |= Exact{low_bits(operation(at(a, lane), at(b, lane)), width)} << (lane * width);
        }
        return packed;
    }

    [[nodiscard]] Exact sum(Exact a, Exact b, LaneOperation operation) const
    {
        Exact total = 0;
        for (unsigned lane = 0; lane < 32 / width; ++lane) {
            total += operation(at(a, lane), at(b, lane));
        }
        return total;
    }
};

struct NamedOperation {
    std::string name;
    LaneOperation compute;
};

std::vector<NamedOperation> video_operations()
{
    return {{"vadd", [](Exact a, Exact b) { return a + b; }},
            {"vsub", [](Exact a, Exact b) { return a - b; }},
            {"vabsdiff", [](Exact a, Exact b) { return a < b ? b - a : a - b; }},
            {"vmin", [](Exact a, Exact b) { return std::min(a, b); }},
            {"vmax", [](Exact a, Exact b) { return std::max(a, b); }},
            {"vavrg", [](Exact a, Exact b) { return (a + b + (a + b >= 0 ? 1 : 0)) >> 1; }}};
}

void add_pairs_of_halves(Table& table)
{
    const auto add = [&](const std::string& name, bool has_sign, LaneOperation operation) {
        table.row(name.substr(0, 3) + ".16x2", 90);
        table
            .add(name + (has_sign ? ".s16x2" : ".u16x2"), b32, {b32, b32},
                 [=](Exact a, Exact b) { return Lanes{16, has_sign}.each(a, b, operation); })
            .only_registers = true;
    };
    for (const bool has_sign : {false, true}) {
        add("add", has_sign, [](Exact a, Exact b) { return a + b; });
        add("min", has_sign, [](Exact a, Exact b) { return std::min(a, b); });
        add("max", has_sign, [](Exact a, Exact b) { return std::max(a, b); });
    }
    add("min.relu", true, [](Exact a, Exact b) { return std::max<Exact>(std::min(a, b), 0); });
    add("max.relu", true, [](Exact a, Exact b) { return std::max<Exact>({a, b, 0}); });
}

void add_dot_products(Table& table, Type first, Type second)
{
    const auto add = [&](const std::string& name, unsigned width, unsigned skipped) {
        table.row(name.substr(0, 4));
        table.add(typed(typed(name, first), second), b32, {b32, b32, b32},
                  [=](Exact a, Exact b, Exact c) {
                      for (unsigned lane = 0; lane < 32 / width; ++lane) {
                          c += Lanes{width, is_signed(first)}.at(a, lane) *
                               Lanes{8, is_signed(second)}.at(b, skipped + lane);
                      }
                      return c;
                  });
    };
    add("dp4a", 8, 0);
    add("dp2a.lo", 16, 0);
    add("dp2a.hi", 16, 2);
}

void add_simd(Table& table, Type type, unsigned lane_count)
{
    const Lanes lanes{32 / lane_count, is_signed(type)};
    const auto add = [&](const std::string& name, auto model) {
        table.add(name, b32, {b32, b32, b32}, model).only_registers = true;
    };
    for (const auto& operation : video_operations()) {
        const LaneOperation compute = operation.compute;
        const std::string row = operation.name + std::to_string(lane_count);
        const std::string name = typed(typed(typed(row, type), type), type);
        table.row(row);
        add(name, [=](Exact a, Exact b, Exact) { return lanes.each(a, b, compute); });
        if (operation.name == "vadd" || operation.name == "vsub") {
            add(name + ".sat", [=](Exact a, Exact b, Exact) {
                return lanes.each(a, b, [=](Exact x, Exact y) {
                    return saturated(compute(x, y), lanes.width, lanes.has_sign);
                });
            });
        } else if (operation.name == "vabsdiff") {
            add(name + ".add",
                [=](Exact a, Exact b, Exact c) { return c + lanes.sum(a, b, compute); });
        }
    }
    const std::string row = "vset" + std::to_string(lane_count);
    table.row(row);
    add(typed(typed(row, type), type) + ".lt",
        [=](Exact a, Exact b, Exact) { return lanes.each(a, b, std::less{}); });
    add(typed(typed(row, type), type) + ".ne",
        [=](Exact a, Exact b, Exact) { return lanes.each(a, b, std::not_equal_to{}); });
}

/// The scalar video instructions, each on the high half of one operand and a byte of the other.
void add_video(Table& table, Type type)
{
    const bool has_sign = is_signed(type);
    for (const auto& operation : video_operations()) {
        if (operation.name == "vavrg") {
            continue;
        }
        const std::string name = typed(typed(typed(operation.name, type), type), type) + ".sat";
        table.row(operation.name);
        Form& form =
            table.add(name, type, {b32, b32}, [=, compute = operation.compute](Exact a, Exact b) {
                return saturated(compute(Lanes{16, has_sign}.at(a, 1), Lanes{8, has_sign}.at(b, 2)),
                                 32, has_sign);
            });
        form.code = name + " $0, $1.h1, $2.b2;";
        form.only_registers = true;
    }
}

} // namespace

void add_packed_forms(Table& table)
{
    add_pairs_of_halves(table);
    for (const Type type : {u32, s32}) {
        add_dot_products(table, type, u32);
        add_dot_products(table, type, s32);
        add_simd(table, type, 2);
        add_simd(table, type, 4);
        add_video(table, type);
    }
}

} // namespace cuconform::kit::ptx
