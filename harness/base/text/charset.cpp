#include "base/text/charset.hpp"

#include <iconv.h>
#include <uchardet.h>

#include <bit>
#include <cstdint>
#include <memory>

namespace cuconform {

std::optional<std::string> to_utf8(std::string bytes, const std::string& charset)
{
    iconv_t opened = iconv_open("UTF-8", charset.c_str());
    if (std::bit_cast<std::intptr_t>(opened) == -1) {
        return std::nullopt;
    }
    const std::unique_ptr<void, int (*)(iconv_t)> converter{opened, iconv_close};
    std::string text(3 * bytes.size(), '\0');
    char* from = bytes.data();
    char* to = text.data();
    std::size_t unread = bytes.size();
    std::size_t room = text.size();
    iconv(converter.get(), &from, &unread, &to, &room);
    if (unread > 0) {
        return std::nullopt;
    }
    iconv(converter.get(), nullptr, nullptr, &to, &room); // some sets hold back their last letter
    text.resize(text.size() - room);
    return text;
}

std::string detect_charset(std::string_view bytes)
{
    const std::unique_ptr<uchardet, void (*)(uchardet_t)> detector{uchardet_new(), uchardet_delete};
    uchardet_handle_data(detector.get(), bytes.data(), bytes.size());
    uchardet_data_end(detector.get());
    return uchardet_get_charset(detector.get());
}

bool is_known_charset(const std::string& charset)
{
    return to_utf8("", charset).has_value();
}

} // namespace cuconform
