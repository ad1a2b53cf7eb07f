#include "model/decode.hpp"
#include "model/json.hpp"
#include "model/proof_fields.hpp"
#include "model/shared_code.hpp"
#include "model/variables.hpp"

#include <nlohmann/json.hpp>

#include <unordered_set>

namespace cuconform::model {
namespace {

/// Runs ahead of the parser, so that a refusal costs no memory.
void refuse_deep_nesting(std::string_view text)
{
    int depth = 0;
    bool in_string = false;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char byte = text[at];
        if (in_string) {
            at += byte == '\\' ? 1 : 0;
            in_string = byte != '"';
        } else if (byte == '"') {
            in_string = true;
        } else if (byte == ']' || byte == '}') {
            --depth;
        } else if ((byte == '[' || byte == '{') && ++depth > deepest_nesting) {
            throw InputError{fmt::format("it is nested deeper than {} levels", deepest_nesting)};
        }
    }
}

/// The slower library says what is wrong with a text, and also takes a byte-order mark and numbers
/// past 64 bits.
std::string in_plainest_form(std::string_view text)
{
    if (text.empty()) {
        throw InputError{"it is empty"};
    }
    refuse_deep_nesting(text);
    try {
        return nlohmann::json::parse(text).dump();
    } catch (const nlohmann::json::exception& error) {
        const auto* syntax = dynamic_cast<const nlohmann::json::parse_error*>(&error);
        if (syntax != nullptr && syntax->byte > text.size()) {
            throw InputError{"it is truncated: the JSON ends too early"};
        }
        constexpr std::size_t longest_detail = 200;
        const std::string_view what = error.what();
        throw InputError{fmt::format("it is not valid JSON: {}",
                                     what.substr(what.find("] ") + 2, longest_detail))};
    }
}

/// Valid until this thread parses another text.
JsonIn parse(std::string_view text)
{
    thread_local simdjson::dom::parser parser;
    const auto parse_within = [](std::string_view json, std::size_t depth, JsonIn& root) {
        const simdjson::error_code error =
            parser.allocate(std::max(parser.capacity(), json.size()), depth);
        return error != simdjson::SUCCESS ? error
                                          : parser.parse(json.data(), json.size()).get(root);
    };
    JsonIn root;
    if (parse_within(text, deepest_nesting, root) != simdjson::SUCCESS) {
        const auto error = parse_within(in_plainest_form(text), deepest_nesting + 2, root);
        if (error != simdjson::SUCCESS) {
            throw InputError{
                fmt::format("it cannot be parsed: {}", simdjson::error_message(error))};
        }
    }
    return root;
}

void check_format(JsonIn json, std::uint64_t newest)
{
    if (json.is_array()) {
        throw InputError{"it is not a cuconform report, but a list; if `run --json` printed it, "
                         "name the folder of that run's --out"};
    }
    std::uint64_t format = 0;
    if (json["format"].get(format) != simdjson::SUCCESS) {
        throw InputError{"it is not a cuconform report: it has no whole number as its \"format\""};
    }
    if (format > newest) {
        throw InputError{fmt::format("it has format {}, newer than the format {} that this "
                                     "cuconform reads; use a newer cuconform",
                                     format, newest)};
    }
    if (format == 0) {
        throw InputError{"it is not a cuconform report: there is no format 0"};
    }
}

struct HelpersOfClaim {
    std::vector<int> numbers{};
};

void fields(FieldReader& io, HelpersOfClaim& helpers)
{
    io.optional("helpers", helpers.numbers);
}

struct StoredReport {
    Report report{};
    std::vector<std::string> helper_code{};
    std::vector<HelpersOfClaim> claims{};
};

void fields(FieldReader& io, StoredReport& stored)
{
    fields(io, stored.report);
    io.optional("helper_code", stored.helper_code);
    io.required("claims", stored.claims);
}

Report checked(Report report)
{
    hide_unknown_values(report.environment.variables); // the first release stored them all
    std::unordered_set<std::string_view> ids(report.results.size());
    for (const Result& result : report.results) {
        if (!ids.insert(result.claim.id).second) {
            throw InputError{fmt::format("it lists the claim {} twice", result.claim.id)};
        }
    }
    return report;
}

} // namespace

JsonIn parse_with_format(std::string_view text, std::uint64_t newest_format)
{
    const JsonIn json = parse(text);
    check_format(json, newest_format);
    return json;
}

Report parse_report(std::string_view text)
{
    auto stored = parse_stored<StoredReport>(text, report_format);
    Report report = std::move(stored.report);
    SharedCode shared{std::move(stored.helper_code)};
    for (HelpersOfClaim& helpers : stored.claims) {
        shared.of_claims.push_back(std::move(helpers.numbers));
    }
    give_helpers_to(report.results, shared);
    return checked(std::move(report));
}

Report parse_report_without_bulk(std::string_view text)
{
    return checked(parse_stored<Report>(text, report_format, Bulk::skip));
}

Proof parse_proof(std::string_view text)
{
    auto proof = parse_stored<Proof>(text, proof_format);
    hide_unknown_values(proof.environment.variables);
    return proof;
}

template <class Message>
Message from_line(std::string_view line)
{
    Message message;
    decode(parse(line), message);
    return message;
}

template layer::Api from_line(std::string_view);
template Catalog from_line(std::string_view);
template ReproducerSources from_line(std::string_view);
template Probe from_line(std::string_view);
template Reply from_line(std::string_view);

} // namespace cuconform::model
