#include "model/conditions.hpp"

#include <fmt/format.h>

#include <charconv>

namespace cuconform::model {
namespace {

using namespace model;

/// Empty unless the whole text is numbers with dots between them, or an architecture.
std::vector<std::int64_t> numbers_in(std::string_view text)
{
    std::vector<std::int64_t> numbers;
    text.remove_prefix(text.starts_with("sm_") ? 3 : 0);
    while (true) {
        const std::string_view part = text.substr(0, text.find('.'));
        const auto parsed = std::from_chars(part.begin(), part.end(), numbers.emplace_back());
        if (parsed.ec != std::errc{} || parsed.ptr != part.end()) {
            return {};
        }
        if (part.size() == text.size()) {
            return numbers;
        }
        text.remove_prefix(part.size() + 1);
    }
}

std::string attribute_of(const std::string& name, const Environment& environment)
{
    const auto attribute = environment.attributes.find(name);
    return attribute != environment.attributes.end() ? std::to_string(attribute->second) : unknown;
}

std::string value_of(const std::string& subject, const Environment& environment)
{
    if (subject == "toolkit") {
        return environment.toolkit;
    }
    if (subject == "driver") {
        return environment.driver;
    }
    if (subject == "driver_cuda") {
        return environment.driver_cuda;
    }
    if (subject == "architecture") {
        return environment.architecture;
    }
    if (subject == "gpu_count") {
        return std::to_string(environment.gpu_count);
    }
    if (subject == "compute_capability") {
        return fmt::format("{}.{}", attribute_of("cudaDevAttrComputeCapabilityMajor", environment),
                           attribute_of("cudaDevAttrComputeCapabilityMinor", environment));
    }
    return attribute_of(subject, environment);
}

bool satisfies(std::partial_ordering order, Relation relation)
{
    switch (relation) {
    case Relation::equal:
        return std::is_eq(order);
    case Relation::unequal:
        return std::is_lt(order) || std::is_gt(order);
    case Relation::below:
        return std::is_lt(order);
    case Relation::at_most:
        return std::is_lteq(order);
    case Relation::above:
        return std::is_gt(order);
    case Relation::at_least:
        break;
    }
    return std::is_gteq(order);
}

} // namespace

std::partial_ordering compare_versions(std::string_view version, std::string_view bound)
{
    std::vector<std::int64_t> left = numbers_in(version);
    const std::vector<std::int64_t> right = numbers_in(bound);
    if (left.empty() || right.empty()) {
        return std::partial_ordering::unordered;
    }
    left.resize(right.size());
    return left <=> right;
}

std::optional<std::string> first_unmet(const std::vector<Condition>& conditions,
                                       const Environment& environment)
{
    for (const Condition& condition : conditions) {
        const std::string value = value_of(condition.subject, environment);
        const bool names_subject = numbers_in(condition.value).empty();
        const std::string bound =
            names_subject ? value_of(condition.value, environment) : condition.value;
        if (!satisfies(compare_versions(value, bound), condition.relation)) {
            return fmt::format("needs {}, and here it is {}", to_string(condition), value);
        }
    }
    return std::nullopt;
}

} // namespace cuconform::model
