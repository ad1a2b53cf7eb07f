#include "model/shared_code.hpp"

#include "base/input_error.hpp"

#include <algorithm>
#include <unordered_map>

namespace cuconform::model {
namespace {

constexpr std::string_view blank_line = "\n\n";

/// The claim's own code follows the last blank line before its macro.
std::size_t length_of_helpers(std::string_view code)
{
    const auto macro = std::min(code.rfind("\nCLAIM("), code.rfind("\nROW("));
    const auto gap = macro == std::string_view::npos ? macro : code.rfind(blank_line, macro);
    return gap == std::string_view::npos ? 0 : gap + blank_line.size();
}

} // namespace

SharedCode take_helpers_from(std::vector<Result>& results)
{
    SharedCode shared;
    std::unordered_map<std::string, int> numbers;
    for (Result& result : results) {
        std::string& code = result.claim.code;
        std::vector<int>& used = shared.of_claims.emplace_back();
        const std::size_t length = length_of_helpers(code);
        for (std::size_t at = 0; at < length;) {
            const std::size_t end =
                std::min(code.find(blank_line, at), length - blank_line.size()) + blank_line.size();
            const auto [known, is_new] =
                numbers.try_emplace(code.substr(at, end - at), static_cast<int>(numbers.size()));
            if (is_new) {
                shared.paragraphs.push_back(known->first);
            }
            used.push_back(known->second);
            at = end;
        }
        code.erase(0, length);
    }
    return shared;
}

void give_helpers_to(std::vector<Result>& results, const SharedCode& shared)
{
    constexpr std::size_t most_bytes = std::size_t{256} << 20U;
    std::size_t bytes = 0;
    for (std::size_t index = 0; index < results.size(); ++index) {
        Claim& claim = results[index].claim;
        std::string helpers;
        for (const int number : shared.of_claims.at(index)) {
            if (number < 0 || static_cast<std::size_t>(number) >= shared.paragraphs.size()) {
                throw InputError{"the claim " + claim.id +
                                 " names a helper that \"helper_code\" lacks"};
            }
            const std::string& paragraph = shared.paragraphs[static_cast<std::size_t>(number)];
            if (bytes += paragraph.size(); bytes > most_bytes) {
                throw InputError{"the code of its claims comes to over 256 MiB"};
            }
            helpers += paragraph;
        }
        claim.code.insert(0, helpers);
    }
}

} // namespace cuconform::model
