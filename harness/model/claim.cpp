#include "model/claim.hpp"

#include <fmt/format.h>
#include <fnmatch.h>

#include <algorithm>

namespace cuconform::model {
namespace {

std::string basis_of(SourceKind kind)
{
    const bool is_nvidias =
        kind == SourceKind::function || kind == SourceKind::type || kind == SourceKind::guide;
    return std::string{is_nvidias ? "reference" : name_of(kind)};
}

} // namespace

std::string area_of(const Claim& claim)
{
    return claim.id.substr(0, claim.id.find('.'));
}

bool matches(const std::string& pattern, const std::string& id)
{
    return fnmatch(pattern.c_str(), id.c_str(), 0) == 0;
}

bool is_selected(const std::vector<std::string>& patterns, const std::string& id)
{
    return patterns.empty() || std::ranges::any_of(patterns, [&](const std::string& pattern) {
               return matches(pattern, id);
           });
}

bool records_declarations(const Claim& claim)
{
    return claim.id.starts_with("toolchain.declarations.");
}

bool needs_gpu(const Claim& claim)
{
    return claim.kind != Kind::compile && claim.kind != Kind::host;
}

bool shares_context(const Claim& claim)
{
    return claim.kind == Kind::shared_context || claim.kind == Kind::measured;
}

bool needs_own_process(const Claim& claim)
{
    return claim.kind == Kind::own_process || claim.kind == Kind::fault || !claim.variables.empty();
}

std::vector<std::string> basis_of(const Claim& claim)
{
    std::vector<std::string> basis;
    for (const Source& source : claim.sources) {
        std::string name = basis_of(source.kind);
        if (std::ranges::find(basis, name) == basis.end()) {
            basis.push_back(std::move(name));
        }
    }
    return basis;
}

std::string to_string(const Source& source)
{
    return fmt::format("{}: {}", source.title, source.section);
}

std::string to_string(const Condition& condition)
{
    return fmt::format("{} {} {}", condition.subject, name_of(condition.relation), condition.value);
}

std::string to_string(const std::vector<Condition>& conditions)
{
    std::string text;
    for (const Condition& condition : conditions) {
        text += (text.empty() ? "" : " and ") + to_string(condition);
    }
    return text;
}

std::string to_string(const Failure& failure)
{
    return failure.value ? fmt::format("{}: {}", failure.variant, *failure.value) : failure.variant;
}

} // namespace cuconform::model
