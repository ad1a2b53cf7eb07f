#include "model/architecture.hpp"

#include <fmt/format.h>

#include <charconv>

namespace cuconform::model {

std::optional<Architecture> architecture_of_file(std::string_view file)
{
    constexpr std::string_view mark = "_sm_";
    const std::size_t at = file.rfind(mark);
    if (at == std::string_view::npos || !file.ends_with(".cu")) {
        return std::nullopt;
    }
    const std::string_view name = file.substr(at + mark.size());
    Architecture architecture;
    const auto parsed = std::from_chars(name.begin(), name.end(), architecture.number);
    std::string_view rest{parsed.ptr, name.end()};
    architecture.is_specific = rest.starts_with('a');
    rest.remove_prefix(architecture.is_specific ? 1 : 0);
    if (parsed.ec != std::errc{} || (rest != ".cu" && !rest.starts_with("_since_"))) {
        return std::nullopt;
    }
    return architecture;
}

Condition need_of(Architecture architecture)
{
    return {"compute_capability", architecture.is_specific ? Relation::equal : Relation::at_least,
            fmt::format("{}.{}", architecture.number / 10, architecture.number % 10)};
}

} // namespace cuconform::model
