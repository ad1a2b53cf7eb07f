#pragma once

#include "commands/repro/pieces.hpp"

#include <functional>
#include <map>

namespace cuconform::repro {

/// The pieces of some files that given code reaches. It goes by names and knows no types, so it
/// keeps all that a name could mean where it stands: every overload, and every member so called.
class Selection {
public:
    explicit Selection(const std::map<std::string, std::string>& texts);
    Selection(const Selection&) = delete;
    Selection& operator=(const Selection&) = delete;
    Selection(Selection&&) = delete;
    Selection& operator=(Selection&&) = delete;
    ~Selection() = default;

    /// Keeps what code that includes these files needs.
    void reach_from(const Mentions& code, const std::vector<std::string>& includes);

    /// Keeps the pieces that pass the test, and what they need.
    void keep_if(const std::function<bool(const Piece&)>& is_chosen);

    /// Every word of what is kept, and of the code that reached it.
    [[nodiscard]] const source::Names& words() const { return words_; }

    /// These files and all that they include, each after its own includes.
    [[nodiscard]] std::vector<std::string>
    with_includes(const std::vector<std::string>& names) const;

    [[nodiscard]] std::vector<std::string> files_in_use() const;
    [[nodiscard]] const CutFile& file(const std::string& name) const { return files_.at(name); }
    [[nodiscard]] bool has(const Piece& piece) const { return kept_.contains(&piece); }

private:
    struct Entry {
        const Piece* piece{};
        std::string file{};
        std::string key{};              ///< the same for a declaration and its definition
        std::string owner{};            ///< the class, if it is a member
        source::Names argument_types{}; ///< ours, if it is found through them
    };

    [[nodiscard]] Entry entry_for(const Piece& piece, const std::string& file) const;
    [[nodiscard]] bool is_needed(const Entry& entry) const;
    void look_up(const Mentions& code, const std::vector<std::string>& includes);
    void keep(const Entry& entry);
    void keep_all_needed();

    std::map<std::string, CutFile> files_;
    std::vector<Entry> entries_;
    std::multimap<std::string, std::size_t> entries_by_name_;
    source::Names types_; ///< each by its full name, and by its last word

    std::set<const Piece*> kept_;
    source::Names kept_types_; ///< likewise
    source::Names needed_keys_;
    source::Names included_;
    source::Names words_;
};

} // namespace cuconform::repro
