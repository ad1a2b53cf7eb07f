#include "commands/fleet/rules.hpp"

#include "commands/fleet/consensus.hpp"

#include <algorithm>

namespace cuconform::fleet {
namespace {

using namespace model;

constexpr const char* absent = "absent";

/// Who gave which answer to one claim.
using Replies = std::map<const Answer*, Peers>;

void join(Peers& group, const Peers& entries)
{
    group.insert(group.end(), entries.begin(), entries.end());
}

/// What one GPU of a model can answer, all of them should.
double rank_of_answer(std::string_view value)
{
    return value == absent || value == name_of(Verdict::unsupported) ? 0 : 1;
}

/// Another cuconform has other claims and variants, and is doubted as a whole.
class CuconformVersions {
public:
    void add(const Peers& entries)
    {
        for (const Entry* entry : entries) {
            names_.insert(entry->summary.traits->cuconform);
        }
    }

    [[nodiscard]] Peers those_among(Peers entries) const
    {
        std::erase_if(entries, [&](const Entry* entry) {
            return !names_.contains(entry->summary.traits->cuconform);
        });
        return entries;
    }

private:
    std::set<std::string_view> names_;
};

void compare_values(const Answer& sample, const Detail& detail, const Groups& groups,
                    Findings& findings)
{
    const std::string prefix = detail.first == DeviationKind::verdict ? "" : detail.second + '=';
    const auto symptom = [&](std::string_view value) {
        return run::Symptom{.claim = sample.claim,
                            .seen = {prefix + std::string{value}},
                            .needs_seen = value == absent};
    };
    // A GPU's neighbour may lie behind another socket, so here any GPU answers for its node.
    std::set<std::pair<std::string_view, std::string_view>> values_of_nodes;
    if (sample.needs_neighbour) {
        for (const auto& [value, entries] : groups) {
            for (const Entry* entry : entries) {
                values_of_nodes.emplace(value, entry->summary.member.host);
            }
        }
    }
    for (const Disagreement& disagreement :
         disagreements_among(groups, {symptom, rank_of_answer}, findings)) {
        if (!values_of_nodes.contains(
                {disagreement.usual, disagreement.entry->summary.member.host})) {
            findings.add_deviation(*disagreement.entry,
                                   {detail.first, sample.claim, detail.second, disagreement.value,
                                    disagreement.usual, disagreement.peers},
                                   disagreement.symptom);
        }
    }
}

/// The replies have one verdict.
void compare_details(const Replies& replies, Findings& findings)
{
    if (replies.size() < 2) {
        return;
    }
    std::set<Detail> details;
    for (const auto& [answer, entries] : replies) {
        for (const auto& [detail, value] : answer->details) {
            details.insert(detail);
        }
    }
    for (const Detail& detail : details) {
        Groups groups;
        CuconformVersions having;
        Peers lacking;
        for (const auto& [answer, entries] : replies) {
            const auto found = answer->details.find(detail);
            if (found == answer->details.end()) {
                join(lacking, entries);
            } else if (!found->second.empty()) {
                join(groups[found->second], entries);
                having.add(entries);
            }
        }
        if (const Peers owing = having.those_among(lacking); !owing.empty()) {
            join(groups[absent], owing);
        }
        compare_values(*replies.begin()->first, detail, groups, findings);
    }
}

/// `as_expected` has the peers that answered as expected, by their verdict.
void account_for(const Answer& answer, Entry& entry, const Groups& as_expected, Findings& findings)
{
    const MissingEvidence missing{"claim", answer.claim, answer.text};
    const run::Symptom symptom{answer.claim, "", answer.seen, answer.needs_seen};
    switch (answer.state) {
    case AnswerState::left_out:
        findings.leave_out(entry, missing);
        break;
    case AnswerState::skipped:
        if (entry.summary.problem.empty()) { // or else the report is named as incomplete
            findings.add_doubt(entry, missing, {answer.claim, "", {"not-run"}, true});
        }
        break;
    case AnswerState::lacks_second_gpu:
        if (!as_expected.empty()) {
            findings.leave_out(entry, missing);
        }
        break;
    case AnswerState::doubtful:
        findings.add_doubt(entry, missing, symptom);
        break;
    case AnswerState::waived:
        findings.note_waived(entry, symptom, answer.text);
        break;
    case AnswerState::unexpected:
        findings.propose(entry, symptom);
        if (!as_expected.empty()) {
            const auto& [usual, peers] = *std::ranges::max_element(
                as_expected, {}, [](const auto& group) { return group.second.size(); });
            entry.deviations.push_back({DeviationKind::verdict, answer.claim, "", answer.text,
                                        std::string{usual}, peers.size()});
        }
        break;
    case AnswerState::as_expected:
        break;
    }
}

void account_for_absence(const Replies& replies, const Peers& lacking, Findings& findings)
{
    CuconformVersions having;
    for (const auto& [answer, entries] : replies) {
        having.add(entries);
    }
    for (Entry* entry : having.those_among(lacking)) {
        const auto asks = [&](const RunSummary* run) {
            return std::ranges::any_of(
                replies, [&](const auto& reply) { return asks_for(run->options, *reply.first); });
        };
        const std::string& claim = replies.begin()->first->claim;
        if (std::ranges::none_of(entry->runs, asks)) {
            findings.leave_out(*entry, {"claim", claim, "not chosen for the run"});
        } else if (entry->summary.problem.empty()) {
            findings.add_doubt(*entry, {"claim", claim, "peers have it, and the report lacks it"},
                               {claim, "", {absent}, true});
        }
    }
}

void compare_replies(const Replies& replies, Standard standard, Findings& findings)
{
    Groups as_expected;
    std::map<std::string_view, Replies> by_verdict;
    for (const auto& [answer, entries] : replies) {
        if (answer->state == AnswerState::as_expected && standard == Standard::peers) {
            join(as_expected[answer->text], entries);
            by_verdict[answer->text][answer] = entries;
        }
    }
    if (as_expected.size() > 1) {
        compare_values(*by_verdict.begin()->second.begin()->first, {DeviationKind::verdict, ""},
                       as_expected, findings);
    }
    for (const auto& [verdict, alike] : by_verdict) {
        compare_details(alike, findings);
    }
    for (const auto& [answer, entries] : replies) {
        if (answer->state != AnswerState::as_expected) {
            for (Entry* entry : entries) {
                account_for(*answer, *entry, as_expected, findings);
            }
        }
    }
}

} // namespace

void compare_claims(const Peers& peers, Standard standard, Findings& findings)
{
    /// Entries that answered all alike, and how far their answers have been gone through.
    struct Cohort {
        Peers entries{};
        std::size_t next{};
    };
    std::map<const Answers*, Cohort> cohorts;
    for (Entry* entry : peers) { // NOLINT(misc-const-correctness): it is stored as it is
        cohorts[entry->summary.answers].entries.push_back(entry);
    }
    std::set<std::string_view> claims;
    for (const auto& [answers, cohort] : cohorts) {
        for (const Answer* answer : *answers) {
            claims.insert(answer->claim);
        }
    }
    for (const std::string_view claim : claims) {
        Replies replies;
        Peers lacking;
        for (auto& [answers, cohort] : cohorts) {
            const bool has_it =
                cohort.next < answers->size() && (*answers)[cohort.next]->claim == claim;
            join(has_it ? replies[(*answers)[cohort.next++]] : lacking, cohort.entries);
        }
        compare_replies(replies, standard, findings);
        if (!lacking.empty()) {
            account_for_absence(replies, lacking, findings);
        }
    }
}

} // namespace cuconform::fleet
