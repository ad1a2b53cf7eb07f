#pragma once

#include "base/input_error.hpp"

#include <string>

namespace cuconform::audit::page {

struct Decoded {
    std::string text{}; ///< UTF-8 with no byte-order mark, and LF between lines
    std::string encoding{};
};

/// The bytes are not text in the encoding that was declared or detected.
class EncodingError : public InputError {
public:
    using InputError::InputError;
};

/// What an HTML page's `<meta>` or XML declaration says; else empty.
std::string charset_declared_in(std::string_view html);

/// By the byte-order mark, or else as `declared`, or else as UTF-8 if it is that, or else as
/// uchardet finds. Throws EncodingError.
Decoded decode(const std::string& bytes, const std::string& declared);

} // namespace cuconform::audit::page
