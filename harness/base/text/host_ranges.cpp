#include "base/text/host_ranges.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <set>

namespace cuconform {
namespace {

struct ByLength {
    bool operator()(const std::string& left, const std::string& right) const
    {
        return std::pair{left.size(), std::string_view{left}} <
               std::pair{right.size(), std::string_view{right}};
    }
};

std::string number_ranges(const std::set<std::string, ByLength>& numbers)
{
    std::vector<std::string> ranges;
    std::string first;
    std::string expected;
    for (const std::string& number : numbers) {
        if (number == expected) {
            ranges.back() = fmt::format("{}-{}", first, number);
        } else {
            ranges.push_back(first = number);
        }
        expected = fmt::format("{:0{}}", std::stoll(number) + 1, number.size());
    }
    return numbers.size() == 1 ? first : fmt::format("[{}]", fmt::join(ranges, ","));
}

} // namespace

std::string host_ranges(const std::vector<std::string>& hosts)
{
    constexpr std::size_t most_digits = 15;
    std::map<std::string, std::set<std::string, ByLength>> by_stem;
    std::set<std::string> parts;
    for (const std::string& host : hosts) {
        const std::size_t stem = host.find_last_not_of("0123456789") + 1;
        if (stem == host.size() || host.size() - stem > most_digits) {
            parts.insert(host);
        } else {
            by_stem[host.substr(0, stem)].insert(host.substr(stem));
        }
    }
    for (const auto& [stem, numbers] : by_stem) {
        parts.insert(stem + number_ranges(numbers));
    }
    return fmt::format("{}", fmt::join(parts, ","));
}

} // namespace cuconform
