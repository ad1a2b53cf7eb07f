#include "commands/fleet/claims.hpp"

#include "commands/fleet/votes.hpp"

#include <algorithm>

namespace cuconform::fleet {
namespace {

using namespace model;

constexpr const char* absent = "absent";

/// Who gave which answer to one claim.
using Replies = std::map<const Answer*, Peers>;

void join(Peers& camp, const Peers& entries)
{
    camp.insert(camp.end(), entries.begin(), entries.end());
}

/// What one GPU of a model can answer, all of them should.
double merit_of_answer(std::string_view value)
{
    return value == absent || value == name_of(Verdict::unsupported) ? 0 : 1;
}

/// Another cuconform has other claims and variants, and is doubted as a whole.
class Builds {
public:
    void add(const Peers& entries)
    {
        for (const Entry* entry : entries) {
            names_.insert(entry->digest.traits->cuconform);
        }
    }

    [[nodiscard]] Peers those_among(Peers entries) const
    {
        std::erase_if(entries, [&](const Entry* entry) {
            return !names_.contains(entry->digest.traits->cuconform);
        });
        return entries;
    }

private:
    std::set<std::string_view> names_;
};

void vote_on(const Answer& sample, const Detail& detail, const Camps& camps, Ledger& ledger)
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
        for (const auto& [value, entries] : camps) {
            for (const Entry* entry : entries) {
                values_of_nodes.emplace(value, entry->digest.member.host);
            }
        }
    }
    for (const Dissent& dissent : dissents_among(camps, {symptom, merit_of_answer}, ledger)) {
        if (!values_of_nodes.contains({dissent.usual, dissent.entry->digest.member.host})) {
            ledger.deviate(*dissent.entry,
                           {detail.first, sample.claim, detail.second, dissent.value, dissent.usual,
                            dissent.peers},
                           dissent.symptom);
        }
    }
}

/// The replies have one verdict.
void compare_details(const Replies& replies, Ledger& ledger)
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
        Camps camps;
        Builds having;
        Peers lacking;
        for (const auto& [answer, entries] : replies) {
            const auto found = answer->details.find(detail);
            if (found == answer->details.end()) {
                join(lacking, entries);
            } else if (!found->second.empty()) {
                join(camps[found->second], entries);
                having.add(entries);
            }
        }
        if (const Peers owing = having.those_among(lacking); !owing.empty()) {
            join(camps[absent], owing);
        }
        vote_on(*replies.begin()->first, detail, camps, ledger);
    }
}

/// `firm` has the peers that answered as expected, by their verdict.
void account_for(const Answer& answer, Entry& entry, const Camps& firm, Ledger& ledger)
{
    const Lack lack{"claim", answer.claim, answer.text};
    const run::Symptom symptom{answer.claim, "", answer.seen, answer.needs_seen};
    switch (answer.state) {
    case AnswerState::left_out:
        ledger.leave_out(entry, lack);
        break;
    case AnswerState::skipped:
        if (entry.digest.problem.empty()) { // or else the report is named as incomplete
            ledger.doubt(entry, lack, {answer.claim, "", {"not-run"}, true});
        }
        break;
    case AnswerState::solitary:
        if (!firm.empty()) {
            ledger.leave_out(entry, lack);
        }
        break;
    case AnswerState::doubtful:
        ledger.doubt(entry, lack, symptom);
        break;
    case AnswerState::waived:
        ledger.note_waived(entry, symptom, answer.text);
        break;
    case AnswerState::unexpected:
        ledger.propose(entry, symptom);
        if (!firm.empty()) {
            const auto& [usual, peers] = *std::ranges::max_element(
                firm, {}, [](const auto& camp) { return camp.second.size(); });
            entry.deviations.push_back({DeviationKind::verdict, answer.claim, "", answer.text,
                                        std::string{usual}, peers.size()});
        }
        break;
    case AnswerState::firm:
        break;
    }
}

void account_for_absence(const Replies& replies, const Peers& lacking, Ledger& ledger)
{
    Builds having;
    for (const auto& [answer, entries] : replies) {
        having.add(entries);
    }
    for (Entry* entry : having.those_among(lacking)) {
        const auto asks = [&](const Digest* run) {
            return std::ranges::any_of(
                replies, [&](const auto& reply) { return asks_for(run->options, *reply.first); });
        };
        const std::string& claim = replies.begin()->first->claim;
        if (std::ranges::none_of(entry->runs, asks)) {
            ledger.leave_out(*entry, {"claim", claim, "not chosen for the run"});
        } else if (entry->digest.problem.empty()) {
            ledger.doubt(*entry, {"claim", claim, "peers have it, and the report lacks it"},
                         {claim, "", {absent}, true});
        }
    }
}

void compare_replies(const Replies& replies, Ledger& ledger)
{
    Camps firm;
    std::map<std::string_view, Replies> by_verdict;
    for (const auto& [answer, entries] : replies) {
        if (answer->state == AnswerState::firm) {
            join(firm[answer->text], entries);
            by_verdict[answer->text][answer] = entries;
        }
    }
    if (firm.size() > 1) {
        vote_on(*by_verdict.begin()->second.begin()->first, {DeviationKind::verdict, ""}, firm,
                ledger);
    }
    for (const auto& [verdict, alike] : by_verdict) {
        compare_details(alike, ledger);
    }
    for (const auto& [answer, entries] : replies) {
        if (answer->state != AnswerState::firm) {
            for (Entry* entry : entries) {
                account_for(*answer, *entry, firm, ledger);
            }
        }
    }
}

} // namespace

void compare_claims(const Peers& peers, Ledger& ledger)
{
    /// Entries that answered all alike, and how far their answers have been gone through.
    struct Cohort {
        Peers entries{};
        std::size_t next{};
    };
    std::map<const Answers*, Cohort> cohorts;
    for (Entry* entry : peers) {
        cohorts[entry->digest.answers].entries.push_back(entry);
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
        compare_replies(replies, ledger);
        if (!lacking.empty()) {
            account_for_absence(replies, lacking, ledger);
        }
    }
}

} // namespace cuconform::fleet
