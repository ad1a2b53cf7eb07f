#include "base/input_error.hpp"
#include "model/json.hpp"
#include "support/records.hpp"

#include <nlohmann/json.hpp>

namespace cuconform::tests {
namespace {

model::Report report_with_code(const std::vector<std::string>& codes)
{
    std::vector<model::Result> results;
    for (const std::string& code : codes) {
        results.push_back(result_of("a." + std::to_string(results.size()), model::Verdict::holds));
        results.back().claim.code = code;
    }
    return report_of(results);
}

TEST_CASE("a report stores once the helpers that claims share, and reads back whole")
{
    const model::Report report = report_with_code(
        {"int one;\n\nint two;\n\n// Why.\nCLAIM(\"a.0\")\n{\n    one;\n\n    two;\n}\n",
         "int two;\n\nROW(\"a.1\", two);\n", "CLAIM(\"a.2\")\n", "", "\n\n\n\n\nROW(",
         "no\n\nclaim"});
    const std::string text = model::to_json(report);
    CHECK(model::parse_report(text) == report);

    const auto stored = nlohmann::json::parse(text);
    CHECK(stored["claims"][1]["code"] == "ROW(\"a.1\", two);\n");
    CHECK(stored["claims"][1]["helpers"] == nlohmann::json{1});
    CHECK(stored["helper_code"][1] == "int two;\n\n");
}

TEST_CASE("a report cannot name a helper that it lacks, or more code than fits")
{
    auto stored = nlohmann::json::parse(model::to_json(report_with_code({""})));
    stored["claims"][0]["helpers"] = {0};
    CHECK_THROWS_WITH_AS(model::parse_report(stored.dump()),
                         doctest::Contains{"a.0 names a helper"}, InputError);

    stored["helper_code"] = {std::string(1U << 20U, 'x')};
    stored["claims"][0]["helpers"] = std::vector<int>(100'000);
    CHECK_THROWS_WITH_AS(model::parse_report(stored.dump()), doctest::Contains{"over 256 MiB"},
                         InputError);
}

} // namespace
} // namespace cuconform::tests
