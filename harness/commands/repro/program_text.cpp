#include "commands/repro/program_text.hpp"

#include "commands/repro/generated.hpp"
#include "commands/repro/listing.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

namespace cuconform::repro {
namespace {

Selection nothing_of(std::map<std::string, std::string> kit)
{
    // These declare claims and assert with doctest. standalone/ takes their place.
    for (const char* name :
         {"kit/assertions.hpp", "kit/claim.hpp", "kit/conditions.hpp", "kit/sources.hpp"}) {
        kit.erase(name);
    }
    kit.erase(bindings_file);
    std::erase_if(kit, [](const auto& file) { return file.first.ends_with(".txt"); });
    return Selection{kit};
}

std::string literal(std::string_view text)
{
    std::string escaped;
    for (const char byte : text) {
        const bool is_plain = byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\';
        escaped += is_plain ? std::string{byte}
                            : fmt::format("\\{:03o}", static_cast<unsigned char>(byte));
    }
    return '"' + escaped + '"';
}

std::string main_function(const model::Claim& claim, bool has_children)
{
    const bool faults = claim.kind == model::Kind::fault;
    std::string text = "int main()\n{\n";
    if (has_children || faults) {
        text = "int main(int count, char** arguments)\n{\n"
               "    const std::vector<std::string> words(arguments + 1, arguments + count);\n";
    }
    if (has_children) {
        text += "    if (words.size() >= 2 && words.front() == \"--child\") {\n"
                "        return cuconform::kit::detail::child_main(std::span{words}.subspan(1));\n"
                "    }\n";
    }
    for (const auto& [name, value] : claim.variables) {
        text += fmt::format("    setenv({}, {}, 1);\n", literal(name), literal(value));
    }
    if (faults) {
        text += "    if (!cuconform::standalone::is_safe_to_fault(words)) {\n"
                "        return 3;\n"
                "    }\n";
    }
    return text + fmt::format(R"(    return cuconform::standalone::run(
        {{.id = {},
         .experiment = experiment,
         .setting = {{.may_fault = {},
                     .kernel_of_file = cuconform::kit::detail::kernel_of_file,
                     .is_thorough = {}}},
         .needs_gpu = {},
         .opens_context = {}}});
}}
)",
                              literal(claim.id), faults, claim.thorough, needs_gpu(claim),
                              shares_context(claim));
}

source::Names system_includes_of(const Selection& selection, const std::vector<std::string>& files)
{
    source::Names lines;
    for (const std::string& name : files) {
        const source::Names& more = selection.file(name).system_includes;
        lines.insert(more.begin(), more.end());
    }
    return lines;
}

/// The claim's macros must not rewrite the kit's code below it.
std::string undefinitions_for(const std::string& code)
{
    std::string lines;
    const std::vector<cpp::Token> tokens = tokens_of(code);
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (tokens[at].text == "#" && text_at(tokens, at + 1) == "define") {
            lines += fmt::format("#undef {}\n", text_at(tokens, at + 2));
        }
    }
    return lines;
}

std::ptrdiff_t count_lines(const std::string& text)
{
    return std::ranges::count(text, '\n');
}

} // namespace

std::string program_text(const model::Claim& claim, const model::ReproducerSources& sources,
                         const std::string& commands)
{
    CutFile included = cut(sources.includes.at(claim.file));
    std::vector<std::string> of_claim{"worker/standalone/assertions.hpp", "kit/kit.hpp"};
    for (const std::string& name : included.includes) {
        if (sources.kit.contains(name)) {
            of_claim.push_back(name);
        } else { // of a user's library
            included.system_includes.insert(fmt::format("#include \"{}\"\n", name));
        }
    }
    const Mentions mentions = mentions_in(tokens_of(claim.code));
    Selection kit = nothing_of(sources.kit);
    kit.reach_from(mentions, of_claim);
    const std::string main = main_function(claim, kit.words().contains("spawn_child"));
    kit.reach_from(mentions_in(tokens_of(main)),
                   {"worker/standalone/program.hpp", "kit/child.hpp"});
    const std::string bindings = driver_bindings_for(kit.words(), sources.kit.at(bindings_file));
    kit.reach_from(mentions_in(tokens_of(bindings)), {"kit/gpu/binding.hpp"});
    keep_enum_names(kit, claim.code);

    // The claim sees only what it sees in the worker: the kit's private names could clash with its.
    const std::vector<std::string> above = kit.with_includes(of_claim);
    std::vector<std::string> below = kit.files_in_use();
    std::erase_if(below, [&](const std::string& name) { return std::ranges::count(above, name); });
    source::Names includes_above = system_includes_of(kit, above);
    includes_above.insert(included.system_includes.begin(), included.system_includes.end());
    source::Names includes_below = system_includes_of(kit, below);
    std::erase_if(includes_below,
                  [&](const std::string& line) { return includes_above.contains(line); });

    const std::string top =
        fmt::format("// {}\n{}\n{}\n// ---- The experiment ----\n\n", commands,
                    fmt::join(includes_above, ""), listing_of(kit, above, mentions.words));
    const std::ptrdiff_t first_line = count_lines(top) + 2;
    return fmt::format("// The experiment is in lines {} to {}. The rest is what it calls.\n"
                       "{}{}\n// ---- What it calls, and main ----\n\n{}{}\n{}\n{}{}",
                       first_line, first_line + count_lines(claim.code) - 1, top, claim.code,
                       undefinitions_for(claim.code), fmt::join(includes_below, ""),
                       listing_of(kit, below), bindings.empty() ? "" : bindings + '\n', main);
}

} // namespace cuconform::repro
