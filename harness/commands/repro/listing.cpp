#include "commands/repro/listing.hpp"

#include <algorithm>

namespace cuconform::repro {
namespace {

class Listing {
public:
    void add(const std::string& lines, const std::vector<Scope>& scopes)
    {
        leave_for(scopes);
        const bool is_long = lines.find('\n') + 1 < lines.size();
        const bool enters = open_.size() < scopes.size();
        if ((is_long || was_long_ || enters || lines.ends_with("{\n")) && !text_.empty() &&
            !lines.starts_with(' ') && !lines.starts_with('}') && !lines.ends_with(":\n")) {
            text_ += '\n';
        }
        while (open_.size() < scopes.size()) {
            text_ += open_.emplace_back(scopes[open_.size()]).opening;
        }
        text_ += lines;
        was_long_ = is_long || lines.starts_with('}');
    }

    std::string finish()
    {
        leave_for({});
        return std::move(text_);
    }

private:
    /// Closes the scopes that are not among these, but goes on from an `#if` to its `#else`.
    void leave_for(const std::vector<Scope>& scopes)
    {
        while (std::ranges::mismatch(open_, scopes).in1 != open_.end()) {
            const Scope left = open_.back();
            open_.pop_back();
            if (const std::size_t depth = open_.size();
                depth < scopes.size() && scopes[depth].opening.starts_with(left.opening + "#el") &&
                std::ranges::equal(open_, std::span{scopes}.first(depth))) {
                text_ += open_.emplace_back(scopes[depth]).opening.substr(left.opening.size());
            } else {
                text_ += left.closing;
            }
        }
    }

    std::string text_;
    std::vector<Scope> open_;
    bool was_long_{};
};

} // namespace

std::string listing_of(const Selection& selection, const std::vector<std::string>& files,
                       const source::Names& explained)
{
    Listing listing;
    for (const std::string& name : files) {
        for (const Piece& piece : selection.file(name).pieces) {
            if (selection.has(piece)) {
                const bool is_explained = explained.contains(piece.declares.name);
                listing.add((is_explained ? piece.comment : "") + piece.text, piece.scopes);
            }
        }
    }
    return listing.finish();
}

} // namespace cuconform::repro
