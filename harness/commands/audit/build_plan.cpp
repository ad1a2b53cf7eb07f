#include "commands/audit/build_plan.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"

#include <algorithm>

namespace cuconform::audit {
namespace {

/// Those that the plan has whole.
std::set<std::size_t> whole_listings(const page::Page& page, const BuildPlan& plan)
{
    std::set<std::size_t> whole;
    std::vector<std::size_t> pending;
    for (const Unit& unit : plan.units) {
        pending.insert(pending.end(), unit.listings.begin(), unit.listings.end());
        for (const Helper& helper : unit.helpers) {
            if (const auto header = header_of(page, helper.listing, item_of(page, helper))) {
                pending.push_back(*header);
            }
        }
    }
    while (!pending.empty()) {
        const std::size_t listing = pending.back();
        pending.pop_back();
        if (!whole.insert(listing).second) {
            continue;
        }
        for (const page::Item& item : page.listings[listing].outline.items) {
            if (const auto header = header_of(page, listing, item)) {
                pending.push_back(*header);
            }
        }
    }
    return whole;
}

} // namespace

std::string architecture_flag(const BuildPlan& plan)
{
    const std::string& name = plan.architecture;
    return plan.has_plain_ptx || !(name.ends_with('a') || name.ends_with('f'))
               ? "-arch=" + name
               : "-gencode=arch=compute" + name.substr(2) + ",code=" + name;
}

const page::Item& item_of(const page::Page& page, const Helper& helper)
{
    return page.listings.at(helper.listing).outline.items.at(helper.item);
}

std::set<std::size_t> listings_in(const page::Page& page, const BuildPlan& plan)
{
    std::set<std::size_t> listings = whole_listings(page, plan);
    for (const Unit& unit : plan.units) {
        for (const Helper& helper : unit.helpers) {
            listings.insert(helper.listing);
        }
    }
    return listings;
}

std::vector<const page::Item*> items_in(const page::Page& page, const BuildPlan& plan)
{
    std::vector<const page::Item*> items;
    for (const std::size_t listing : whole_listings(page, plan)) {
        for (const page::Item& item : page.listings[listing].outline.items) {
            items.push_back(&item);
        }
    }
    for (const Unit& unit : plan.units) {
        for (const Helper& helper : unit.helpers) {
            items.push_back(&item_of(page, helper));
        }
    }
    return items;
}

bool has_launch(const page::Page& page, const BuildPlan& plan)
{
    return std::ranges::any_of(items_in(page, plan), &page::Item::has_launch);
}

bool mentions(const page::Page& page, const BuildPlan& plan, std::string_view name)
{
    return std::ranges::any_of(items_in(page, plan),
                               [&](const page::Item* item) { return item->uses.contains(name); });
}

bool needs_gpu(const page::Page& page, const BuildPlan& plan)
{
    static const os::Pattern of_cuda{
        "^((cu|cuda|cublas|cudnn|cufft|curand|cusolver|cusparse|nccl|nvml)[A-Z]|"
        "(thrust|cub|__managed__)$)"};
    const auto needs_one = [](const std::string& name) {
        return of_cuda.is_in(name) && !name.starts_with("cudaError") &&
               !is_one_of(name, "cudaSuccess cudaDriverGetVersion cudaRuntimeGetVersion "
                                "cudaGetErrorName cudaGetErrorString");
    };
    return std::ranges::any_of(items_in(page, plan), [&](const page::Item* item) {
        return item->has_launch || std::ranges::any_of(item->uses, needs_one);
    });
}

} // namespace cuconform::audit
