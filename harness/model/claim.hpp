#pragma once

#include "model/outcome.hpp"

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace cuconform::model {

using Variables = std::map<std::string, std::string>;

/// How a claim's experiment is run.
enum class Kind : std::uint8_t {
    shared_context, ///< beside other claims, in one process
    own_process,    ///< about start-up, exit or process-wide state
    fault,          ///< faults a kernel on purpose: own process, and only with --allow-faults
    measured,       ///< the verdict depends on the machine's speed
    compile,        ///< judges what nvcc did at build time; needs no GPU
    host,           ///< needs no GPU
};

constexpr auto names_of(Kind /*tag*/)
{
    return std::to_array<std::string_view>(
        {"shared-context", "own-process", "fault", "measured", "compile", "host"});
}

enum class SourceKind : std::uint8_t { function, type, guide, tutorial, observed, ticket };

constexpr auto names_of(SourceKind /*tag*/)
{
    return std::to_array<std::string_view>(
        {"function", "type", "guide", "tutorial", "observed", "ticket"});
}

struct Source {
    SourceKind kind{};
    std::string title{};
    std::string section{};
    std::string url{};

    bool operator==(const Source&) const = default;
};

enum class Relation : std::uint8_t { equal, unequal, below, at_most, above, at_least };

constexpr auto names_of(Relation /*tag*/)
{
    return std::to_array<std::string_view>({"==", "!=", "<", "<=", ">", ">="});
}

/// A test of one fact of the environment, such as `toolkit >= 13.0`.
struct Condition {
    std::string subject{};
    Relation relation{};
    std::string value{};

    bool operator==(const Condition&) const = default;
};

/// Where the blame for a refutation lies, the gravest first.
enum class ErratumKind : std::uint8_t {
    fault,         ///< CUDA does the wrong thing
    documentation, ///< the text is wrong
    implied,       ///< the text only suggests the promise, or the input was invalid
};

constexpr auto names_of(ErratumKind /*tag*/)
{
    return std::to_array<std::string_view>({"fault", "documentation", "implied"});
}

/// What is known to be wrong with a statement. It explains a refutation and never changes one.
struct Erratum {
    std::vector<Condition> when{};
    std::optional<ErratumKind> kind{};
    std::string cause{}; ///< a name that errata with one root share, so that they count once
    std::string correction{};
    std::vector<Failure> seen{};

    bool operator==(const Erratum&) const = default;
};

struct Claim {
    std::string id{};
    std::string statement{};
    std::string remark{};
    std::vector<Source> sources{};
    std::vector<std::string> functions{};
    Kind kind{};
    std::vector<Condition> needs{};
    Variables variables{};
    std::vector<Erratum> errata{};
    bool quick{};
    bool thorough{};
    bool shares_gpu{};
    std::string file{};
    int line{};
    std::string code{};

    bool operator==(const Claim&) const = default;
};

std::string area_of(const Claim& claim);

/// Whether the glob matches the id.
bool matches(const std::string& pattern, const std::string& id);

/// Whether any of the globs does, or there are none.
bool is_selected(const std::vector<std::string>& patterns, const std::string& id);

/// Whether its observations are what a header declares: a new one harms nobody, and none depends
/// on the GPU.
bool records_declarations(const Claim& claim);

bool needs_gpu(const Claim& claim);
bool needs_own_process(const Claim& claim);

/// Whether its experiment starts with a context open.
bool shares_context(const Claim& claim);

/// Which of "tutorial", "reference", "observed" and "ticket" the claim's sources are.
std::vector<std::string> basis_of(const Claim& claim);

std::string to_string(const Source& source);
std::string to_string(const Condition& condition);
std::string to_string(const std::vector<Condition>& conditions);
std::string to_string(const Failure& failure);

} // namespace cuconform::model
