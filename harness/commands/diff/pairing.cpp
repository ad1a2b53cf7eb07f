#include "commands/diff/pairing.hpp"

#include "base/input_error.hpp"
#include "model/conditions.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <set>

namespace cuconform::diff {
namespace {

using namespace model;

/// The runs of one GPU, or the baselines of one model, or one host's runs with no GPU.
struct Device {
    std::vector<const Report*> runs{};
    const Environment* facts{};
    bool is_paired{};
};

using Devices = std::vector<Device>;

Devices devices_in(std::span<const Report> reports)
{
    Devices devices;
    std::map<std::string, std::size_t> places;
    for (const Report& report : reports) {
        const Environment& facts = report.environment;
        const auto [place, is_new] = places.emplace(
            facts.gpu_uuid.empty() ? facts.gpu + ' ' + facts.host : facts.gpu_uuid, devices.size());
        if (is_new) {
            devices.push_back({.facts = &facts});
        }
        devices[place->second].runs.push_back(&report);
    }
    return devices;
}

bool is_same_gpu(const Device& one, const Device& other)
{
    return !one.facts->gpu_uuid.empty() && one.facts->gpu_uuid == other.facts->gpu_uuid;
}

std::string setups_of(std::span<const Report> reports)
{
    std::vector<std::string> setups;
    for (const Report& report : reports) {
        setups.push_back(folder_of(report.environment));
    }
    return fmt::format("{}", fmt::join(setups, ", "));
}

/// The same version; else the newest that is older; else the oldest.
bool is_nearer(const std::string& one, const std::string& other, const std::string& wanted)
{
    if (one == wanted || other == wanted) {
        return other != wanted;
    }
    const bool is_older = std::is_lt(compare_versions(one, wanted));
    if (is_older != std::is_lt(compare_versions(other, wanted))) {
        return is_older;
    }
    return is_older ? std::is_gt(compare_versions(one, other))
                    : std::is_lt(compare_versions(one, other));
}

class Matchmaker {
public:
    Matchmaker(const Runs& before, const Runs& after)
        : old_runs_{&before},
          old_{devices_in(before.outlines())},
          new_{devices_in(after.outlines())}
    {
    }

    Pairing pairing(Extent extent) &&
    {
        pair_one_to_one(is_same_gpu);
        // A GPU that was swapped in takes the place of one that has gone.
        pair_one_to_one([&](const Device& then, const Device& now) {
            return then.facts->gpu == now.facts->gpu && share_machine(then, now);
        });
        for (Device& now : new_) {
            if (!now.is_paired) {
                pair_with_its_like(now);
            }
        }
        const bool shares_a_machine = std::ranges::any_of(pairing_.pairs, &Pair::same_machine);
        for (const Device& then : old_) {
            if (!then.is_paired && has_gpu(*then.facts)) {
                account_for(then, extent == Extent::all_hosts && shares_a_machine);
            }
        }
        if (pairing_.rest.only_before.empty()) {
            count_visible_gpus();
        }
        return std::move(pairing_);
    }

private:
    /// A container's host name changes, so any GPU that the two hosts share tells too.
    [[nodiscard]] bool share_machine(const Device& then, const Device& now) const
    {
        return is_same_gpu(then, now) ||
               (then.facts->host != unknown &&
                (then.facts->host == now.facts->host ||
                 same_hosts_.contains({then.facts->host, now.facts->host})));
    }

    template <class Fits>
    void pair_one_to_one(Fits fits)
    {
        for (Device& now : new_) {
            const auto then = std::ranges::find_if(old_, [&](const Device& candidate) {
                return !now.is_paired && !candidate.is_paired && fits(candidate, now);
            });
            if (then != old_.end()) {
                same_hosts_.emplace(then->facts->host, now.facts->host);
                then->is_paired = true;
                pair(then->runs, now, true);
            }
        }
    }

    void pair_with_its_like(Device& now)
    {
        const auto runs_where = [&](auto keep) {
            std::vector<const Report*> runs;
            for (const Device& then : old_) {
                if (keep(then)) {
                    std::ranges::copy(then.runs, std::back_inserter(runs));
                }
            }
            return runs;
        };
        auto candidates =
            runs_where([&](const Device& then) { return then.facts->gpu == now.facts->gpu; });
        // A run that met no GPU shows that with any partner.
        if (candidates.empty() &&
            ((old_.size() == 1 && new_.size() == 1) || now.facts->gpu == none)) {
            candidates = runs_where([](const Device& /*then*/) { return true; });
            old_.front().is_paired = old_.front().is_paired || old_.size() == 1;
        }
        if (candidates.empty()) {
            pairing_.rest.only_after.push_back(*now.facts);
        } else {
            pair(candidates, now, false);
        }
    }

    void pair(const std::vector<const Report*>& candidates, Device& now, bool same_machine)
    {
        now.is_paired = true;
        std::set<std::string> toolkits;
        std::set<std::string> drivers;
        for (const Report* run : now.runs) {
            const Report* partner = nearest_to(run->environment, candidates, *old_runs_);
            pairing_.pairs.push_back({partner, run, same_machine});
            toolkits.insert(partner->environment.toolkit);
            drivers.insert(partner->environment.driver);
        }
        const bool were_chosen = std::ranges::any_of(
            now.runs, [](const Report* run) { return !run->options.toolkits.empty(); });
        for (const Report* candidate : candidates) {
            const Environment& facts = candidate->environment;
            if (toolkits.insert(facts.toolkit).second) {
                pairing_.rest.unpaired.push_back(
                    {were_chosen ? Standing::left_out : Standing::unchecked, "toolkit",
                     facts.toolkit,
                     were_chosen ? "not in --toolkit" : "OLD has a run with it, and NEW has none"});
            }
            if (drivers.insert(facts.driver).second) {
                pairing_.rest.unpaired.push_back(
                    {Standing::left_out, "driver", facts.driver, "only in OLD"});
            }
        }
    }

    /// One GPU's report also tells how many its host had.
    void count_visible_gpus()
    {
        const auto choice_in = [](const Report* run) {
            Variables variables = run->environment.variables;
            return std::pair{variables["CUDA_VISIBLE_DEVICES"], run->options.devices};
        };
        std::set<std::string> hosts;
        for (const auto& [then, now, same_machine] : pairing_.pairs) {
            const Environment& facts = now->environment;
            if (same_machine && choice_in(then) == choice_in(now) && facts.gpu_count > 0 &&
                facts.gpu_count < then->environment.gpu_count && hosts.insert(facts.host).second) {
                pairing_.rest.unpaired.push_back(
                    {Standing::worse, "host", facts.host,
                     fmt::format("it had {} GPUs, and now has {}", then->environment.gpu_count,
                                 facts.gpu_count)});
            }
        }
    }

    void account_for(const Device& then, bool hosts_must_return)
    {
        const auto any_new = [&](auto predicate) { return std::ranges::any_of(new_, predicate); };
        const auto add = [&](Standing standing, const char* cause) {
            pairing_.rest.unpaired.push_back(
                {standing, "GPU",
                 then.facts->gpu_uuid.empty() ? then.facts->gpu : then.facts->gpu_uuid, cause});
        };
        const bool is_here = any_new([&](const Device& now) { return share_machine(then, now); });
        if (is_here &&
            any_new([](const Device& now) { return !now.runs.front()->options.devices.empty(); })) {
            add(Standing::left_out, "not in --device");
        } else if (is_here || (hosts_must_return && !then.runs.front()->is_baseline)) {
            pairing_.rest.only_before.push_back(*then.facts);
        } else if (!any_new([&](const Device& now) { return now.facts->gpu == then.facts->gpu; })) {
            add(Standing::left_out, "another machine's model");
        }
    }

    const Runs* old_runs_;
    Devices old_;
    Devices new_;
    std::set<std::pair<std::string, std::string>> same_hosts_;
    Pairing pairing_;
};

} // namespace

const Report* nearest_to(const Environment& wanted, const std::vector<const Report*>& candidates,
                         const Runs& runs)
{
    return std::ranges::min(candidates, [&](const Report* one, const Report* other) {
        for (const auto field : {&Environment::toolkit, &Environment::driver}) {
            if (one->environment.*field != other->environment.*field) {
                return is_nearer(one->environment.*field, other->environment.*field, wanted.*field);
            }
        }
        return runs.health_of(*one) > runs.health_of(*other);
    });
}

Pairing pair_up(const Runs& before, const Runs& after, Extent extent)
{
    Pairing pairing = Matchmaker{before, after}.pairing(extent);
    if (pairing.pairs.empty()) {
        throw InputError{fmt::format("no old run ({}) has the GPU or model of a new one ({}); name "
                                     "two files to compare them anyway",
                                     setups_of(before.outlines()), setups_of(after.outlines()))};
    }
    return pairing;
}

} // namespace cuconform::diff
