#include "base/input_error.hpp"
#include "base/os/files.hpp"
#include "model/json.hpp"
#include "model/quantities.hpp"
#include "support/records.hpp"

#include <nlohmann/json.hpp>

namespace cuconform::tests {
namespace {

using namespace model;
using nlohmann::json;

std::string refusal_of(const std::string& text)
{
    try {
        parse_report(text);
    } catch (const InputError& error) {
        return error.what();
    }
    return "accepted";
}

std::string refusal_with(const char* pointer, const json& value)
{
    json report = json::parse(to_json(full_report("x")));
    report[json::json_pointer{pointer}] = value;
    return refusal_of(report.dump());
}

/// Collects the fields of `value` that `schema` does not describe.
// NOLINTNEXTLINE(misc-no-recursion)
void find_undescribed(const json& value, const json& schema, const json& root, std::string& found)
{
    if (schema.contains("$ref")) {
        json merged = root[json::json_pointer{schema["$ref"].get<std::string>().substr(1)}];
        merged["properties"].update(schema.value("properties", json::object()));
        find_undescribed(value, merged, root, found);
    } else if (value.is_array()) {
        for (const json& element : value) {
            find_undescribed(element, schema.at("items"), root, found);
        }
    } else if (value.is_object() && !schema.contains("additionalProperties")) {
        for (const auto& field : value.items()) {
            if (schema.at("properties").contains(field.key())) {
                find_undescribed(field.value(), schema["properties"][field.key()], root, found);
            } else {
                found += field.key() + " ";
            }
        }
    }
}

TEST_CASE("a report survives a round trip")
{
    const Report report = full_report("\"quoted\" \\ 流\n");
    CHECK(parse_report(to_json(report)) == report);
}

TEST_CASE("the published schema describes every field")
{
    const json schema = json::parse(os::read_file(CUCONFORM_SOURCE_DIR "/docs/report.schema.json"));
    std::string undescribed;
    find_undescribed(json::parse(to_json(full_report("x"))), schema, schema, undescribed);
    CHECK(undescribed == "");
}

TEST_CASE("a broken report is refused with its cause")
{
    CHECK(refusal_of("") == "it is empty");
    CHECK_HAS(refusal_of("<html>"), "not valid JSON");
    CHECK_HAS(refusal_of("[1]"), "not a cuconform report");
    CHECK_HAS(refusal_of(std::string(65, '[')), "nested deeper than 64");
    CHECK_HAS(refusal_of(R"({"format": 1})"), "the field \"complete\" is missing");
    CHECK_HAS(refusal_with("/format", 2), "use a newer cuconform");
    CHECK_HAS(refusal_with("/format", 0), "not a cuconform report");
    CHECK_HAS(refusal_with("/claims/0/verdict", "fine"), ".claims[0].verdict: expected one of");
    CHECK_HAS(refusal_with("/claims/0/line", 1e30), ".claims[0].line: expected a whole number");
    CHECK_HAS(refusal_with("/environment/gpu", 4), ".environment.gpu: expected a string, found 4");
    CHECK(refusal_with("/claims/0/field_of_a_later_version", 4) == "accepted");
    CHECK_HAS(refusal_of(to_json(
                  report_of({result_of("a.b", Verdict::holds), result_of("a.b", Verdict::holds)}))),
              "a.b twice");
}

TEST_CASE("a setup's folder names GPU and driver and toolkit and stays inside the output")
{
    Environment environment = rtx4090();
    CHECK(folder_of(environment) == "sm_89/geforce-rtx-4090_driver-580.95.05_cuda-13.0_1a2b3c4d");
    environment.gpu_uuid = "GPU-99999999-0000";
    CHECK(folder_of(environment) != folder_of(rtx4090()));
    environment.architecture = "..";
    environment.gpu = "../../etc/";
    CHECK(folder_of(environment) == "unknown/etc_driver-580.95.05_cuda-13.0_99999999");
    CHECK(folder_of(Environment{.toolkit = "13.0"}) == "none/no-gpu_cuda-13.0");
}

TEST_CASE("quantities read as people write them")
{
    CHECK(format_number(54.249) == "54.2");
    CHECK(format_number(2891.7) == "2892");
    CHECK(format_bytes(1536 * 1024) == "1.5 MiB");
    CHECK(format_seconds(0.000013) == "13 µs");
    CHECK(format_seconds(4.12) == "4.1 s");
    CHECK(count_of(2, "process") == "2 processes");
}

} // namespace
} // namespace cuconform::tests
