#include "base/command_line.hpp"

#include <doctest/doctest.h>

#include <array>

namespace cuconform {
namespace {

TEST_CASE("a word in brackets reaches its command as it was typed")
{
    for (const std::string word : {"[old]", "[a,b]", "[cd]*[sy]", "[]", "[[aa]]", "v[2]"}) {
        CAPTURE(word);
        std::vector<std::string> files;
        std::vector<std::string> excluded;
        std::string name;
        std::optional<std::string> out;
        const auto declare = [&](const Command& program) {
            const Command command = program.add("try", "", [] { return ExitCode::success; });
            command.list("FILE", "", files, "");
            command.list("--exclude", "PATTERN", excluded, "").check([&](const std::string& given) {
                return given == word ? "" : "it was changed";
            });
            command.text("--name", "NAME", name, "");
            command.path("--out", "DIR", out, "");
        };
        const std::string joined = "--exclude=" + word;
        const char* const typed = word.c_str();
        const std::array words{"cuconform",    "try",    typed, "plain", "--exclude", typed,
                               joined.c_str(), "--name", typed, "--out", typed};

        CHECK(run_command_line(words.size(), words.data(), "", declare, {}) == ExitCode::success);
        CHECK(files == std::vector<std::string>{word, "plain"});
        CHECK(excluded == std::vector{word, word});
        CHECK(name == word);
        CHECK(out == word);
    }
}

} // namespace
} // namespace cuconform
