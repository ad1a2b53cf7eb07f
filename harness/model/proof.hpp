#pragma once

#include "model/report.hpp"

#include <span>

namespace cuconform::model {

inline constexpr int proof_format = 1;

/// The functions, of either API, that a claim called, each with the names of the codes that it
/// returned, in order and with repeats left out.
using Calls = std::map<std::string, std::vector<std::string>>;

enum class TrialResult : std::uint8_t {
    caught,    ///< refuted, in a way that counts
    missed,    ///< it still held, or could not decide
    discarded, ///< refuted, in a way that does not count
    broke,     ///< an error: a crash, a timeout, a failed set-up or a leftover
    faulted,   ///< the device faulted, which retires a mutant
};

constexpr auto names_of(TrialResult /*tag*/)
{
    return std::to_array<std::string_view>({"caught", "missed", "discarded", "broke", "faulted"});
}

/// One run of a claim with one thing broken.
struct Trial {
    std::string function{}; ///< empty for a control
    std::string change{};   ///< its mutation, or the input that is changed
    TrialResult result{};
    std::string reason{};
    bool changed_codes{}; ///< whether the function returned other codes than it does unbroken

    bool operator==(const Trial&) const = default;
};

enum class ProvenBy : std::uint8_t { mutant, control, refuted, nothing };

constexpr auto names_of(ProvenBy /*tag*/)
{
    return std::to_array<std::string_view>({"mutant", "control", "refuted", "none"});
}

struct ClaimProof {
    std::string id{};
    ProvenBy proof = ProvenBy::nothing;
    Verdict verdict{}; ///< with nothing broken
    std::string reason{};
    std::vector<std::string> uncalled{}; ///< functions that it says it is about, and never calls
    Calls calls{};
    std::vector<Trial> trials{};

    bool operator==(const ClaimProof&) const = default;
};

enum class Coverage : std::uint8_t { proven, called, exempt, uncovered };

constexpr auto names_of(Coverage /*tag*/)
{
    return std::to_array<std::string_view>({"proven", "called", "exempt", "uncovered"});
}

struct FunctionProof {
    std::string name{};
    Coverage status{};
    std::string reason{}; ///< of an exemption
    std::vector<std::string> documented_codes{};
    std::vector<std::string> seen_codes{};

    bool operator==(const FunctionProof&) const = default;
};

enum class MutantStatus : std::uint8_t { missed, caught, retired };

constexpr auto names_of(MutantStatus /*tag*/)
{
    return std::to_array<std::string_view>({"missed", "caught", "retired"});
}

struct Mutant {
    std::string function{};
    std::string change{};
    MutantStatus status{};

    bool operator==(const Mutant&) const = default;
};

/// How many of one mutation's mutants plain `run` catches, over every function that it fits.
struct CatchRate {
    std::string change{};
    int fitted{};
    int caught{};
    int fitted_common{}; ///< of the functions that programs call most
    std::vector<std::string> missed_common{};

    bool operator==(const CatchRate&) const = default;
};

struct Proof {
    bool complete{};
    std::optional<Problem> problem{};
    std::string started{};
    double seconds{};
    Options options{};
    Environment environment{};
    std::vector<ClaimProof> claims{};
    std::vector<FunctionProof> functions{}; ///< of the runtime API, as are `mutants`
    std::vector<Mutant> mutants{};
    std::vector<FunctionProof> driver_functions{};
    std::vector<Mutant> driver_mutants{};
    std::vector<CatchRate> catch_rates{}; ///< of the mutations of size, repetition, leaks and cost

    bool operator==(const Proof&) const = default;
};

/// An error with nothing broken, or a claim that is not about what it says it is.
inline bool is_finding(const ClaimProof& claim)
{
    return claim.verdict == Verdict::error || !claim.uncalled.empty();
}

/// The proof that was made with this GPU model, driver and toolkit; null if there is none.
inline const Proof* proof_for(const Environment& environment, std::span<const Proof> proofs)
{
    for (const Proof& proof : proofs) {
        if (title_of(proof.environment) == title_of(environment)) {
            return &proof;
        }
    }
    return nullptr;
}

} // namespace cuconform::model
