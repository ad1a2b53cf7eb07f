#include "commands/fleet/fleet_job.hpp"

#include "base/os/process.hpp"
#include "commands/run/interrupt.hpp"
#include "model/quantities.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <iostream>
#include <set>
#include <thread>

namespace cuconform::fleet {
namespace {

namespace fs = std::filesystem;
using namespace std::chrono_literals;

/// An earlier try's reports stay, under a name that no merge reads.
void set_aside_reports(const fs::path& folder)
{
    fs::create_directories(folder);
    std::vector<fs::path> reports;
    std::ranges::copy_if(fs::recursive_directory_iterator{folder}, std::back_inserter(reports),
                         [](const fs::path& file) { return file.filename() == "report.json"; });
    for (const fs::path& report : reports) {
        fs::path aside = report.parent_path() / "earlier-report.json";
        for (int number = 2; fs::exists(aside); ++number) {
            aside.replace_filename(fmt::format("earlier-report.{}.json", number));
        }
        fs::rename(report, aside);
    }
}

class Dispatcher {
public:
    Dispatcher(Scheduler& scheduler, const Order& order,
               const std::function<void(const Node&)>& on_change)
        : scheduler_{&scheduler}, order_{&order}, on_change_{&on_change}
    {
    }

    Dispatcher(const Dispatcher&) = delete;
    Dispatcher& operator=(const Dispatcher&) = delete;
    Dispatcher(Dispatcher&&) = delete;
    Dispatcher& operator=(Dispatcher&&) = delete;

    ~Dispatcher()
    {
        try {
            scheduler_->cancel_all();
        } catch (const std::runtime_error& error) {
            std::cerr << "cuconform: jobs named " << order_->name
                      << " may be left: " << error.what() << '\n';
        }
    }

    void launch(Node& node)
    {
        node = {.name = node.name};
        if (const std::string outage = scheduler_->outage_of(node.name); !outage.empty()) {
            change(node, NodeStatus::missing, outage);
            return;
        }
        try {
            set_aside_reports(folder_of(node));
            node.job = scheduler_->submit(node.name, folder_of(node));
        } catch (const std::runtime_error& error) {
            change(node, NodeStatus::missing, error.what());
            return;
        }
        change(node, NodeStatus::queued);
    }

    /// A cluster that does not answer for a while is no reason to give up; the time limits hold.
    void look_at(const std::vector<Node*>& nodes)
    {
        std::string silence;
        try {
            scheduler_->refresh();
        } catch (const std::runtime_error& error) {
            silence = error.what();
        }
        for (Node* node : nodes) {
            if (run::is_interrupted()) {
                return;
            }
            // A job that has left its result has ended, whether or not the cluster answers.
            const JobState job = scheduler_->state_of(node->job, folder_of(*node));
            const bool is_known = silence.empty() || job.phase == JobPhase::ended;
            follow(*node, is_known ? job : JobState{JobPhase::queued, silence});
        }
    }

    void change(Node& node, NodeStatus status, std::string reason = "")
    {
        node.status = status;
        node.reason = std::move(reason);
        since_[node.name] = os::Clock::now();
        (*on_change_)(node);
    }

private:
    [[nodiscard]] fs::path folder_of(const Node& node) const
    {
        return order_->out / "nodes" / node.name;
    }

    void give_up(Node& node, const std::string& reason)
    {
        const fs::path log = scheduler_->log_in(folder_of(node));
        std::error_code unreadable;
        change(node, NodeStatus::missing,
               exists(log, unreadable) ? reason + "; see " + log.string() : reason);
        try {
            scheduler_->cancel(node.job);
        } catch (const std::runtime_error&) {
            return; // the destructor tries again
        }
    }

    void follow(Node& node, const JobState& job)
    {
        const double waited = os::Seconds{os::Clock::now() - since_[node.name]}.count();
        const bool is_queued = node.status == NodeStatus::queued;
        const std::string outage = scheduler_->outage_of(node.name);
        if (job.phase == JobPhase::ended && job.exit_code <= 1) {
            change(node, NodeStatus::done);
        } else if (job.phase == JobPhase::ended) {
            give_up(node, fmt::format("cuconform ended with exit {}", job.exit_code));
        } else if (job.phase == JobPhase::lost) {
            give_up(node, job.reason);
        } else if (is_queued && job.phase == JobPhase::running) {
            change(node, NodeStatus::running);
        } else if (is_queued && !outage.empty()) {
            give_up(node, outage);
        } else if (is_queued && waited > order_->queue_seconds) {
            give_up(node, fmt::format("its job did not start within {} ({})",
                                      model::format_seconds(order_->queue_seconds), job.reason));
        } else if (!is_queued && waited > order_->node_seconds) {
            give_up(node,
                    "it did not finish within " + model::format_seconds(order_->node_seconds));
        }
    }

    Scheduler* scheduler_;
    const Order* order_;
    const std::function<void(const Node&)>* on_change_;
    std::map<std::string, os::Clock::time_point> since_;
};

} // namespace

Roster roster_of(const Strings& names)
{
    Roster roster;
    for (const std::string& name : std::set<std::string>{names.begin(), names.end()}) {
        roster.nodes.push_back({.name = name});
    }
    return roster;
}

void run_on_nodes(Scheduler& scheduler, const Order& order, Roster& roster,
                  const std::function<void(const Node&)>& on_change)
{
    scheduler.refresh();
    Dispatcher dispatcher{scheduler, order, on_change};
    std::vector<Node*> open;
    for (Node& node : roster.nodes) {
        if (node.status != NodeStatus::done) {
            open.push_back(&node);
            if (!run::is_interrupted()) {
                dispatcher.launch(node);
            }
        }
    }
    const auto began = os::Clock::now();
    while (!run::is_interrupted()) {
        std::erase_if(open, [](const Node* node) {
            return node->status == NodeStatus::done || node->status == NodeStatus::missing;
        });
        if (open.empty()) {
            return;
        }
        // A controller serves many users, so a long wait asks less often.
        const auto next = os::Clock::now() + std::clamp<os::Clock::duration>(
                                                 (os::Clock::now() - began) / 10, 500ms, 10s);
        while (os::Clock::now() < next && !run::is_interrupted()) {
            std::this_thread::sleep_for(20ms);
        }
        dispatcher.look_at(open);
    }
    for (Node* node : open) {
        if (node->status == NodeStatus::queued || node->status == NodeStatus::running) {
            dispatcher.change(*node, NodeStatus::missing, "the run was interrupted");
        }
    }
}

} // namespace cuconform::fleet
