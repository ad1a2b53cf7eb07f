#include "commands/audit/page/not_for_nvcc.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/page/tokens.hpp"

#include <algorithm>
#include <array>

namespace cuconform::audit::page {
namespace {

struct OtherModel {
    const char* name;
    std::string_view sign; ///< how a directive of its programs goes on, after the `#`
};

constexpr auto other_models = std::to_array<OtherModel>({
    {"HIP", "include<hip/"},
    {"SYCL", "include<sycl/"},
    {"SYCL", "include<CL/sycl"},
    {"OpenCL", "include<CL/"},
    {"OpenCL", "include<OpenCL/"},
    {"Kokkos", "include<Kokkos_"},
    {"RAJA", "include<RAJA/"},
    {"alpaka", "include<alpaka/"},
    {"OpenACC", "include<openacc"},
    {"OpenACC", "pragmaacc"},
    {"OpenMP offloading", "pragmaomptarget"},
});

bool uses_name_like(const Listing& listing, const os::Pattern& pattern)
{
    return std::ranges::any_of(listing.outline.items, [&](const Item& item) {
        return std::ranges::any_of(item.uses,
                                   [&](const std::string& name) { return pattern.is_in(name); });
    });
}

std::string other_model_of(const Listing& listing)
{
    static const os::Pattern of_cuda{"^cuda(_runtime|[A-Z])"};
    static const os::Pattern of_hip{"^hip[A-Z]"};
    static const os::Pattern of_sycl{"^sycl$"};
    if (uses_name_like(listing, of_cuda)) { // it chooses between them with #if, or mixes them
        return "";
    }
    for (const Line& line : listing.block.lines) {
        if (!trimmed(line.text).starts_with('#')) {
            continue;
        }
        std::string directive = head_of(line.text).substr(1);
        std::erase_if(directive, [](char letter) { return letter == ' ' || letter == '\t'; });
        std::ranges::replace(directive, '"', '<');
        for (const auto& [name, sign] : other_models) {
            if (directive.starts_with(sign)) {
                return name;
            }
        }
    }
    if (uses_name_like(listing, of_hip)) {
        return "HIP";
    }
    return uses_name_like(listing, of_sycl) ? "SYCL" : "";
}

/// In the code itself, where no program could have them.
bool has_blanks(const Listing& listing)
{
    const std::vector<Token> tokens = code_tokens_of(listing.code.text);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string_view text = tokens[at].text;
        const bool is_underlined =
            text.size() > 2 && text.find_first_not_of('_') == std::string::npos;
        if (!tokens[at].in_directive &&
            (is_one_of(text, "FIXME TODO FILL_IN FILLME YOUR_CODE_HERE") || is_underlined ||
             (text == "?" && text_at(tokens, at + 1) == "?"))) {
            return true;
        }
    }
    return false;
}

bool is_called_exercise(const Block& block, const std::filesystem::path& page)
{
    static const os::Pattern exercise{
        R"(exercise|assignment|homework|skeleton|starter|\bstub\b|your turn|练习|作业|演習)"};
    const std::string own = lowered(block.file.string() + ' ' + block.title + ' ' + block.lead);
    return !contains(lowered(block.file.string() + block.saved_as.string()), "solution") &&
           exercise.is_in(own + ' ' + lowered(page.filename().string()));
}

} // namespace

bool asks_for_code(const Listing& listing)
{
    static const os::Pattern request{R"(\b(todo|fixme|your code|code goes here))"};
    return std::ranges::any_of(tokens_of(listing.code.text), [](const Token& token) {
        return token.kind == TokenKind::comment && request.is_in(lowered(head_of(token.text)));
    });
}

std::string reason_to_leave_out(const Listing& listing, const std::filesystem::path& page)
{
    if (const std::string model = other_model_of(listing); !model.empty()) {
        return "for " + model;
    }
    const bool is_exercise =
        has_blanks(listing) || (asks_for_code(listing) && is_called_exercise(listing.block, page));
    return is_exercise ? "an exercise" : "";
}

} // namespace cuconform::audit::page
