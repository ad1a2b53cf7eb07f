#include "kit/ptx/table.hpp"

#include "kit/ptx/forms/arithmetic.hpp"
#include "kit/ptx/forms/bit.hpp"
#include "kit/ptx/forms/comparison.hpp"
#include "kit/ptx/forms/conversion.hpp"
#include "kit/ptx/forms/packed.hpp"
#include "kit/ptx/forms/real.hpp"

#include <algorithm>
#include <stdexcept>

namespace cuconform::kit::ptx {
namespace {

const std::deque<Form>& all_forms()
{
    static const Table whole_table = [] {
        Table table;
        add_arithmetic_forms(table);
        add_bit_forms(table);
        add_comparison_forms(table);
        add_conversion_forms(table);
        add_packed_forms(table);
        add_real_forms(table);
        return table;
    }();
    return whole_table.forms();
}

const std::vector<Row>& all_rows()
{
    static const std::vector<Row> all = [] {
        std::vector<Row> rows;
        for (const Form& form : all_forms()) {
            const auto row = std::ranges::find(rows, form.row, &Row::name);
            (row == rows.end() ? rows.emplace_back(Row{form.row}) : *row).forms.push_back(&form);
        }
        return rows;
    }();
    return all;
}

template <class Items>
const auto& item_named(const Items& items, const std::string& name)
{
    const auto item = std::ranges::find(items, name, &Items::value_type::name);
    if (item == items.end()) {
        throw std::runtime_error{"the table of instructions has no " + name};
    }
    return *item;
}

} // namespace

std::vector<Row> rows_for(int architecture)
{
    std::vector<Row> rows = all_rows();
    std::erase_if(rows, [&](const Row& row) { return row.forms.front()->since > architecture; });
    return rows;
}

const Row& row_named(const std::string& name)
{
    return item_named(all_rows(), name);
}

const Form& form_named(const std::string& name)
{
    return item_named(all_forms(), name);
}

} // namespace cuconform::kit::ptx
