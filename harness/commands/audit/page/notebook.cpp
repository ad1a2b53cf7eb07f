#include "commands/audit/page/notebook.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/page/markdown.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace cuconform::audit::page {
namespace {

/// The value of a magic's option, as in `-n a.h`, `--name a.h` or `--name=a.h`; else empty.
std::string value_of_option(const Argv& magic, std::string_view names)
{
    for (std::size_t at = 1; at < magic.size(); ++at) {
        const std::size_t equals = magic[at].find('=');
        if (!is_one_of(magic[at].substr(0, equals), names)) {
            continue;
        }
        if (equals != std::string::npos) {
            return magic[at].substr(equals + 1);
        }
        return at + 1 < magic.size() ? magic[at + 1] : "";
    }
    return "";
}

/// A cell stores what the compiler and the shell's `time` printed with what the program did.
std::vector<Line> what_the_program_printed(std::vector<Line> lines)
{
    static const os::Pattern with_excerpt{R"(^(\S+(\([0-9]+\)|:[0-9]+:[0-9]+): warning|Remark: ))"};
    static const os::Pattern of_a_tool{
        R"(^((nvcc|ptxas|nvlink) (warning|info) *:|[0-9]+ bytes stack frame|(real|user|sys)\s+[0-9]+m[0-9]))"};
    bool is_in_warning = false;
    std::vector<Line> kept;
    for (Line& line : lines) {
        const std::string head = head_of(line.text);
        is_in_warning = with_excerpt.is_in(head) || (is_in_warning && line.text.starts_with(' '));
        if (!is_in_warning && !of_a_tool.is_in(head)) {
            kept.push_back(std::move(line));
        }
    }
    return kept;
}

class CodeCellReader {
public:
    CodeCellReader(const Cell& cell, int first_line, Blocks& blocks)
        : lines_{numbered_lines(cell.source, first_line)},
          output_{numbered_lines(cell.output, first_line + static_cast<int>(lines_.size()))},
          blocks_{&blocks}
    {
    }

    void read(const std::string& language)
    {
        const auto first = std::ranges::find_if_not(lines_, is_blank_or_comment);
        if (first != lines_.end() && trimmed(first->text).starts_with("%%")) {
            const Argv magic = words_of(trimmed(first->text).substr(2));
            const int line = first->number;
            lines_.erase(lines_.begin(), first + 1);
            read_magic(magic, line);
        } else if (language.empty() || language.starts_with("python")) {
            read_python();
        } else if (language == "bash") {
            add_commands(lines_);
            add_output();
        } else if (first != lines_.end()) {
            blocks_->add({.line = first->number, .lines = lines_, .language = language});
        }
    }

private:
    static bool is_blank_or_comment(const Line& line)
    {
        return is_blank(line) || trimmed(line.text).starts_with('#');
    }

    void read_magic(const Argv& magic, int line)
    {
        const std::string name = magic.empty() ? "" : magic.front();
        if (is_one_of(name, "writefile file")) {
            add_file(magic.back(), line);
        } else if (is_one_of(name, "cuda cu cuda_group_save")) {
            if (const std::string file = value_of_option(magic, "-n --name"); !file.empty()) {
                add_file(file, line);
            } else {
                blocks_->add({.line = line, .lines = lines_, .language = "cuda"});
                add_build_and_run(magic, line);
            }
        } else if (is_one_of(name, "cuda_group_run cuda_run")) {
            add_build_and_run(magic, line);
        } else if (is_one_of(name == "script" ? magic.back() : name, "bash sh shell")) {
            add_commands(lines_);
            add_output();
        } else {
            read_python();
        }
    }

    /// Its stored output only says that the file was written.
    void add_file(const std::filesystem::path& file, int line)
    {
        const std::string extension = lowered(file.extension().string());
        if (is_one_of(extension, ".c .cc .cpp .cu .cuh .cxx .h .hpp .inl")) {
            blocks_->add({.line = line,
                          .lines = lines_,
                          .language = extension == ".inl" ? "cuda" : extension.substr(1),
                          .title = file.filename(),
                          .saved_as = file});
        }
    }

    /// As the command that nvcc4jupyter's magic stands for.
    void add_build_and_run(const Argv& magic, int line)
    {
        const bool is_measured = std::ranges::any_of(magic, [](const std::string& word) {
            return is_one_of(word, "-p --profile -t --timeit");
        });
        add_commands(
            {{line, fmt::format("nvcc {} --run", value_of_option(magic, "-c --compiler-args"))}});
        if (!is_measured) {
            add_output();
        }
    }

    /// Only the lines after a `!` matter. Where there are others, Python may have printed too.
    void read_python()
    {
        std::vector<Line> commands;
        bool has_python = false;
        for (const Line& line : lines_) {
            const std::string_view text = trimmed(line.text);
            const bool is_spliced = !commands.empty() && commands.back().text.ends_with('\\');
            if (is_spliced || text.starts_with('!')) {
                commands.push_back({line.number, std::string{text.substr(is_spliced ? 0 : 1)}});
            } else {
                has_python |= !is_blank_or_comment(line);
            }
        }
        add_commands(commands);
        if (!commands.empty() && !has_python) {
            add_output();
        }
    }

    /// With prompts, so that none can be taken for output.
    void add_commands(const std::vector<Line>& commands)
    {
        std::vector<Line> session;
        for (const Line& line : commands) {
            const bool is_spliced =
                !session.empty() && trimmed(session.back().text).ends_with('\\');
            if (!is_blank_or_comment(line)) {
                session.push_back({line.number, (is_spliced ? "" : "$ ") + line.text});
            }
        }
        if (!session.empty()) {
            blocks_->add({.line = session.front().number, .lines = session, .language = "console"});
        }
    }

    void add_output()
    {
        if (!output_.empty()) {
            blocks_->add({.line = output_.front().number,
                          .lines = what_the_program_printed(output_),
                          .is_stored_output = true});
        }
    }

    std::vector<Line> lines_;
    std::vector<Line> output_;
    Blocks* blocks_;
};

} // namespace

Cells cells_of(const Notebook& notebook)
{
    std::vector<int> first_lines;
    std::ptrdiff_t line = 1;
    for (const Cell& cell : notebook.cells) {
        first_lines.push_back(static_cast<int>(line));
        line += std::ranges::count(cell.source, '\n') + std::ranges::count(cell.output, '\n') + 2;
        check_length_of_page(line);
    }
    return Cells{std::move(first_lines)};
}

void read_notebook(const Notebook& notebook, const Cells& cells, Folder& folder, Blocks& blocks)
{
    for (std::size_t at = 0; at < notebook.cells.size(); ++at) {
        const Cell& cell = notebook.cells[at];
        if (cell.kind == CellKind::markdown) {
            read_markdown(cell.source, cells.first_lines()[at], folder, blocks);
        } else if (cell.kind == CellKind::code) {
            CodeCellReader{cell, cells.first_lines()[at], blocks}.read(notebook.language);
        }
    }
}

} // namespace cuconform::audit::page
