#include "kit/sources.hpp"

#include "kit/reference_index.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>

namespace cuconform::kit {
namespace {

using model::Source;
using model::SourceKind;

/// Links lead into NVIDIA's archive, since the current documents change their pages and headings.
struct Document {
    const char* title;
    const char* folder;
    std::string_view (*edition)();
};

/// Its guide is one page, with the headings that the claims cite. That of 13.1 was written anew.
std::string_view cited_edition()
{
    return "13.0.0";
}

constexpr Document runtime_api{"CUDA Runtime API reference", "cuda-runtime-api",
                               detail::reference_edition};
constexpr Document driver_api{"CUDA Driver API reference", "cuda-driver-api",
                              detail::reference_edition};
constexpr Document math_api{"CUDA Math API reference", "cuda-math-api", cited_edition};
constexpr Document programming_guide{"CUDA C++ Programming Guide", "cuda-c-programming-guide",
                                     cited_edition};
constexpr Document ptx_manual{"PTX ISA", "parallel-thread-execution", cited_edition};

constexpr auto runtime_sections = std::to_array<detail::ReferenceEntry>({
    {"API synchronization behavior", "api-sync-behavior.html"},
    {"Interactions with the CUDA Driver API", "group__CUDART__DRIVER.html"},
    {"Memory Management", "group__CUDART__MEMORY.html"},
    {"Stream synchronization behavior", "stream-sync-behavior.html"},
});

/// Empty if `sorted` lacks the name.
std::string_view address_in(std::span<const detail::ReferenceEntry> sorted, std::string_view name)
{
    const auto entry = std::ranges::lower_bound(sorted, name, {}, &detail::ReferenceEntry::name);
    return entry != sorted.end() && entry->name == name ? entry->address : "";
}

/// Sphinx's anchor: lower case, from the first letter on, with one hyphen between words.
std::string address_of_heading(std::string_view heading)
{
    std::string anchor;
    for (const char raw : heading) {
        const auto letter = static_cast<unsigned char>(raw);
        if (std::isalpha(letter) != 0 || (std::isdigit(letter) != 0 && !anchor.empty())) {
            anchor += static_cast<char>(std::tolower(letter));
        } else if (!anchor.empty() && !anchor.ends_with('-')) {
            anchor += '-';
        }
    }
    if (anchor.ends_with('-')) {
        anchor.pop_back();
    }
    return "index.html#" + anchor;
}

Source citing(SourceKind kind, const Document& document, const char* section,
              std::string_view address)
{
    return {kind, document.title, section,
            address.empty() ? ""
                            : fmt::format("https://docs.nvidia.com/cuda/archive/{}/{}/{}",
                                          document.edition(), document.folder, address)};
}

Source in_api_reference(SourceKind kind, const char* name)
{
    const std::string_view text = name;
    const bool is_drivers =
        text.starts_with("CU") || (text.starts_with("cu") && !text.starts_with("cuda"));
    const std::string_view address = address_in(detail::reference_index(), name);
    return citing(kind, is_drivers ? driver_api : runtime_api, name, address);
}

} // namespace

Source reference(const char* function)
{
    return in_api_reference(SourceKind::function, function);
}

Source reference_type(const char* type)
{
    return in_api_reference(SourceKind::type, type);
}

Source reference_section(const char* section)
{
    return citing(SourceKind::type, runtime_api, section, address_in(runtime_sections, section));
}

Source math_reference(const char* function)
{
    // An overload, as in hsin(__half), has its type in its address.
    const std::string_view spelling = function;
    const std::string_view name = spelling.substr(0, spelling.find('('));
    std::string_view type = spelling.substr(name.size());
    type = type.empty() ? type : type.substr(1, type.size() - 2);
    const auto overloads =
        std::ranges::equal_range(detail::math_index(), name, {}, &detail::ReferenceEntry::name);
    const auto entry = std::ranges::find_if(overloads, [&](const detail::ReferenceEntry& each) {
        return each.address.find(type) != std::string_view::npos;
    });
    // Not SourceKind::function, which names a call that `prove` can break.
    return citing(SourceKind::type, math_api, function,
                  entry == overloads.end() ? "" : entry->address);
}

Source guide(const char* section)
{
    return citing(SourceKind::guide, programming_guide, section, address_of_heading(section));
}

Source ptx_isa(const char* section)
{
    return citing(SourceKind::guide, ptx_manual, section, address_of_heading(section));
}

Source observed(const char* why_it_matters)
{
    return {SourceKind::observed, "Observed behaviour", why_it_matters};
}

Source ticket(const char* url, const char* title)
{
    return {SourceKind::ticket, "Ticket", title, url};
}

Source tutorial::basics(const char* section)
{
    return {SourceKind::tutorial, "CUDA 编程基础 (CUDA programming basics)", section};
}

Source tutorial::notes(const char* section)
{
    return {SourceKind::tutorial, "CUDA编程小记 (Notes on CUDA programming)", section};
}

Source tutorial::memory_model(const char* section)
{
    return {SourceKind::tutorial, "cuda runtime-GPU内存模型和数据拷贝 (Memory model and copies)",
            section, "https://blog.csdn.net/zwhdldz/article/details/131984812"};
}

} // namespace cuconform::kit
