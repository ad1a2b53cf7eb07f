#include "commands/report/reruns.hpp"

#include <algorithm>

namespace cuconform::report {
namespace {

using namespace model;

bool has_run(const Result& result)
{
    return result.outcome.verdict != Verdict::not_run;
}

bool mends(const Report& later, const Report& failure)
{
    const Environment& now = later.environment;
    const Environment& then = failure.environment;
    // With one driver, another toolkit's success does not speak for this one.
    return !failure.complete && then.gpu == none && later.complete && has_gpu(now) &&
           later.started > failure.started && now.host == then.host &&
           (then.gpu_uuid.empty() || now.gpu_uuid == then.gpu_uuid) &&
           (now.toolkit == then.toolkit || now.driver != then.driver);
}

} // namespace

std::string place_of(const Report& report)
{
    const Environment& where = report.environment;
    return folder_of(where) + ' ' + (where.gpu_uuid.empty() ? where.host : where.gpu_uuid);
}

bool covers(const Report& run, const Report& stored)
{
    std::map<std::string_view, bool> was_run;
    for (const Result& result : run.results) {
        was_run[result.claim.id] = has_run(result);
    }
    const bool has_every_suite = dropped_suite(stored.options, run.options).empty();
    const auto is_covered = [&](const Result& old) {
        const auto now = was_run.find(old.claim.id);
        // One that is selected and not listed is no claim any more.
        return !has_run(old) ||
               (now != was_run.end() ? now->second
                                     : has_every_suite && is_selected(run.options, old.claim));
    };
    return place_of(run) == place_of(stored) && std::ranges::all_of(stored.results, is_covered);
}

void fill_in(Report& run, const Report& earlier)
{
    std::map<std::string, Result> by_id;
    for (Result& result : run.results) {
        const std::string id = result.claim.id;
        by_id[id] = std::move(result);
    }
    for (const Result& result : earlier.results) {
        const auto [known, is_new] = by_id.try_emplace(result.claim.id, result);
        if (!is_new && !has_run(known->second) && (has_run(result) || result.planned)) {
            known->second = result;
        }
    }
    std::erase_if(run.options.unused, [&](const std::string& id) {
        const auto known = by_id.find(id);
        return known == by_id.end() || known->second.planned;
    });
    run.results.clear();
    for (auto& [id, result] : by_id) {
        run.results.push_back(std::move(result));
    }
    // The selection must not promise a claim that neither run was asked for.
    Options& options = run.options;
    if (earlier.options.patterns.empty() && (options.quick || !earlier.options.quick)) {
        options.patterns.clear();
        options.quick = earlier.options.quick;
    }
    std::ranges::copy(earlier.options.excluded, std::back_inserter(options.excluded));
    std::ranges::copy(earlier.options.suites, std::back_inserter(options.suites));
    options.thorough = options.thorough || earlier.options.thorough;
    options.allow_faults = options.allow_faults || earlier.options.allow_faults;
}

std::vector<Report> latest_of(std::span<const Report> reports)
{
    std::vector<const Report*> newest_first;
    for (const Report& report : reports) {
        if (std::ranges::none_of(reports,
                                 [&](const Report& other) { return mends(other, report); })) {
            newest_first.push_back(&report);
        }
    }
    std::ranges::stable_sort(newest_first, std::greater{}, [](const Report* report) {
        return std::tie(report->started, report->slot);
    });
    std::map<std::string, Report> by_place;
    for (const Report* report : newest_first) {
        const auto [latest, is_new] = by_place.try_emplace(place_of(*report), *report);
        if (!is_new && !covers(latest->second, *report)) {
            fill_in(latest->second, *report);
        }
    }
    std::vector<Report> latest;
    latest.reserve(by_place.size());
    for (auto& [place, report] : by_place) {
        latest.push_back(std::move(report));
    }
    return latest;
}

} // namespace cuconform::report
