#include "model/json.hpp"

#include "model/encode.hpp"
#include "model/proof_fields.hpp"
#include "model/shared_code.hpp"

#include <set>

// Writing. json_reading.cpp is apart, so that a worker need not link its library.
namespace cuconform::model {
namespace {

constexpr int on_one_line = -1;

/// Erases the fields that are as in `blank`, but for those named.
void erase_defaults(JsonOut& object, const JsonOut& blank, const std::set<std::string>& kept)
{
    for (const auto& field : blank.items()) {
        if (!kept.contains(field.key()) && object.at(field.key()) == field.value()) {
            object.erase(field.key());
        }
    }
}

std::string baseline_line(const Result& result)
{
    static const JsonOut blank_result = encode(Result{});
    static const JsonOut blank_variant = encode(Variant{});
    static const JsonOut blank_check = encode(Check{});
    JsonOut claim = encode(result);
    for (JsonOut& variant : claim["variants"]) {
        for (JsonOut& check : variant["checks"]) {
            erase_defaults(check, blank_check, {"passed"});
        }
        erase_defaults(variant, blank_variant, {"name", "verdict"});
    }
    erase_defaults(claim, blank_result, {"id", "verdict", "expected", "observations"});
    std::string line = dump(claim, on_one_line);
    line.pop_back();
    return line;
}

} // namespace

template <>
std::string to_json(const Report& value)
{
    Report report = value;
    const SharedCode shared = take_helpers_from(report.results);
    JsonOut json = encode(report);
    for (std::size_t index = 0; index < shared.of_claims.size(); ++index) {
        json["claims"][index]["helpers"] = shared.of_claims[index];
    }
    json["helper_code"] = shared.paragraphs;
    return dump(json, 1);
}

template std::string to_json(const Proof&);
template std::string to_json(const Claim&);
template std::string to_json(const std::vector<Report>&);
template std::string to_json(const std::vector<Claim>&);
template std::string to_json(const std::vector<Checkup>&);
template std::string to_json(const std::vector<std::string>&);

std::string to_baseline_json(const Report& baseline)
{
    JsonOut head = encode(baseline);
    head.erase("claims");
    erase_defaults(head["environment"], encode(Environment{}),
                   {"architecture", "gpu", "driver", "toolkit"});
    std::string text = dump(head, 1);
    text.replace(text.rfind("\n}"), std::string::npos, ",\n \"claims\": [");
    for (const Result& result : baseline.results) {
        text += (text.ends_with('[') ? "\n" : ",\n") + baseline_line(result);
    }
    return text + "\n]}\n";
}

template <class Message>
std::string to_line(const Message& message)
{
    return dump(encode(message), on_one_line);
}

template std::string to_line(const Catalog&);
template std::string to_line(const ReproducerSources&);
template std::string to_line(const Probe&);
template std::string to_line(const Reply&);
template std::string to_line(const layer::Api&);

} // namespace cuconform::model
