#include "commands/audit/page/listing.hpp"

#include "base/text/strings.hpp"
#include "commands/audit/page/gutters.hpp"
#include "commands/audit/page/line_kinds.hpp"

#include <algorithm>

namespace cuconform::audit::page {
namespace {

constexpr std::string_view code_languages =
    "c c++ cc cpp cu cuda cuda-c cuda-c++ cuda-cpp cudac cuh cxx h hpp c_cpp clike cplusplus nvcc";
constexpr std::string_view shell_languages =
    "bash bat cmd console powershell sh shell shell-session shellsession terminal zsh";
constexpr std::string_view output_languages = "out output stdout";
constexpr std::string_view no_languages = "log none nohighlight plain plaintext text txt";
constexpr std::string_view data_languages = "csv ini json properties toml tsv xml yaml yml";
constexpr std::string_view unprinted_languages =
    "asm cmake diff dockerfile latex llvm make makefile math mermaid nasm ptx sass tex";
constexpr std::string_view languages_with_main =
    "diff glsl hip hlsl markdown md metal objc opencl sycl";

bool ends_with_run(const Listing& listing)
{
    return !listing.commands.empty() && invocation_of(listing.commands.back());
}

/// `cat` shows what an earlier command of the listing had the program write.
bool shows_programs_work(const Listing& listing)
{
    return ends_with_run(listing) ||
           (!listing.commands.empty() && !listing.commands.back().empty() &&
            listing.commands.back().front() == "cat" &&
            std::ranges::any_of(listing.commands, [](const Argv& command) {
                const auto run = invocation_of(command);
                return run && !run->is_exact;
            }));
}

/// Each ends at a `&&` or `;`. Pipes and redirections stay as words, which nothing will act on.
void add_commands(std::string_view line, std::vector<Argv>& commands)
{
    bool is_open = !commands.empty() && !commands.back().empty() && commands.back().back() == "\\";
    if (is_open) {
        commands.back().pop_back();
    }
    for (std::string& word :
         words_of(straighten(line.substr(line.starts_with('!') ? 1 : 0)).text)) {
        if (word.starts_with('#')) {
            break;
        }
        const bool ends = word == "&&" || word.ends_with(';');
        if (!is_open &&
            (is_one_of(word, "time srun") || (word.starts_with("CUDA_") && contains(word, "=")))) {
            continue;
        }
        if (word != "&&" && word != ";") {
            word.resize(word.size() - (ends ? 1 : 0));
            (is_open ? commands.back() : commands.emplace_back()).push_back(std::move(word));
        }
        is_open = !ends;
    }
}

/// With prompts, every other line is output. With none, the lines after `./program` are.
void add_session(const Block& block, std::vector<Listing>& listings)
{
    const bool has_prompts = std::ranges::any_of(
        block.lines, [](const Line& line) { return after_prompt(line.text).has_value(); });
    const std::size_t first = listings.size();
    bool is_spliced = false;
    bool has_run = !listings.empty() && ends_with_run(listings.back());
    // Authors tag output as a shell's for its colours.
    const bool may_be_output = std::ranges::none_of(
        block.lines, [](const Line& line) { return looks_like_command(line.text); });
    for (const Line& line : block.lines) {
        const std::optional<std::string> prompted = after_prompt(line.text);
        const bool is_command =
            prompted || is_spliced ||
            (!has_prompts &&
             (!has_run || looks_like_command(line.text) ||
              (block.language != "console" && is_one_of(block.language, shell_languages))));
        const ListingKind kind = is_command ? ListingKind::other : ListingKind::output;
        if (listings.size() == first || (listings.back().kind != kind && !is_blank(line))) {
            const Certainty of_commands = may_be_output ? Certainty::possible : Certainty::none;
            const bool is_of_a_tool =
                !is_command && (listings.empty() || !shows_programs_work(listings.back()));
            listings.push_back({.block = {.line = line.number, .language = block.language},
                                .kind = kind,
                                .is_of_a_tool = is_of_a_tool,
                                .as_output = is_command ? of_commands : Certainty::certain});
        }
        Listing& listing = listings.back();
        listing.block.lines.push_back(line);
        if (is_command) {
            add_commands(prompted.value_or(line.text), listing.commands);
            has_run = ends_with_run(listing);
        }
        is_spliced = is_command && trimmed(line.text).ends_with('\\');
    }
}

/// Text with no tag, or one that authors give to output too.
Listing other_text(Block block, const Listing* previous)
{
    const bool follows_command = previous != nullptr && !previous->commands.empty();
    const bool follows_run = follows_command && shows_programs_work(*previous);
    const bool follows_program = previous != nullptr && previous->kind == ListingKind::program;
    const bool is_output = is_one_of(block.language, output_languages) ||
                           announces_output(block.lead) ||
                           (block.lead.empty() && (follows_command || follows_program) &&
                            !is_one_of(block.language, data_languages));
    if (!is_output) { // the prose may announce it in words that we do not know
        const bool is_something_else = announces_other_text(block.lead) ||
                                       looks_like_drawing(block.lines) ||
                                       looks_like_other_code(block.lines);
        return {.block = std::move(block),
                .kind = ListingKind::other,
                .as_output = is_something_else ? Certainty::possible : Certainty::likely};
    }
    const bool follows_build = follows_command && is_preparation(previous->commands.back());
    const bool is_of_notebook =
        follows_program && previous->block.title.starts_with("%%writefile") && block.lead.empty();
    const bool is_of_a_tool = is_of_notebook || (follows_command && !follows_run &&
                                                 (!follows_build || block.lead.empty()));
    return {.block = std::move(block),
            .kind = ListingKind::output,
            .is_of_a_tool = is_of_a_tool,
            .as_output = Certainty::certain};
}

/// A cell's output is its program's only if none of its other commands would print.
Listing stored_output(Block block, const Listing* cell)
{
    const bool is_of_program =
        cell != nullptr && shows_programs_work(*cell) &&
        std::ranges::all_of(cell->commands, [](const Argv& command) {
            return invocation_of(command) ||
                   (is_preparation(command) && std::ranges::count(command, "--version") == 0 &&
                    !is_one_of(command.front(), "make cmake ninja"));
        });
    return {.block = std::move(block),
            .kind = ListingKind::output,
            .is_of_a_tool = !is_of_program,
            .as_output = is_of_program ? Certainty::certain : Certainty::none};
}

/// Text under the tag of another language, which may be there only for its colours.
Listing foreign_text(Block block)
{
    Listing listing{.block = std::move(block), .kind = ListingKind::other};
    const Block& own = listing.block;
    if (is_one_of(own.language, unprinted_languages) ||
        is_one_of(own.language, languages_with_main) || looks_like_other_code(own.lines)) {
        return listing;
    }
    if (looks_like_code(own.lines) && outline_of(text_of(own.lines)).has_main) {
        listing.doubt = "it looks like a program, and its tag is not one of C++ or CUDA";
    } else if (announces_output(own.lead) && !announces_other_text(own.lead)) {
        listing.kind = ListingKind::output;
        listing.as_output = Certainty::likely;
    } else {
        listing.as_output = Certainty::possible;
    }
    return listing;
}

/// Leaves the block with just its own lines, and a language if anything tells one.
void tidy(Block& block)
{
    block.lines = without_gutter(std::move(block.lines));
    block.language = lowered(block.language);
    if (block.language.empty() && block.file.has_extension()) {
        block.language = lowered(block.file.extension().string().substr(1));
    }
    if (!block.lines.empty() && block.lines.front().text.starts_with("%%")) { // a notebook's cell
        block.title = block.lines.front().text;
        block.lines.erase(block.lines.begin());
        drop_blank_ends(block.lines);
        block.language = block.title.starts_with("%%cu") ? "cuda" : "";
    }
    block.line =
        block.lines.empty() || !block.file.empty() ? block.line : block.lines.front().number;
}

/// Highlighters guess the language, and authors pick one that their site can colour.
bool is_cxx_under_another_tag(const Block& block)
{
    const auto first = std::ranges::find_if(block.lines, [](const Line& line) {
        return !is_blank(line) && !trimmed(line.text).starts_with('/') &&
               !trimmed(line.text).starts_with('*');
    });
    return first != block.lines.end() && trimmed(first->text).starts_with("#include") &&
           !is_one_of(block.language, languages_with_main);
}

void add_listings(Block block, std::vector<Listing>& listings)
{
    const std::string& language = block.language;
    const bool is_untagged = language.empty() || is_one_of(language, no_languages);
    const bool is_tagged_code = is_one_of(language, code_languages) ||
                                language.starts_with("c++") || is_cxx_under_another_tag(block);
    const bool is_shell = is_one_of(language, shell_languages);
    const bool is_announced = announces_output(block.lead);
    if (!block.failed_inclusion.empty()) {
        listings.push_back({.block = std::move(block), .kind = ListingKind::other});
    } else if (block.is_stored_output) {
        listings.push_back(
            stored_output(std::move(block), listings.empty() ? nullptr : &listings.back()));
    } else if (!(is_untagged || is_tagged_code || is_shell ||
                 is_one_of(language, output_languages) || is_one_of(language, data_languages) ||
                 after_prompt(block.lines.front().text))) {
        listings.push_back(foreign_text(std::move(block)));
    } else if (looks_like_command(block.lines.front().text) || (is_shell && !is_announced)) {
        add_session(block, listings);
    } else if (is_tagged_code ? !is_announced || looks_like_code(block.lines)
                              : is_untagged && looks_like_code(block.lines)) {
        listings.push_back(code_listing(std::move(block)));
    } else {
        listings.push_back(
            other_text(std::move(block), listings.empty() ? nullptr : &listings.back()));
    }
}

} // namespace

Listing code_listing(Block block)
{
    Listing listing{.directives = directives_for(block), .code = straighten(text_of(block.lines))};
    listing.block = std::move(block);
    listing.outline = outline_of(listing.code.text);
    listing.kind = listing.outline.has_main && !listing.outline.has_gaps ? ListingKind::program
                                                                         : ListingKind::fragment;
    return listing;
}

std::vector<Listing> listings_of(std::vector<Block> blocks)
{
    std::vector<Listing> listings;
    for (Block& block : blocks) {
        tidy(block);
        if (block.lines.empty() && block.failed_inclusion.empty()) {
            continue;
        }
        const bool is_skipped = directives_for({.comments = block.comments}).skip;
        const std::size_t first = listings.size();
        add_listings(std::move(block), listings);
        for (Listing& listing : std::span{listings}.subspan(first)) {
            listing.directives.skip |= is_skipped;
        }
    }
    return listings;
}

} // namespace cuconform::audit::page
