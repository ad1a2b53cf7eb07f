#include "commands/audit/page/html_parser.hpp"

#include <dlfcn.h>
#include <libxml/HTMLparser.h>
#include <libxml/SAX2.h>

#include <algorithm>
#include <charconv>
#include <exception>
#include <memory>
#include <stdexcept>

namespace cuconform::audit::page {
namespace {

template <class Function>
Function* from_libxml2(const char* name)
{
    static void* const library = dlopen(CUCONFORM_LIBXML2, RTLD_NOW);
    static void* const anywhere =
        library != nullptr ? library : dlopen(CUCONFORM_LIBXML2_NAME, RTLD_NOW);
    void* const symbol = anywhere != nullptr ? dlsym(anywhere, name) : nullptr;
    if (symbol == nullptr) {
        throw std::runtime_error{"reading HTML needs " CUCONFORM_LIBXML2_NAME "; install libxml2"};
    }
    return reinterpret_cast<Function*>(symbol);
}

struct Libxml2 {
    decltype(&htmlNewParserCtxt) make =
        from_libxml2<decltype(htmlNewParserCtxt)>("htmlNewParserCtxt");
    decltype(&htmlFreeParserCtxt) free =
        from_libxml2<decltype(htmlFreeParserCtxt)>("htmlFreeParserCtxt");
    decltype(&htmlCtxtReadMemory) read =
        from_libxml2<decltype(htmlCtxtReadMemory)>("htmlCtxtReadMemory");
    decltype(&xmlSAX2GetLineNumber) line =
        from_libxml2<decltype(xmlSAX2GetLineNumber)>("xmlSAX2GetLineNumber");
    decltype(&xmlStopParser) stop = from_libxml2<decltype(xmlStopParser)>("xmlStopParser");
};

const Libxml2& libxml2()
{
    static const Libxml2 functions;
    return functions;
}

/// Stands for a newline that the page spells as a reference, and that so starts no line of it.
constexpr char spelled_newline = '\x7f';

/// The length of the reference to a newline that `html` starts with, or 0.
std::size_t newline_reference_length(std::string_view html)
{
    constexpr std::string_view named = "&NewLine;";
    if (!html.starts_with("&#")) {
        return html.starts_with(named) ? named.size() : 0;
    }
    const bool is_hex = html.starts_with("&#x") || html.starts_with("&#X");
    const char* const digits = html.data() + (is_hex ? 3 : 2);
    unsigned code = 0;
    const char* const end =
        std::from_chars(digits, html.data() + html.size(), code, is_hex ? 16 : 10).ptr;
    const auto length = static_cast<std::size_t>(end - html.data());
    return code == '\n' ? length + (html.substr(length).starts_with(';') ? 1 : 0) : 0;
}

std::string with_spelled_newlines_marked(std::string_view html)
{
    std::string marked;
    marked.reserve(html.size());
    while (!html.empty()) {
        const std::size_t reference = newline_reference_length(html);
        marked += reference > 0 ? spelled_newline : html.front();
        html.remove_prefix(std::max<std::size_t>(reference, 1));
    }
    return marked;
}

struct Parse {
    const HtmlEvents* events{};
    std::exception_ptr failure{};
};

/// Counts the text's lines here: within text, libxml2's count is ahead or behind, by its version.
void pass_text(std::string_view text, const HtmlEvents& events)
{
    while (!text.empty()) {
        const std::string_view piece = text.substr(0, text.find(spelled_newline));
        events.text(piece.empty() ? "\n" : piece,
                    static_cast<int>(std::ranges::count(piece, '\n')));
        text.remove_prefix(std::max<std::size_t>(piece.size(), 1));
    }
}

/// An exception must not pass through the parser, which is C.
template <class Call>
void deliver(void* context, Call call)
{
    auto* const parser = static_cast<htmlParserCtxt*>(context);
    auto* const parse = static_cast<Parse*>(parser->_private);
    try {
        if (!parse->failure) {
            call(*parse->events, libxml2().line(parser));
        }
    } catch (...) {
        parse->failure = std::current_exception();
        libxml2().stop(parser);
    }
}

const char* as_chars(const xmlChar* text)
{
    return text != nullptr ? reinterpret_cast<const char*>(text) : "";
}

htmlSAXHandler handler()
{
    htmlSAXHandler sax{};
    sax.initialized = 1;
    sax.startElement = [](void* context, const xmlChar* tag, const xmlChar** pairs) {
        deliver(context, [&](const HtmlEvents& events, int line) {
            Attributes attributes;
            for (; pairs != nullptr && pairs[0] != nullptr; pairs += 2) {
                attributes.emplace(as_chars(pairs[0]), as_chars(pairs[1]));
            }
            events.open(as_chars(tag), std::move(attributes), line);
        });
    };
    sax.endElement = [](void* context, const xmlChar* /*tag*/) {
        deliver(context, [](const HtmlEvents& events, int line) { events.close(line); });
    };
    sax.characters = [](void* context, const xmlChar* text, int length) {
        deliver(context, [&](const HtmlEvents& events, int /*line*/) {
            pass_text({as_chars(text), static_cast<std::size_t>(length)}, events);
        });
    };
    sax.ignorableWhitespace = sax.characters;
    sax.comment = [](void* context, const xmlChar* text) {
        deliver(context,
                [&](const HtmlEvents& events, int line) { events.comment(as_chars(text), line); });
    };
    return sax;
}

} // namespace

void parse_html(std::string_view utf8, const HtmlEvents& events)
{
    const std::unique_ptr<htmlParserCtxt, void (*)(htmlParserCtxt*)> parser{libxml2().make(),
                                                                            libxml2().free};
    if (!parser) {
        throw std::bad_alloc{};
    }
    Parse parse{.events = &events};
    *parser->sax = handler();
    parser->_private = &parse;
    const std::string html = with_spelled_newlines_marked(utf8);
    libxml2().read(parser.get(), html.data(), static_cast<int>(html.size()), nullptr, "UTF-8",
                   HTML_PARSE_NONET | HTML_PARSE_NOERROR | HTML_PARSE_NOWARNING |
                       HTML_PARSE_IGNORE_ENC);
    if (parse.failure) {
        std::rethrow_exception(parse.failure);
    }
}

} // namespace cuconform::audit::page
