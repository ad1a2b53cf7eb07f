#include "kit/ptx/findings.hpp"

#include "kit/ptx/families.hpp"

#include <algorithm>

namespace cuconform::kit::ptx {
namespace {

NewFamily studied(const Mistake& mistake, const LiveCompiler* live)
{
    if (live == nullptr) {
        return {mistake, 1, "not shrunk, for want of this toolkit's ptxas on PATH"};
    }
    if (live->optimizing({mistake.chain}).empty()) {
        return {mistake, 1, "wrong only beside the other chains of its kernel"};
    }
    const Mistake shortest = shrunk(mistake, live->optimizing);
    return {shortest, 1,
            live->plain({shortest.chain}).empty() ? "right without optimization"
                                                  : "wrong without optimization too"};
}

} // namespace

Findings findings_in(const std::vector<Mistake>& mistakes, int version, const LiveCompiler* live)
{
    constexpr std::size_t most_studied = 12; // one family can have thousands of chains
    Findings findings;
    std::map<std::string, std::size_t> family_by_instructions; // as they were before shrinking
    for (const Mistake& mistake : mistakes) {
        if (const Family* known = family_of(mistake.chain, version)) {
            ++findings.set_aside[known->name];
            continue;
        }
        ++findings.unexplained;
        std::vector<NewFamily>& families = findings.families;
        const std::string instructions = instructions_of(mistake.chain);
        if (family_by_instructions.contains(instructions)) {
            ++families[family_by_instructions[instructions]].chains;
        } else if (family_by_instructions.size() < most_studied) {
            const NewFamily found = studied(mistake, live);
            const auto same = std::ranges::find(
                families, instructions_of(found.shortest.chain),
                [](const NewFamily& each) { return instructions_of(each.shortest.chain); });
            family_by_instructions[instructions] =
                static_cast<std::size_t>(same - families.begin());
            if (same == families.end()) {
                families.push_back(found);
            } else {
                ++same->chains;
            }
        }
    }
    return findings;
}

} // namespace cuconform::kit::ptx
