#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

namespace cuconform::audit::page {

struct Line {
    int number{}; ///< in the page
    std::string text{};
    int in_file{}; ///< its number in the file from which the page includes it
};

/// Preformatted text, as a reader of one format finds it.
struct Block {
    int line{}; ///< where it stands, even if it has no lines
    std::vector<Line> lines{};
    std::string language{};
    std::string title{};              ///< may name the file that the listing is
    std::string lead{};               ///< the prose just before it
    std::vector<Line> comments{};     ///< the page's comments since the last block
    std::filesystem::path file{};     ///< from which it is included
    std::string failed_inclusion{};   ///< why that file could not be
    std::filesystem::path saved_as{}; ///< the file that a notebook's cell writes
    bool is_stored_output{};          ///< of the notebook's cell whose commands it follows
};

/// Gathers a page's blocks, each with what led up to it.
class Blocks {
public:
    void add_prose(std::string_view text);
    void add_comment(int line, std::string_view text);

    /// Throws InputError once there are too many.
    void add(Block block);

    [[nodiscard]] const std::string& lead() const { return lead_; }
    [[nodiscard]] std::vector<Block> take() { return std::move(blocks_); }

private:
    std::vector<Block> blocks_;
    std::string lead_;
    std::vector<Line> comments_;
};

/// Throws InputError if these are too many.
void check_length_of_page(std::ptrdiff_t lines);

std::vector<Line> numbered_lines(std::string_view text, int first_number);

/// Each line ends with a newline.
std::string text_of(std::span<const Line> lines);

bool is_blank(const Line& line);
void drop_blank_ends(std::vector<Line>& lines);

} // namespace cuconform::audit::page
