#pragma once

#include "model/input_error.hpp"

#include <string>

namespace cuconform::page {

struct Decoded {
    std::string text{}; ///< UTF-8 with no byte-order mark, and LF between lines
    std::string encoding{};
};

/// The bytes are not text in the encoding that was declared or detected.
class EncodingError : public model::InputError {
public:
    using InputError::InputError;
};

/// What an HTML page's `<meta>` or XML declaration says; else empty.
std::string charset_declared_in(std::string_view html);

/// By the byte-order mark, or else as `declared`, or else as UTF-8 if it is that, or else as
/// uchardet finds. Throws EncodingError.
Decoded decode(const std::string& bytes, const std::string& declared);

} // namespace cuconform::page
