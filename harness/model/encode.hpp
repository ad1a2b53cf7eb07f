#pragma once

#include "model/codec.hpp"
#include "model/names.hpp"

#include <nlohmann/json.hpp>

#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace cuconform::model {

using JsonOut = nlohmann::ordered_json;

template <class Value>
JsonOut encode(const Value& value);

class FieldWriter {
public:
    template <class Value>
    void required(const char* name, const Value& value)
    {
        json_[name] = encode(value);
    }

    template <class Value>
    void optional(const char* name, const Value& value)
    {
        required(name, value);
    }

    /// A field that a reader in a hurry may skip.
    template <class Value>
    void bulk(const char* name, const Value& value)
    {
        required(name, value);
    }

    /// A field that readers work out for themselves.
    template <class Compute>
    void derived(const char* name, Compute compute)
    {
        required(name, compute());
    }

    JsonOut take() { return std::move(json_); }

private:
    JsonOut json_ = JsonOut::object();
};

template <class Value>
JsonOut encode(const Value& value)
{
    if constexpr (NamedEnum<Value>) {
        return name_of(value);
    } else if constexpr (std::is_arithmetic_v<Value> || std::same_as<Value, std::string>) {
        return value;
    } else if constexpr (is_instance<Value, std::optional>) {
        return value ? encode(*value) : JsonOut{};
    } else if constexpr (is_instance<Value, std::vector>) {
        JsonOut array = JsonOut::array();
        for (const auto& element : value) {
            array.push_back(encode(element));
        }
        return array;
    } else if constexpr (is_instance<Value, std::map>) {
        JsonOut object = JsonOut::object();
        for (const auto& [name, element] : value) {
            object[name] = encode(element);
        }
        return object;
    } else {
        FieldWriter writer;
        fields(writer, value);
        return writer.take();
    }
}

/// Bytes that are not UTF-8 become U+FFFD: a worker may print anything.
inline std::string dump(const JsonOut& json, int indent)
{
    return json.dump(indent, ' ', false, JsonOut::error_handler_t::replace) + '\n';
}

template <class Value>
std::string to_json(const Value& value)
{
    return dump(encode(value), 1);
}

} // namespace cuconform::model
