#include "commands/audit/page/line_kinds.hpp"

#include "base/os/pattern.hpp"
#include "base/text/strings.hpp"
#include "commands/audit/page/tokens.hpp"
#include "commands/audit/page/typography.hpp"

#include <algorithm>
#include <array>

namespace cuconform::audit::page {
namespace {

bool is_specifier(std::string_view word)
{
    return word.starts_with("__") ||
           is_one_of(word, "auto bool char class const constexpr double else enum extern float "
                           "inline int long namespace new return short signed static struct "
                           "template typedef typename unsigned using void volatile");
}

/// No declaration has three names in a row.
bool reads_as_sentence(const std::vector<Token>& tokens)
{
    int names = 0;
    return std::ranges::any_of(tokens, [&](const Token& token) {
        names = token.kind == TokenKind::word && !is_specifier(token.text) ? names + 1 : 0;
        return names == 3 || token.kind == TokenKind::foreign;
    });
}

bool is_of_another_language(const std::string& line)
{
    static const os::Pattern opening{
        R"(^(#version|#!|import \w|from \S+ import|def \w|fn \w|func \w|package \w|use \w+::|public (static )?(class|void)|using System|cmake_minimum_required|\.(version|visible|reg)\b))"};
    return opening.is_in(line);
}

/// The last sentence, in lower case.
std::string end_of_prose(std::string_view prose)
{
    std::string sentence = lowered(prose);
    if (const auto stop = sentence.rfind(". "); stop != std::string::npos) {
        sentence.erase(0, stop);
    }
    return sentence;
}

bool names_a_tool(const std::string& sentence)
{
    static const os::Pattern tool{
        "nvprof|nsys|nsight|profil|sanitizer|memcheck|nvidia-smi|ptxas|cuobjdump|compiler"};
    return tool.is_in(sentence);
}

} // namespace

LineKind kind_of_line(std::string_view line)
{
    static const os::Pattern directive{
        R"(^# *(include *[<"]|(define|ifdef|ifndef|undef|pragma) +\w|(if|elif) +[!(0-9_A-Zd]|(else|endif)\b))"};
    constexpr std::size_t longest = 4096;
    const std::string text = straighten(trimmed(line).substr(0, longest)).text;
    const std::vector<Token> tokens = code_tokens_of(text);
    if (tokens.empty()) {
        return trimmed(text).empty() ? LineKind::blank : LineKind::code;
    }
    if (text.starts_with('#') && directive.is_in(text)) {
        return LineKind::code;
    }
    if (reads_as_sentence(tokens)) {
        return LineKind::prose;
    }
    const std::string_view last = tokens.back().text;
    const bool opens_definition =
        is_specifier(tokens.front().text) && (is_one_of(last, ") , ( =") || is_specifier(last) ||
                                              tokens.back().kind == TokenKind::literal ||
                                              (last == ">" && tokens.front().text == "template"));
    const bool is_launch = contains(text, "<<<") && last == ")";
    return is_one_of(last, "; { }") || opens_definition || is_launch ? LineKind::code
                                                                     : LineKind::unsure;
}

bool looks_like_code(std::span<const Line> lines)
{
    constexpr std::size_t enough = 200;
    std::size_t code = 0;
    std::size_t others = 0;
    for (const Line& line : lines.first(std::min(lines.size(), enough))) {
        const std::string head = head_of(line.text);
        if (code == 0 &&
            (is_of_another_language(head) || is_one_of(head, "[ {") || looks_like_command(head))) {
            return false;
        }
        if (others == 0 && (head.starts_with("#include") || head.starts_with("#define "))) {
            return true;
        }
        const LineKind kind = kind_of_line(line.text);
        code += kind == LineKind::code ? 1U : 0U;
        others +=
            kind != LineKind::code && kind != LineKind::blank && !head.starts_with('*') ? 1U : 0U;
    }
    return code > 0 && 2 * code >= others;
}

std::optional<std::string> after_prompt(std::string_view line)
{
    static const os::Pattern prompt{
        R"(^(\([-.[:alnum:]_]+\) )?((%|❯|➜ +[^ .]*|[-~/.[:alnum:]_]*\$)( |$)|\[?[-.[:alnum:]_]+@[^$#%]*[$#%]( |$)|(PS )?[A-Z]:\\[^>]*>))"};
    static const os::Pattern bare_prompt{
        R"(^([>#] |\$)(nvcc|\./))"}; // else a quotation or a comment
    const std::string head = head_of(line);
    if (bare_prompt.is_in(head)) {
        return std::string{trimmed(trimmed(line).substr(1))};
    }
    const auto match = prompt.find_in(head);
    if (!match) {
        return std::nullopt;
    }
    return std::string{trimmed(trimmed(line).substr(match->front().size()))};
}

bool looks_like_command(std::string_view line)
{
    static const os::Pattern command{
        R"(^(!?(\./\w|(echo|printf|cat|seq) .*\| *\./\w|(\S*/)?(nvcc|g\+\+|gcc|clang\+\+|nvprof|nsys|ncu|compute-sanitizer|cuobjdump|cmake) +(-|\./|profile|\S+\.\w))|(nvidia-smi|make)$|(sudo|apt|apt-get|pip|conda|git|export) [-[:alnum:]_]+([ =]\S+){0,4}$))"};
    return after_prompt(line) || command.is_in(head_of(line));
}

bool announces_output(std::string_view prose)
{
    static const os::Pattern cue{
        R"(\b(outputs?|prints?|printed|(should|will|you|ll) (see|get)|stdout)\b|)"
        R"(输出|打印|结果|輸出|列印|印出|結果|出力|출력|결과|ывод|ыведет|\b(ausgabe|salida|imprime|sortie|affiche)\b|saída|)"
        // These are as common in other senses, so they count only at the end.
        R"(\b(results?|produces?|gives?|displays?)( +(are|as|be|below|following|follows|in|is|like|looks?|)"
        R"(should|shown|something|the|this|us|will|you))*[:.*_ ]*$)"};
    const std::string sentence = end_of_prose(prose);
    return cue.is_in(sentence) && !names_a_tool(sentence);
}

bool announces_other_text(std::string_view prose)
{
    static const os::Pattern cue{
        R"(\b(makefile|cmake\w*|files?|folders?|director(y|ies)|layout|diagram|figure|picture|)"
        R"(formula|equation|table|structure|pseudo-?code|algorithm|syntax|ptx|sass|assembly)\b)"};
    const std::string sentence = end_of_prose(prose);
    return cue.is_in(sentence) || names_a_tool(sentence);
}

bool looks_like_other_code(std::span<const Line> lines)
{
    return std::ranges::any_of(
        lines, [](const Line& line) { return is_of_another_language(head_of(line.text)); });
}

bool looks_like_drawing(std::span<const Line> lines)
{
    return std::ranges::any_of(lines, [](const Line& line) {
        return std::ranges::any_of(std::array{"+--", "-->", "<--", "│", "─", "→", "↓"},
                                   [&](const char* stroke) { return contains(line.text, stroke); });
    });
}

} // namespace cuconform::audit::page
