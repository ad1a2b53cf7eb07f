#include "commands/run/usage/usage.hpp"

#include "commands/run/usage/words.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::run {
namespace {

using namespace model;

bool is_about_kernels_alone(const Claim& claim)
{
    return claim.functions.empty() &&
           (area_of(claim) == "ptx" || area_of(claim) == "math" || claim.file.ends_with(".cu"));
}

/// Then it may be about a library of the user's, whose calls are not the program's own.
bool cites_ticket(const Claim& claim)
{
    return std::ranges::count(claim.sources, SourceKind::ticket, &Source::kind) > 0;
}

/// `part` is a function, or a field such as cudaDeviceProp.clockRate.
bool may_name(const Usage& usage, std::string_view part)
{
    const auto dot = part.rfind('.');
    return dot == std::string_view::npos
               ? may_call(usage, without_suffixes(part))
               : usage.binaries > 0 || usage.fields.contains(part.substr(dot + 1));
}

} // namespace

void merge_into(Usage& all, Usage part)
{
    all.libraries.merge(part.libraries);
    all.fields.merge(part.fields); // a file with no name of CUDA's may get its structs from another
    if (!uses_cuda(part)) {
        return;
    }
    all.names.merge(part.names);
    all.has_kernels = all.has_kernels || part.has_kernels;
    if (all.whole_runtime.empty()) {
        all.whole_runtime = std::move(part.whole_runtime);
    }
    all.sources += part.sources;
    all.binaries += part.binaries;
}

bool uses_cuda(const Usage& usage)
{
    return !usage.names.empty() || usage.has_kernels || !usage.whole_runtime.empty();
}

bool may_call(const Usage& usage, std::string_view function)
{
    return usage.names.contains(function) ||
           (!usage.whole_runtime.empty() && function.starts_with("cuda"));
}

bool concerns(const Usage& usage, const Claim& claim)
{
    if (cites_ticket(claim)) {
        return true;
    }
    if (is_about_kernels_alone(claim)) {
        return usage.has_kernels;
    }
    return claim.functions.empty() ||
           std::ranges::any_of(claim.functions,
                               [&](const std::string& name) { return may_call(usage, name); });
}

bool concerns(const Usage& usage, const Claim& claim, std::string_view part)
{
    if (records_declarations(claim)) {
        return may_name(usage, part);
    }
    bool names_any = false;
    bool names_a_used_one = false;
    for_each_word(part, [&](std::string_view word) {
        const bool is_function =
            std::ranges::count(claim.functions, word) > 0 ||
            (claim.kind == Kind::compile && word == part && is_name_of_cuda(word));
        names_any = names_any || is_function;
        names_a_used_one = names_a_used_one || (is_function && may_call(usage, word));
    });
    return names_a_used_one || !names_any || cites_ticket(claim);
}

std::vector<std::string> ruled_out_by(const Usage& usage, const std::vector<Claim>& claims)
{
    std::vector<std::string> ids;
    for (const Claim& claim : claims) {
        if (!concerns(usage, claim)) {
            ids.push_back(claim.id);
        }
    }
    std::ranges::sort(ids);
    return ids;
}

std::string to_string(const Usage& usage, const std::vector<Claim>& claims)
{
    Names functions;
    for (const Claim& claim : claims) {
        std::ranges::copy_if(claim.functions, std::inserter(functions, functions.end()),
                             [&](const std::string& name) { return usage.names.contains(name); });
    }
    std::vector<std::string> files;
    if (usage.sources > 0) {
        files.push_back(count_of(usage.sources, "source file"));
    }
    if (usage.binaries > 0) {
        files.push_back(count_of(usage.binaries, "binary file"));
    }
    std::string text = fmt::format(
        "Found in {}: {} that claims are about, and {}.", fmt::join(files, " and "),
        count_of(functions.size(), "function"), usage.has_kernels ? "kernels" : "no kernel");
    if (!usage.whole_runtime.empty()) {
        text += fmt::format(" The whole runtime counts, since {}.", usage.whole_runtime);
    }
    if (!usage.libraries.empty()) {
        text += fmt::format(" It also names {}: what those call counts only if --for names them.",
                            fmt::join(usage.libraries, ", "));
    }
    return text;
}

} // namespace cuconform::run
