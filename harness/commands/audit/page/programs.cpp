#include "commands/audit/page/programs.hpp"

#include "base/text/strings.hpp"
#include "commands/audit/page/encoding.hpp"
#include "commands/audit/page/owners.hpp"

#include <algorithm>
#include <utility>

namespace cuconform::audit::page {
namespace {

/// A page may stop in the middle of main to show a function's signature.
bool is_aside(const Listing& listing)
{
    return listing.directives.skip ||
           (listing.outline.open_braces == 0 &&
            std::ranges::all_of(listing.outline.items, [](const Item& item) {
                return item.kind == ItemKind::prototype || item.kind == ItemKind::function;
            }));
}

bool quotes(const Listing& fragment, const Listing& program)
{
    constexpr std::size_t longest = 100;
    const std::vector<std::string_view> lines = split(fragment.code.text, '\n');
    return lines.size() <= longest && std::ranges::all_of(lines, [&](std::string_view line) {
               return contains(program.code.text, trimmed(line));
           });
}

std::vector<std::size_t> continuations_of(const std::vector<Listing>& listings, std::size_t first)
{
    std::vector<std::size_t> continuations;
    int open_braces = listings[first].outline.open_braces;
    for (std::size_t at = first + 1;
         open_braces > 0 && at < listings.size() && listings[at].kind != ListingKind::program;
         ++at) {
        if (listings[at].kind == ListingKind::fragment && !is_aside(listings[at])) {
            continuations.push_back(at);
            open_braces += listings[at].outline.open_braces;
        }
    }
    return open_braces == 0 ? continuations : std::vector<std::size_t>{};
}

bool has_nvcc(const Listing& listing)
{
    return !listing.directives.skip && std::ranges::any_of(listing.commands, is_nvcc);
}

void read_input_file(Invocation& run, int line, Folder& folder)
{
    try {
        if (const Block file = folder.include(line, run.input_file);
            file.failed_inclusion.empty()) {
            run.input = text_of(file.lines);
        }
    } catch (const EncodingError&) { // data need not be text
        run.input.reset();
    }
    run.is_exact &= run.input.has_value();
}

/// Follows the page from a program to the next one, for its commands and its output.
class UsageReader {
public:
    UsageReader(Program& program, const Directives& directives, Folder& folder)
        : program_{&program}, directives_{&directives}, folder_{&folder}
    {
    }

    /// After a fragment that is not from the program, the page may be talking about other code.
    void stray() { has_strayed_ = true; }

    void take(const Listing& listing, std::size_t index)
    {
        const bool is_output = listing.kind == ListingKind::output;
        constexpr std::size_t most = 50; // each holds a copy of its input
        if (program_->outputs.size() < most && !listing.directives.skip &&
            listing.as_output != Certainty::none && (!listing.is_of_a_tool || follows_build_)) {
            program_->outputs.push_back({index, runs_, certainty_of(listing)});
            has_candidate_ |= listing.as_output >= Certainty::likely && !listing.is_of_a_tool;
        }
        if (is_output) {
            has_shown_ |= !listing.is_of_a_tool;
            runs_.clear();
        }
        if (has_nvcc(listing)) {
            has_strayed_ |= first_run_ || has_shown_; // built anew, perhaps with other flags
            program_->nvcc_command = has_strayed_ ? program_->nvcc_command : index;
        }
        take_runs(listing);
        follows_build_ = !listing.commands.empty() && is_preparation(listing.commands.back());
    }

    void finish(const std::vector<Listing>& listings)
    {
        Invocation& run = program_->run = first_run_.value_or(Invocation{});
        run.arguments = directives_->arguments ? directives_->arguments : run.arguments;
        run.input = directives_->input ? directives_->input : run.input;
        for (ShownOutput& shown : program_->outputs) {
            if (shown.runs.empty()) {
                shown.runs.push_back(run);
            }
            for (Invocation& own : shown.runs) {
                own.arguments = own.arguments ? own.arguments : run.arguments;
                own.input = own.input ? own.input : directives_->input;
            }
            if (has_shown_ && listings[shown.listing].kind != ListingKind::output) {
                shown.certainty = Certainty::possible;
            }
        }
    }

private:
    [[nodiscard]] Certainty certainty_of(const Listing& listing) const
    {
        if (listing.is_of_a_tool) {
            return Certainty::possible;
        }
        if (listing.kind != ListingKind::output) {
            return has_strayed_ || has_candidate_ ? Certainty::possible : listing.as_output;
        }
        // A second output with no command of its own may be the first one's rest, or another GPU's.
        const bool is_of_known_run = runs_.empty()
                                         ? !has_shown_
                                         : runs_.size() == 1 && runs_.front().is_exact &&
                                               (!directives_->arguments ||
                                                directives_->arguments == runs_.front().arguments);
        return is_of_known_run && !has_strayed_ ? listing.as_output : Certainty::likely;
    }

    void take_runs(const Listing& listing)
    {
        std::vector<Invocation> runs;
        for (const Argv& command : listing.commands) {
            if (std::optional<Invocation> run = invocation_of(command)) {
                if (!run->input_file.empty()) {
                    read_input_file(*run, listing.block.line, *folder_);
                }
                runs.push_back(listing.directives.skip ? Invocation{.is_exact = false} : *run);
            }
        }
        if (runs.empty()) {
            return;
        }
        if (!first_run_ && !has_strayed_ && !has_shown_ && !listing.directives.skip) {
            first_run_ = runs.front();
        }
        runs_ = std::move(runs);
    }

    Program* program_;
    const Directives* directives_;
    Folder* folder_;
    std::optional<Invocation> first_run_;
    std::vector<Invocation> runs_; ///< of the latest commands, until their output
    bool has_strayed_ = false;
    bool has_shown_ = false;
    bool has_candidate_ = false;
    bool follows_build_ = false;
};

void read_on(const std::vector<Listing>& listings, const Owners& owners, Folder& folder,
             Program& program)
{
    const Listing& own = listings[program.listing];
    const std::size_t last =
        program.continuations.empty() ? program.listing : program.continuations.back();
    UsageReader usage{program, own.directives, folder};
    for (std::size_t at = last + 1; at < listings.size(); ++at) {
        const Listing& listing = listings[at];
        if (owners[at] != program.listing) {
            continue;
        }
        // A notebook's commands name the file that they are about.
        if (own.block.saved_as.empty() &&
            (listing.kind == ListingKind::fragment ? !quotes(listing, own)
                                                   : !listing.doubt.empty())) {
            usage.stray();
        }
        usage.take(listing, at);
    }
    usage.finish(listings);
}

} // namespace

std::vector<Program> programs_of(const std::vector<Listing>& listings, Folder& folder)
{
    std::vector<Program> programs;
    const Owners owners = owners_of(listings);
    std::optional<std::size_t> latest_nvcc; // that is no one program's own
    for (std::size_t at = 0; at < listings.size(); ++at) {
        if (has_nvcc(listings[at]) &&
            std::ranges::count(programs, std::optional{at}, &Program::nvcc_command) == 0) {
            latest_nvcc = at;
        }
        if (listings[at].kind == ListingKind::program && !listings[at].directives.skip) {
            Program& program = programs.emplace_back();
            program.listing = at;
            program.continuations = continuations_of(listings, at);
            program.nvcc_command = latest_nvcc;
            read_on(listings, owners, folder, program);
        }
    }
    return programs;
}

} // namespace cuconform::audit::page
