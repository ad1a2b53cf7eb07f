#include "kit/ptx/sets.hpp"

#include "kit/ptx/generator.hpp"
#include "kit/ptx/program.hpp"

#include <algorithm>

namespace cuconform::kit::ptx {
namespace {

/// The optimizer rewrites plain integer instructions most, so those come up thrice as often.
std::vector<Row> weighted(const std::vector<Row>& rows)
{
    std::vector<Row> all;
    for (const Row& row : rows) {
        const Form& form = *row.forms.front();
        const bool is_plain = !is_real(form.result) && !is_real(form.operands.front()) &&
                              !row.name.starts_with('v') && row.name != "div" && row.name != "rem";
        all.insert(all.end(), is_plain ? 3 : 1, row);
    }
    return all;
}

} // namespace

std::vector<Chain> chains_of(const Row& row, PtxCompiler compiler)
{
    return single_instructions(row, compiler == PtxCompiler::jit ? 1 : 3);
}

std::vector<Chain> chains_of(ChainSet set, PtxCompiler compiler, int architecture)
{
    const std::vector<Row> rows = rows_for(target_for(architecture));
    if (set == ChainSet::every_pair) {
        return every_pair(rows, 1);
    }
    if (set == ChainSet::quick) {
        return random_chains(weighted(rows), 1, compiler == PtxCompiler::jit ? 1'000 : 6'000);
    }
    std::vector<Chain> chains;
    for (Bits seed = 2; seed < 22; ++seed) {
        std::ranges::move(random_chains(weighted(rows), seed, 2'000), std::back_inserter(chains));
    }
    return chains;
}

std::vector<std::span<const Chain>> in_modules(std::span<const Chain> chains)
{
    constexpr std::size_t most = 500;
    std::vector<std::span<const Chain>> modules;
    for (std::size_t first = 0; first < chains.size(); first += most) {
        modules.push_back(chains.subspan(first, std::min(most, chains.size() - first)));
    }
    return modules;
}

} // namespace cuconform::kit::ptx
