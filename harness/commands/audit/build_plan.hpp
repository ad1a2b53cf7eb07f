#pragma once

#include "commands/audit/page/page.hpp"

#include <set>

namespace cuconform::audit {

/// A top-level item of another listing.
struct Helper {
    std::size_t listing{};
    std::size_t item{};

    auto operator<=>(const Helper&) const = default; // NOLINT(modernize-use-nullptr): clang's own 0
};

/// What becomes one source file.
struct Unit {
    std::vector<std::size_t> listings{};
    std::set<std::string> includes{};
    std::set<Helper> helpers{};
};

/// A program as it will be built: as the page has it, or with some repairs.
struct BuildPlan {
    std::vector<Unit> units{}; ///< the first holds main
    std::string architecture{};
    Argv flags{};
    bool is_straightened{};
    bool is_plain_c{};
    bool has_plain_ptx{}; ///< for sm_90 beside the code for sm_90a, as `-arch=sm_90a` has
    std::vector<std::string> repairs{};
};

/// What tells nvcc the architecture.
std::string architecture_flag(const BuildPlan& plan);

const page::Item& item_of(const page::Page& page, const Helper& helper);

/// Every listing of which the plan has some text, the headers that they include among them.
std::set<std::size_t> listings_in(const page::Page& page, const BuildPlan& plan);

/// Every item of which the plan has the text.
std::vector<const page::Item*> items_in(const page::Page& page, const BuildPlan& plan);

bool has_launch(const page::Page& page, const BuildPlan& plan);
bool mentions(const page::Page& page, const BuildPlan& plan, std::string_view name);

/// Whether it launches a kernel, or calls CUDA or one of its libraries.
bool needs_gpu(const page::Page& page, const BuildPlan& plan);

} // namespace cuconform::audit
