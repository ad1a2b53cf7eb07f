#pragma once

#include "base/input_error.hpp"
#include "model/codec.hpp"
#include "model/names.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>
#include <simdjson.h>

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace cuconform::model {

using JsonIn = simdjson::dom::element;

/// What to do with the fields that only a reader needs: texts, code, evidence and passed checks.
enum class Bulk : std::uint8_t { read, skip };

template <class Value>
void decode(JsonIn json, Value& value, Bulk bulk = Bulk::read);

/// A value of the wrong shape. The path grows as the error leaves each enclosing value.
class ShapeError : public InputError {
public:
    explicit ShapeError(const std::string& cause, const std::string& path = "")
        : InputError{path.empty() ? cause : fmt::format("{}: {}", path, cause)},
          cause_{cause},
          path_{path}
    {
    }

    [[nodiscard]] ShapeError inside(const std::string& step) const
    {
        return ShapeError{cause_, step + path_};
    }

private:
    std::string cause_;
    std::string path_;
};

template <class Value, class Step>
void decode_part(JsonIn json, Value& value, Bulk bulk, Step step)
{
    try {
        decode(json, value, bulk);
    } catch (const ShapeError& error) {
        throw error.inside(step());
    }
}

class FieldReader {
public:
    FieldReader(simdjson::dom::object json, Bulk bulk)
        : json_{json}, next_{json.begin()}, bulk_{bulk}
    {
    }

    template <class Value>
    void required(const char* name, Value& value)
    {
        if (!optional(name, value)) {
            throw ShapeError{fmt::format("the field \"{}\" is missing", name)};
        }
    }

    /// Whether the field is there.
    template <class Value>
    bool optional(const char* name, Value& value)
    {
        JsonIn field;
        // Fields mostly come in the order in which they are asked for.
        if (next_ != json_.end() && next_.key_equals(name)) {
            field = (next_++).value();
        } else if (json_.at_key(name).get(field) != simdjson::SUCCESS) {
            return false;
        }
        decode_part(field, value, bulk_, [&] { return fmt::format(".{}", name); });
        return true;
    }

    template <class Value>
    void bulk(const char* name, Value& value)
    {
        if (bulk_ == Bulk::read) {
            optional(name, value);
        } else {
            pass_over(name);
        }
    }

    template <class Compute>
    void derived(const char* name, Compute /*compute*/)
    {
        pass_over(name);
    }

private:
    void pass_over(const char* name)
    {
        if (next_ != json_.end() && next_.key_equals(name)) {
            ++next_;
        }
    }

    simdjson::dom::object json_;
    simdjson::dom::object::iterator next_;
    Bulk bulk_;
};

[[noreturn]] inline void refuse_shape(std::string_view wanted, JsonIn found)
{
    const std::string structure = found.is_array() ? "array" : "object";
    const bool is_structured = found.is_array() || found.is_object();
    throw ShapeError{fmt::format("expected {}, found {}", wanted,
                                 is_structured ? structure : simdjson::minify(found))};
}

template <class Shape>
Shape as_shape(JsonIn json, std::string_view wanted)
{
    Shape value{};
    if (json.get(value) != simdjson::SUCCESS) {
        refuse_shape(wanted, json);
    }
    return value;
}

template <std::integral Integer>
Integer as_integer(JsonIn json)
{
    constexpr std::string_view wanted = "a whole number in range";
    using Widest = std::conditional_t<std::is_signed_v<Integer>, std::int64_t, std::uint64_t>;
    const auto number = as_shape<Widest>(json, wanted);
    if (!std::in_range<Integer>(number)) {
        refuse_shape(wanted, json);
    }
    return static_cast<Integer>(number);
}

template <NamedEnum Enum>
Enum as_enum(JsonIn json)
{
    std::string_view name;
    if (const auto named =
            json.get(name) == simdjson::SUCCESS ? from_name<Enum>(name) : std::nullopt) {
        return *named;
    }
    refuse_shape(fmt::format("one of {}", fmt::join(names_of(Enum{}), ", ")), json);
}

template <class Value>
void decode(JsonIn json, Value& value, Bulk bulk)
{
    if constexpr (NamedEnum<Value>) {
        value = as_enum<Value>(json);
    } else if constexpr (std::same_as<Value, bool>) {
        value = as_shape<bool>(json, "true or false");
    } else if constexpr (std::integral<Value>) {
        value = as_integer<Value>(json);
    } else if constexpr (std::floating_point<Value>) {
        value = as_shape<double>(json, "a number");
    } else if constexpr (std::same_as<Value, std::string>) {
        value = as_shape<std::string_view>(json, "a string");
    } else if constexpr (is_instance<Value, std::optional>) {
        if (!json.is_null()) {
            decode(json, value.emplace(), bulk);
        }
    } else if constexpr (is_instance<Value, std::vector>) {
        const auto elements = as_shape<simdjson::dom::array>(json, "an array");
        constexpr std::size_t most_on_trust = 4096; // an element may be far larger than its text
        value.reserve(std::min(elements.size(), most_on_trust));
        for (const JsonIn element : elements) {
            decode_part(element, value.emplace_back(), bulk,
                        [&] { return fmt::format("[{}]", value.size() - 1); });
        }
    } else if constexpr (is_instance<Value, std::map>) {
        for (const auto item : as_shape<simdjson::dom::object>(json, "an object")) {
            decode_part(item.value, value[std::string{item.key}], bulk,
                        [&] { return fmt::format(".{}", item.key); });
        }
    } else {
        FieldReader reader{as_shape<simdjson::dom::object>(json, "an object"), bulk};
        fields(reader, value);
    }
}

/// Valid until this thread parses another text.
JsonIn parse_with_format(std::string_view text, std::uint64_t newest_format);

template <class Stored>
Stored parse_stored(std::string_view text, std::uint64_t newest_format, Bulk bulk = Bulk::read)
{
    Stored stored;
    decode(parse_with_format(text, newest_format), stored, bulk);
    return stored;
}

} // namespace cuconform::model
