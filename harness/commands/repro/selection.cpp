#include "commands/repro/selection.hpp"

#include <algorithm>
#include <array>

namespace cuconform::repro {
namespace {

/// Members that the language or the standard library calls where the code does not name them.
constexpr std::array implicit_members{"operator", "begin", "end",  "size",  "data",
                                      "empty",    "get",   "lock", "unlock"};

/// Templates find these through their arguments' types, in files that they do not include. An
/// overload is needed wherever its types are.
bool is_found_by_type(const std::string& name)
{
    return name == "operator" || name == "to_string" || name == "names_of";
}

/// It has a long overload for each of CUDA's enums, which only `keep_if` keeps.
constexpr std::string_view kept_on_request = "enumerators";

source::Names names_of_type(const Piece& piece)
{
    if (piece.declares.sort != Sort::type) {
        return {};
    }
    return {piece.declares.name, piece.home + "::" + piece.declares.name};
}

} // namespace

Selection::Selection(const std::map<std::string, std::string>& texts)
    : words_{implicit_members.begin(), implicit_members.end()}
{
    for (const auto& [name, text] : texts) {
        for (const Piece& piece : files_.emplace(name, cut(text)).first->second.pieces) {
            types_.merge(names_of_type(piece));
        }
    }
    for (const auto& [name, file] : files_) {
        for (const Piece& piece : file.pieces) {
            const Entry& entry = entries_.emplace_back(entry_for(piece, name));
            if (const std::string& declared = piece.declares.name;
                entry.owner.empty() && !is_found_by_type(declared) && declared != kept_on_request) {
                entries_by_name_.emplace(declared, entries_.size() - 1);
            }
        }
    }
}

void Selection::reach_from(const Mentions& code, const std::vector<std::string>& includes)
{
    look_up(code, includes);
    keep_all_needed();
}

void Selection::keep_if(const std::function<bool(const Piece&)>& is_chosen)
{
    for (const Entry& entry : entries_) {
        if (is_chosen(*entry.piece)) {
            keep(entry);
        }
    }
    keep_all_needed();
}

std::vector<std::string> Selection::with_includes(const std::vector<std::string>& names) const
{
    std::vector<std::string> ordered;
    source::Names met;
    const std::function<void(const std::string&)> add = [&](const std::string& name) {
        if (files_.contains(name) && met.insert(name).second) {
            std::ranges::for_each(file(name).includes, std::cref(add));
            ordered.push_back(name);
        }
    };
    std::ranges::for_each(names, std::cref(add));
    return ordered;
}

std::vector<std::string> Selection::files_in_use() const
{
    return with_includes({included_.begin(), included_.end()});
}

Selection::Entry Selection::entry_for(const Piece& piece, const std::string& file) const
{
    Entry entry{.piece = &piece,
                .file = file,
                .key = (piece.is_private ? file : "") + piece.home + "::" + piece.declares.name,
                .owner = types_.contains(piece.home) ? piece.home : ""};
    if (piece.declares.name == kept_on_request) {
        entry.key += " " + piece.text;
    } else if (is_found_by_type(piece.declares.name)) {
        for (const std::string& word : piece.declares.parameters) {
            if (types_.contains(word)) {
                entry.argument_types.insert(word);
                entry.key += " " + word;
            }
        }
    }
    return entry;
}

bool Selection::is_needed(const Entry& entry) const
{
    const Declarator& declares = entry.piece->declares;
    if (!entry.owner.empty()) { // its data stays, since lists initialize it by position
        return kept_types_.contains(entry.owner) &&
               (declares.sort != Sort::function || words_.contains(declares.name));
    }
    if (declares.name.empty()) {
        return included_.contains(entry.file);
    }
    return needed_keys_.contains(entry.key) ||
           (is_found_by_type(declares.name) && included_.contains(entry.file) &&
            std::ranges::includes(kept_types_, entry.argument_types));
}

void Selection::look_up(const Mentions& code, const std::vector<std::string>& includes)
{
    const std::vector<std::string> visible = with_includes(includes);
    included_.insert(visible.begin(), visible.end());
    words_.insert(code.words.begin(), code.words.end());
    for (const auto& [word, qualifier] : code.lookups) {
        for (auto [at, end] = entries_by_name_.equal_range(word); at != end; ++at) {
            const Entry& entry = entries_[at->second];
            if ((qualifier.empty() || entry.piece->home.ends_with("::" + qualifier)) &&
                std::ranges::find(visible, entry.file) != visible.end()) {
                needed_keys_.insert(entry.key);
            }
        }
    }
}

void Selection::keep(const Entry& entry)
{
    kept_.insert(entry.piece);
    needed_keys_.insert(entry.key);
    kept_types_.merge(names_of_type(*entry.piece));
    look_up(entry.piece->mentions, {entry.file});
}

void Selection::keep_all_needed()
{
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (const Entry& entry : entries_) {
            if (!has(*entry.piece) && is_needed(entry)) {
                keep(entry);
                has_grown = true;
            }
        }
    }
}

} // namespace cuconform::repro
