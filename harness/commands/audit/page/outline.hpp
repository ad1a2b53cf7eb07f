#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace cuconform::audit::page {

using Names = std::set<std::string, std::less<>>;

enum class ItemKind : std::uint8_t {
    include,
    opening, ///< `using namespace`, or a namespace's alias
    macro,
    conditional, ///< `#if` or its like
    conditional_end,
    function,
    type,
    variable,
    prototype,
    statement, ///< which cannot stand outside a function
    other,
};

/// One thing at the top level of a listing.
struct Item {
    ItemKind kind{};
    Names names{}; ///< that it defines; of an include, the header with its brackets or quotes
    Names uses{};
    std::uint32_t first_row{};
    std::uint32_t last_row{};
    bool has_gaps{}; ///< `...` stands for code
    bool has_launch{};
};

struct Outline {
    std::vector<Item> items{};
    std::map<std::string, std::uint32_t, std::less<>> calls{}; ///< each with its first row
    int open_braces{};
    bool has_main{};
    bool has_gaps{};
};

/// A rough reading, which takes any text.
Outline outline_of(std::string_view code);

bool is_device_code(const Item& item);

} // namespace cuconform::audit::page
