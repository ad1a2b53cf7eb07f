#pragma once

#include "model/claim.hpp"

namespace cuconform::run {

/// Something that would fail a job, as far as a waiver can name it.
struct Symptom {
    std::string claim{};
    std::string fact{}; ///< in place of a claim: how a node differs from its fleet, as "driver"
    std::vector<std::string> seen{};
    bool needs_seen{}; ///< a crash or the lack of a result, which naming the claim does not excuse
    bool operator==(const Symptom&) const = default;
};

/// A user's decision to live with a result for a while.
struct Waiver {
    std::string claim{}; ///< an id or a pattern
    std::string fact{};
    std::string reason{};
    std::string expires{}; ///< its last day, as "2027-03-31"
    std::vector<model::Condition> scope{};
    std::vector<std::string> seen{};  ///< values or patterns; if any, it excuses no other value
    std::vector<std::string> hosts{}; ///< names or patterns; if any, it holds on no other host
    int line{};
    bool operator==(const Waiver&) const = default;
};

/// In rising order: a waiver takes the greatest status that any result gave it.
enum class WaiverStatus : std::uint8_t {
    idle,         ///< no claim that it names was run
    out_of_scope, ///< one was, but on another setup or host
    unused,       ///< one was run in its scope, and needed no waiver
    used,         ///< it excused something
    too_narrow,   ///< what went wrong with a claim that it names is not what it names
    expired,      ///< it excuses nothing any more
};

constexpr auto names_of(WaiverStatus /*tag*/)
{
    return std::to_array<std::string_view>(
        {"idle", "out-of-scope", "unused", "used", "too-narrow", "expired"});
}

struct WaiverUse {
    Waiver waiver{};
    WaiverStatus status{};
    bool operator==(const WaiverUse&) const = default;
};

/// Reads TOML. Throws InputError, naming the line and the cause.
std::vector<Waiver> parse_waivers(std::string_view text);

/// What parse_waivers reads back.
std::string to_toml(const Waiver& waiver);

} // namespace cuconform::run
