#include "driver.hpp"

#include <unistd.h>

#include <atomic>
#include <map>
#include <thread>

// Each experiment is a child that acts on itself, so no other process is ever locked. A locked
// process cannot free anything, so a child owns nothing, and ends without cleaning up.
namespace {

enum class Step : std::uint8_t { lock, checkpoint, restore, unlock };

constexpr std::array whole_cycle{Step::lock, Step::checkpoint, Step::restore, Step::unlock};

std::string to_string(Step step)
{
    constexpr std::array names{"lock", "checkpoint", "restore", "unlock"};
    return names.at(static_cast<std::size_t>(step));
}

void report(const std::string& name, const std::string& value)
{
    std::puts(text(name, ": ", value).c_str());
    std::fflush(stdout);
}

CUresult take(Step step, bool with_arguments = true)
{
    const auto call = [&]<class Arguments>(CUresult (*function)(int, Arguments*), Arguments given) {
        return function(getpid(), with_arguments ? &given : nullptr);
    };
    switch (step) {
    case Step::lock:
        return call(cuCheckpointProcessLock,
                    CUcheckpointLockArgs{.timeoutMs = 5000, .reserved0 = 0, .reserved1 = {}});
    case Step::checkpoint:
        return call(cuCheckpointProcessCheckpoint, CUcheckpointCheckpointArgs{});
    case Step::restore:
        return call(cuCheckpointProcessRestore, CUcheckpointRestoreArgs{});
    case Step::unlock:
        return call(cuCheckpointProcessUnlock, CUcheckpointUnlockArgs{});
    }
    return CUDA_ERROR_UNKNOWN;
}

/// A step that should succeed. If it does not, the child says so and ends.
void advance(Step step, bool with_arguments = true)
{
    if (const CUresult result = take(step, with_arguments); result != CUDA_SUCCESS) {
        report("failure", text(step, " returned ", result));
        std::_Exit(0);
    }
}

std::string state_now()
{
    constexpr std::array names{"running", "locked", "checkpointed", "failed"};
    CUprocessState state = CU_PROCESS_STATE_FAILED;
    if (const CUresult result = cuCheckpointProcessGetState(getpid(), &state);
        result != CUDA_SUCCESS) {
        return text(result);
    }
    return names.at(state);
}

/// What a child reported, by name.
class Findings {
public:
    explicit Findings(const ChildRun& run) : missing_{run.ending}
    {
        for (const std::string& line : run.lines) {
            unsupported_unless(!line.starts_with("failure") || !line.ends_with("NOT_SUPPORTED"),
                               "checkpoints");
            if (const std::size_t colon = line.find(": "); colon != std::string::npos) {
                values_[line.substr(0, colon)] = line.substr(colon + 2);
            }
        }
        missing_ = (*this)["failure"];
    }

    /// If the child did not get as far, why not.
    std::string operator[](const std::string& name) const
    {
        return values_.contains(name) ? values_.at(name) : missing_;
    }

private:
    std::map<std::string, std::string> values_;
    std::string missing_;
};

/// Runs `Experiment` in a child that has a context, and at most 15 s to live.
template <class Experiment, class... Arguments>
Findings in_child(Experiment /*experiment*/, Arguments... arguments)
{
    const auto program = [](Arguments... given) {
        alarm(15);
        synchronize();
        Experiment{}(given...);
        std::_Exit(0);
    };
    return Findings{run_in_child(one_queue(), program, arguments...)};
}

std::ptrdiff_t mappings_of_gpu()
{
    return std::ranges::count_if(
        lines_of(whole_file("/proc/self/maps")),
        [](const std::string& line) { return line.find("/dev/nvidia") != std::string::npos; });
}

void check_cycle(bool with_arguments)
{
    const Findings found = in_child(
        [](bool given) {
            report("at first", state_now());
            for (const Step step : whole_cycle) {
                advance(step, given);
                report(text("after ", step), state_now());
            }
        },
        with_arguments);
    CHECK(found["at first"] == "running");
    CHECK(found["after lock"] == "locked");
    CHECK(found["after checkpoint"] == "checkpointed");
    CHECK(found["after restore"] == "locked");
    CHECK(found["after unlock"] == "running");
}

void try_steps_out_of_turn()
{
    const auto attempt = [](const char* state, std::initializer_list<Step> steps) {
        for (const Step step : steps) {
            report(text(step, " when ", state), text(take(step)));
            report(text(step, " when ", state, ", then"), state_now());
        }
    };
    attempt("running", {Step::checkpoint, Step::restore, Step::unlock});
    advance(Step::lock);
    attempt("locked", {Step::lock, Step::restore});
    advance(Step::checkpoint);
    attempt("checkpointed", {Step::lock, Step::checkpoint, Step::unlock});
    advance(Step::restore);
    advance(Step::unlock);
}

} // namespace

TABLE(.sources = {reference("cuCheckpointProcessGetState"), reference("cuCheckpointProcessLock"),
                  reference("cuCheckpointProcessCheckpoint"),
                  reference("cuCheckpointProcessRestore"), reference("cuCheckpointProcessUnlock")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrComputeMode) == 0}, .thorough = true);
ROW("driver.checkpoint.states", check_cycle(true),
    .says =
        "cuCheckpointProcessGetState follows a process that is locked, checkpointed, restored to "
        "being locked, and unlocked.");
ROW("driver.checkpoint.arguments-optional", check_cycle(false),
    .says = "The functions that lock, checkpoint, restore and unlock a process work without their "
            "structs of arguments.");

CLAIM("driver.checkpoint.steps-need-their-state",
      .says =
          "Only a running process can be locked, only a locked one checkpointed or unlocked, and "
          "only a checkpointed one restored.",
      .sources = {reference("cuCheckpointProcessLock"), reference("cuCheckpointProcessCheckpoint"),
                  reference("cuCheckpointProcessRestore"), reference("cuCheckpointProcessUnlock")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrComputeMode) == 0}, .thorough = true)
{
    const Findings found = in_child([] { try_steps_out_of_turn(); });
    const auto check_refused = [&](const std::string& state, std::initializer_list<Step> steps) {
        for (const Step step : steps) {
            const std::string attempt = text(step, " when ", state);
            variant(attempt, [&] {
                CHECK(found[attempt] != "CUDA_SUCCESS");
                CHECK(found[attempt + ", then"] == state);
                observe("error", found[attempt]);
            });
        }
    };
    check_refused("running", {Step::checkpoint, Step::restore, Step::unlock});
    check_refused("locked", {Step::lock, Step::restore});
    check_refused("checkpointed", {Step::lock, Step::checkpoint, Step::unlock});
}

CLAIM("driver.checkpoint.memory-survives",
      .says =
          "After cuCheckpointProcessCheckpoint and cuCheckpointProcessRestore, device memory holds "
          "what it held, and kernels run on it.",
      .sources = {reference("cuCheckpointProcessCheckpoint"),
                  reference("cuCheckpointProcessRestore"),
                  reference("cuCheckpointProcessGetState")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrComputeMode) == 0}, .thorough = true)
{
    const Findings found = in_child([] {
        const std::vector<int> values = ramp(MiB / sizeof(int));
        const DeviceArray<int> memory{values};
        const Stream stream;
        Lines states;
        for (const Step step : whole_cycle) {
            advance(step);
            states.push_back(state_now());
        }
        report("away", states.at(1));
        if (states.back() == "running") { // or else any use of CUDA would block
            report("wrong values", text(mismatches(memory.read(), values)));
            adding(memory, 10).queue(stream);
            report("after a kernel", text(memory.read().front()));
        }
        std::_Exit(0);
    });
    CHECK(found["away"] == "checkpointed");
    CHECK(found["wrong values"] == "0");
    CHECK(found["after a kernel"] == "11");
}

CLAIM("driver.checkpoint.releases-the-gpu",
      .says = "cuCheckpointProcessCheckpoint makes a process let go of the GPU, and "
              "cuCheckpointProcessRestore takes it again.",
      .sources = {reference("cuCheckpointProcessCheckpoint"),
                  reference("cuCheckpointProcessRestore"),
                  reference("cuCheckpointProcessGetState")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrComputeMode) == 0},
      .remark = "It is seen in the number of the process's mappings of NVIDIA's device files.",
      .thorough = true)
{
    unsupported_unless(access("/dev/nvidiactl", F_OK) == 0, "NVIDIA's device files");
    const Findings found = in_child([] {
        advance(Step::lock);
        const std::ptrdiff_t before = mappings_of_gpu();
        advance(Step::checkpoint);
        const std::ptrdiff_t away = mappings_of_gpu();
        report("away", state_now());
        report("fewer", text(away < before));
        advance(Step::restore);
        report("more again", text(mappings_of_gpu() > away));
        advance(Step::unlock);
    });
    CHECK(found["away"] == "checkpointed");
    CHECK(found["fewer"] == "true");
    CHECK(found["more again"] == "true");
}

CLAIM("driver.checkpoint.lock-blocks-calls",
      .says = "After cuCheckpointProcessLock, a call that gives the GPU work blocks until "
              "cuCheckpointProcessUnlock.",
      .sources = {reference("cuCheckpointProcessLock"), reference("cuCheckpointProcessUnlock"),
                  reference("cuCheckpointProcessGetState")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrComputeMode) == 0},
      .remark = "A memset counts as blocked if it has not returned after 100 ms.", .thorough = true)
{
    const Findings found = in_child([] {
        const DeviceValue<int> memory;
        auto* const context = current_context();
        std::atomic<bool> is_ready{false};
        std::atomic<bool> is_locked{false};
        std::atomic<bool> has_returned{false};
        std::thread{[&] {
            cuCtxSetCurrent(context);
            is_ready = true;
            is_locked.wait(false);
            has_returned = cuMemsetD32(driver_address(memory), 7, 1) == CUDA_SUCCESS;
        }}.detach();
        const auto returned = [&] { return has_returned.load(); };
        eventually([&] { return is_ready.load(); }, 5s);
        advance(Step::lock);
        is_locked = true;
        is_locked.notify_one();
        report("state", state_now());
        report("returned while locked", text(eventually(returned, 100ms)));
        advance(Step::unlock);
        report("returned afterwards", text(eventually(returned, 3s)));
        std::_Exit(0);
    });
    CHECK(found["state"] == "locked");
    CHECK(found["returned while locked"] == "false");
    CHECK(found["returned afterwards"] == "true");
}

CLAIM("driver.checkpoint.lock-times-out",
      .says = "If cuCheckpointProcessLock reaches its timeout, the process is left running.",
      .sources = {reference("cuCheckpointProcessLock"), reference("cuCheckpointProcessGetState")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrComputeMode) == 0},
      .remark = "The lock is given 20 ms while a kernel of 400 ms runs.", .thorough = true)
{
    const Findings found = in_child([] {
        advance(Step::lock);
        advance(Step::unlock);
        keep_busy(nullptr, 400ms);
        CUcheckpointLockArgs arguments{};
        arguments.timeoutMs = 20;
        const CUresult result = cuCheckpointProcessLock(getpid(), &arguments);
        report("result", text(result));
        report("state", state_now());
        sleep_for(400ms); // lets the kernel end first
    });
    unsupported_unless(found["result"] != "CUDA_SUCCESS", "a lock that a running kernel holds up");
    CHECK(found["state"] == "running");
    observe("error", found["result"]);
}

CLAIM("driver.checkpoint.restore-thread",
      .says = "cuCheckpointProcessGetRestoreThreadId gives a thread of the process, other than its "
              "main one.",
      .sources = {reference("cuCheckpointProcessGetRestoreThreadId")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrComputeMode) == 0}, .thorough = true)
{
    const Findings found = in_child([] {
        int thread = getpid();
        if (const CUresult result = cuCheckpointProcessGetRestoreThreadId(getpid(), &thread);
            result != CUDA_SUCCESS) {
            report("failure", text(result));
            return;
        }
        report("main", text(thread == getpid()));
        report("exists", text(access(text("/proc/self/task/", thread).c_str(), F_OK) == 0));
    });
    CHECK(found["exists"] == "true");
    CHECK(found["main"] == "false");
}
