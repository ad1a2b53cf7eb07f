#include "commands/fleet/records.hpp"
#include "commands/run/waiver_notes.hpp"

#include <algorithm>
#include <functional>
#include <random>

namespace cuconform::tests::fleets {
namespace {

/// Of any shape, with the noise and the two sockets that sound nodes have.
Reports any_sound_fleet(std::mt19937& random)
{
    const std::size_t nodes = 2 + (random() % 3);
    const int gpus = 1 << (random() % 3);
    const bool has_two_sockets = gpus == 4 && random() % 2 == 0;
    Reports reports;
    for (const char* toolkit : {"12.4", "12.9"}) {
        for (Report& report : sound_fleet(nodes, gpus)) {
            report.environment.toolkit = toolkit;
            bandwidth_of(report) += static_cast<double>(random() % 15);
            if (has_two_sockets && reports.size() % 2 == 1) {
                report.results[paired].outcome = outcome_of(Verdict::unsupported);
            }
            reports.push_back(std::move(report));
        }
    }
    std::ranges::shuffle(reports, random);
    return reports;
}

/// Each is applied to one report.
std::vector<std::function<void(Report&)>> ways_to_spoil(std::size_t claim)
{
    return {
        [](Report& one) { one.environment.gpu = "Other"; },
        [](Report& one) { one.environment.toolkit = "13.0"; },
        [](Report& one) { one.environment.driver = "1.2"; },
        [](Report& one) { one.environment.driver = unknown; },
        [](Report& one) { one.environment.kernel_module = "1.2"; },
        [](Report& one) { one.environment.pcie_link = "Gen 3 x16"; },
        [](Report& one) { one.environment.attributes["cudaDevAttrEccEnabled"] = 0; },
        [](Report& one) { one.environment.attributes.erase("cudaDevAttrEccEnabled"); },
        [](Report& one) { one.environment.cuconform_commit = "abc"; },
        [](Report& one) { one.started = "2026-02-01T10:00:00Z"; },
        [](Report& one) { one.complete = false; },
        [](Report& one) { one.results.clear(); },
        [](Report& one) { bandwidth_of(one) /= 4; },
        [](Report& one) { one.results[timed].outcome.measurements.clear(); },
        [](Report& one) { one.results[plain].outcome.observations.clear(); },
        [](Report& one) { one.results[plain].outcome.observations["levels"] = ""; },
        [](Report& one) { one.results[plain].outcome.variants.pop_back(); },
        [](Report& one) { one.results[plain].outcome.variants[0].verdict = Verdict::unsupported; },
        [](Report& one) { one.results[plain].outcome.variants[0].verdict = Verdict::inconclusive; },
        [](Report& one) { one.results[plain].outcome = outcome_of(Verdict::unsupported); },
        [](Report& one) { one.results[plain].outcome = outcome_of(Verdict::refuted); },
        [=](Report& one) { crash(one.results[claim]); },
        [=](Report& one) { hold_up(one.results[claim]); },
        [=](Report& one) { one.results[claim].outcome = {}; },
        [=](Report& one) { one.results.erase(one.results.begin() + static_cast<int>(claim)); },
    };
}

/// The first report tells which.
void check_removals(const Reports& sound)
{
    const Environment& victim = sound.front().environment;
    const auto exit_without = [&](const auto& is_removed) {
        Reports reports = sound;
        std::erase_if(reports, [&](const Report& one) { return is_removed(one.environment); });
        return exit_of(reports);
    };
    CHECK(exit_without([&](const Environment& one) { return one == victim; }) ==
          ExitCode::unusable);
    CHECK(exit_without([&](const Environment& one) {
              return one.host == victim.host && one.toolkit == victim.toolkit;
          }) == ExitCode::unusable);
    if (victim.gpu_count > 1) {
        CHECK(exit_without([&](const Environment& one) {
                  return one.gpu_uuid == victim.gpu_uuid;
              }) == ExitCode::unusable);
    }
    Fleet lacking = merged(sound);
    lacking.gaps.push_back({GapKind::missing, "node9", "it is down"});
    CHECK(exit_code_of(account_of(lacking)) == ExitCode::unusable);
}

TEST_CASE("a sound fleet passes, and never with one thing spoiled or removed")
{
    for (unsigned seed = 0; seed < 10; ++seed) {
        CAPTURE(seed);
        std::mt19937 random{seed};
        const Reports sound = any_sound_fleet(random);
        REQUIRE(exit_of(sound) == ExitCode::success);
        check_removals(sound);
        for (int way = 0; const auto& spoil : ways_to_spoil(random() % 4)) {
            ++way;
            CAPTURE(way);
            Reports reports = sound;
            spoil(reports[random() % reports.size()]);
            const Fleet fleet = merged(reports);
            CHECK(exit_code_of(account_of(fleet)) != ExitCode::success);
            // What it prints to paste excuses all but an unfinished report.
            CHECK(exit_of(reports, run::waivers_to_paste(fleet.proposals)) ==
                  (fleet.gaps.empty() ? ExitCode::success : ExitCode::unusable));
        }
    }
}

} // namespace
} // namespace cuconform::tests::fleets
