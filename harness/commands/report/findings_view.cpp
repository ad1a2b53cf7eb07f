#include "commands/report/findings_view.hpp"

#include "commands/report/causes.hpp"
#include "commands/report/sentences.hpp"
#include "commands/report/terminal.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

namespace cuconform::report {
namespace {

using namespace model;
using namespace view;

Text title_with_count(Tone tone, std::string_view title, std::size_t count)
{
    return toned(tone, fmt::format("{} ({})", title, count));
}

Text claim_cell(const Claim& claim)
{
    return strong(linked("#" + claim.id, code(claim.id))) +
           only(Reach::pages, below(claim.statement));
}

/// The causes of one kind. The terminal lists faults always, and others while they fit the screen.
Block causes_section(std::span<const Cause> causes, const char* title)
{
    constexpr std::size_t most_listed = 5;
    Table table{{"Claim", "What is true instead"}};
    for (const Cause& cause : causes) {
        const Result& result = *cause.results.front();
        std::string others;
        for (const Result* other : std::span{cause.results}.subspan(1)) {
            others += (others.empty() ? "Also " : ", ") + other->claim.id;
        }
        const std::string gist = first_sentence_of(result.correction);
        table.rows.push_back(
            {claim_cell(result.claim) +
                 only(Reach::pages, below(toned(Tone::faint, others.empty() ? "" : others + "."))),
             gist + only(Reach::pages, result.correction.substr(gist.size())) +
                 only(Reach::markdown, below(result.outcome.reason))});
    }
    const std::optional<ErratumKind> kind = causes.front().kind;
    return only(kind == ErratumKind::fault || causes.size() <= most_listed ? Reach::all
                                                                           : Reach::pages,
                section(std::string{kind ? name_of(*kind) : "refuted"},
                        title_with_count(Tone::notable, title, causes.size()),
                        {box("findings", {{table}})}));
}

} // namespace

Block results_section(const Report& report, const char* anchor, const char* title,
                      bool (*keep)(const Result&), bool has_evidence)
{
    Table table{{"Claim", "Result"}};
    Blocks evidence;
    bool is_bad = false;
    for (const Result& result : report.results) {
        if (!keep(result)) {
            continue;
        }
        is_bad = is_bad || !result.expected;
        const std::string& reason = result.outcome.reason;
        const std::string note = standing(result);
        table.rows.push_back(
            {claim_cell(result.claim),
             strong(label(result)) + (reason.empty() ? "" : ": " + reason) +
                 only(Reach::pages, below(result.erratum == ErratumStatus::superseded
                                              ? "The erratum says: " + result.correction
                                              : note))});
        evidence.push_back(box("",
                               {prose(result.claim.statement),
                                prose(note.empty() ? reason : note),
                                {Verbatim{details(result, "    ")}}},
                               strong(result.claim.id) + ": " + label(result)));
    }
    return section(anchor,
                   title_with_count(is_bad ? Tone::bad : Tone::notable, title, table.rows.size()),
                   {only(has_evidence ? Reach::pages : Reach::all,
                         box(is_bad ? "findings.unexpected" : "findings", {{table}})),
                    only(Reach::terminal, box("", has_evidence ? evidence : Blocks{}))});
}

KnownRefutations known_refutations_of(const Report& report)
{
    const std::vector<Cause> causes = causes_of(report);
    KnownRefutations known;
    for (const std::span<const Cause> alike : split_by_kind(causes)) {
        const std::optional<ErratumKind> kind = alike.front().kind;
        (kind == ErratumKind::fault ? known.faults : known.others.emplace_back()) =
            causes_section(alike, heading_for(kind));
    }
    return known;
}

std::string known_sentence(const Report& report)
{
    constexpr std::array nouns{"fault", "wrong document", "implied promise"};
    const std::vector<Cause> causes = causes_of(report);
    std::vector<std::string> parts;
    for (const std::span<const Cause> alike : split_by_kind(causes)) {
        const std::optional<ErratumKind> kind = alike.front().kind;
        parts.push_back(
            count_of(alike.size(), kind ? nouns.at(static_cast<std::size_t>(*kind)) : "other"));
    }
    std::size_t refutations = 0;
    for (const Cause& cause : causes) {
        refutations += cause.results.size();
    }
    return causes.empty()
               ? ""
               : fmt::format("{}, with {}: {}.", count_of(refutations, "known refutation"),
                             count_of(causes.size(), "cause"), fmt::join(parts, ", "));
}

} // namespace cuconform::report
