#include "commands/audit/page/encoding.hpp"

#include "base/os/pattern.hpp"
#include "base/text/charset.hpp"
#include "base/text/strings.hpp"

#include <fmt/format.h>

#include <array>

namespace cuconform::audit::page {
namespace {

/// Empty unless a byte-order mark, or a line end of two bytes, settles it.
std::string unicode_form_of(std::string_view bytes)
{
    using namespace std::string_view_literals;
    constexpr auto marks =
        std::to_array<std::pair<std::string_view, const char*>>({{"\xff\xfe\0\0"sv, "UTF-32"},
                                                                 {"\0\0\xfe\xff"sv, "UTF-32"},
                                                                 {"\xff\xfe", "UTF-16"},
                                                                 {"\xfe\xff", "UTF-16"},
                                                                 {"\ufeff", "UTF-8"}});
    for (const auto& [mark, form] : marks) {
        if (bytes.starts_with(mark)) {
            return form;
        }
    }
    const std::size_t line_end = bytes.find("\n\0"sv);
    if (line_end == std::string_view::npos) {
        return "";
    }
    return line_end % 2 == 0 ? "UTF-16LE" : "UTF-16BE";
}

/// On the web these labels mean larger sets than they do to iconv, whose Shift_JIS has no `~` or
/// backslash.
std::string iconv_name_of(const std::string& label)
{
    constexpr auto meanings = std::to_array<std::pair<const char*, const char*>>(
        {{"UTF-8", "utf-8 utf8"},
         {"CP932", "shift_jis shift-jis sjis x-sjis ms_kanji csshiftjis"},
         {"GB18030", "gb2312 gb_2312 gbk x-gbk"},
         {"CP949", "euc-kr ks_c_5601-1987 windows-949"},
         {"windows-1252", "iso-8859-1 iso8859-1 latin1 ascii us-ascii"}});
    for (const auto& [name, labels] : meanings) {
        if (is_one_of(lowered(label), labels)) {
            return name;
        }
    }
    return label.empty() ? "UTF-8" : label;
}

std::string with_plain_line_ends(std::string_view text)
{
    std::string plain;
    plain.reserve(text.size());
    char last = '\0';
    for (const char byte : text) {
        if (byte != '\n' || last != '\r') {
            plain += byte == '\r' ? '\n' : byte;
        }
        last = byte;
    }
    return plain;
}

} // namespace

std::string charset_declared_in(std::string_view html)
{
    static const os::Pattern declaration{
        R"((<meta[^>]{1,80}charset|<\?xml[^>]{1,40}encoding) *= *["']?([-_[:alnum:]]+))"};
    const auto match = declaration.find_in(lowered(html.substr(0, 8192)));
    if (!match) {
        return "";
    }
    // A declaration that reads as ASCII is not in UTF-16, whatever it says.
    return match->back().starts_with("utf-16") ? "UTF-8" : match->back();
}

Decoded decode(const std::string& bytes, const std::string& declared)
{
    constexpr std::string_view mark = "\ufeff";
    if (bytes.starts_with("%PDF-")) {
        throw InputError{"it is a PDF; paste its text into a file"};
    }
    std::string encoding = unicode_form_of(bytes);
    if (encoding.empty()) {
        encoding = iconv_name_of(
            declared.empty() && !to_utf8(bytes, "UTF-8") ? detect_charset(bytes) : declared);
    }
    const std::optional<std::string> text = to_utf8(bytes, encoding);
    if (!text || text->find('\0') != std::string::npos) {
        throw EncodingError{fmt::format(
            "{}; name its encoding, as in --encoding GB18030, Big5 or windows-1252 (`iconv -l` "
            "lists them), or save it as UTF-8",
            is_known_charset(encoding) ? "it is not text in " + encoding
                                       : "this system knows no encoding called " + encoding)};
    }
    return {with_plain_line_ends(
                std::string_view{*text}.substr(text->starts_with(mark) ? mark.size() : 0)),
            encoding};
}

} // namespace cuconform::audit::page
