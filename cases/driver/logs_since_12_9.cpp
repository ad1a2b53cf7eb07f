#include "driver.hpp"

#include <mutex>

namespace {

constexpr std::size_t log_capacity = 25'600;

/// Fails a launch of too many threads. The driver's message about it names their number, which
/// tells one such error from another.
void log_error(unsigned threads)
{
    const Unbroken set_up;
    const KernelCall call = storing(nullptr, 0);
    REQUIRE(threads > 1024);
    REQUIRE(cuLaunchKernel(function_of(call), 1, 1, 1, threads, 1, 1, 0, nullptr, call.arguments(),
                           nullptr) != CUDA_SUCCESS);
}

bool mentions(const std::string& log, unsigned threads)
{
    return log.find(text("(", threads, ",")) != std::string::npos;
}

CUlogIterator end_of_log()
{
    const Unbroken set_up;
    return OUTPUT_OF(CUlogIterator, cuLogsCurrent(&out, 0));
}

std::string dump_of_size(CUlogIterator* from, std::size_t size)
{
    std::vector<char> buffer(2 * log_capacity); // some drivers write more than `size`
    MUST(cuLogsDumpToMemory(from, buffer.data(), &size, 0));
    return buffer.data();
}

std::string dump_to_memory(CUlogIterator* from)
{
    return dump_of_size(from, log_capacity);
}

std::string dump_to_file(CUlogIterator* from)
{
    const ScratchFolder folder;
    const std::string path = folder.path() + "/log";
    MUST(cuLogsDumpToFile(from, path.c_str(), 0));
    return whole_file(path);
}

using Dump = std::string (*)(CUlogIterator*);

void with_each_dump(const std::function<void(Dump)>& check)
{
    variant("to memory", [&] { check(dump_to_memory); });
    variant("to a file", [&] { check(dump_to_file); });
}

bool begins_with_a_note(const std::string& dump)
{
    return !dump.empty() && dump.substr(0, dump.find('\n')).find("][CUDA][") == std::string::npos;
}

/// The reference does not say on which thread a callback runs.
class Listener {
public:
    static void hear(void* listener, CUlogLevel level, char* message, std::size_t length)
    {
        auto& self = *static_cast<Listener*>(listener);
        const std::scoped_lock lock{self.mutex_};
        if (level == CU_LOG_LEVEL_ERROR) {
            self.errors_.append(message, length).append("\n");
        }
    }

    [[nodiscard]] std::string errors() const
    {
        const std::scoped_lock lock{mutex_};
        return errors_;
    }

    [[nodiscard]] bool hears_of(unsigned threads) const
    {
        return eventually([&] { return mentions(errors(), threads); });
    }

private:
    mutable std::mutex mutex_;
    std::string errors_;
};

using Subscription = Owned<CUlogsCallbackHandle, cuLogsUnregisterCallback>;

Subscription subscription_of(Listener& listener)
{
    Subscription callback;
    MUST(cuLogsRegisterCallback(Listener::hear, &listener, callback.put()));
    return callback;
}

} // namespace

CLAIM("driver.log.callback-hears-errors",
      .says = "Each callback that cuLogsRegisterCallback has registered is given every error "
              "message, along with its own data.",
      .sources = {reference("cuLogsRegisterCallback")},
      .needs = {toolkit >= "12.9", driver_cuda >= "13.0"})
{
    Listener first;
    Listener second;
    const Subscription of_first = subscription_of(first);
    const Subscription of_second = subscription_of(second);
    log_error(3001);
    CHECK(first.hears_of(3001));
    CHECK(second.hears_of(3001));
    evidence("the messages", first.errors());
}

CLAIM("driver.log.unregister-ends-one-callback",
      .says = "cuLogsUnregisterCallback stops the messages to that callback, and to no other.",
      .sources = {reference("cuLogsUnregisterCallback")},
      .needs = {toolkit >= "12.9", driver_cuda >= "13.0"})
{
    static auto* const leaving = new Listener; // never freed, in case it is not let go
    Listener staying;
    Subscription of_leaving = subscription_of(*leaving);
    const Subscription of_staying = subscription_of(staying);
    MUST(cuLogsUnregisterCallback(of_leaving.release()));
    const std::size_t heard_before = leaving->errors().size();
    log_error(3001);
    CHECK(staying.hears_of(3001));
    const bool heard_more = leaving->errors().size() != heard_before;
    CHECK(heard_more == false);
}

CLAIM("driver.log.callback-handle-optional",
      .says = "cuLogsRegisterCallback works without a place for the callback's handle.",
      .sources = {reference("cuLogsRegisterCallback")}, .kind = Kind::own_process,
      .needs = {toolkit >= "12.9", driver_cuda >= "13.0"}, .variables = one_queue(),
      .thorough = true)
{
    static auto* const listener = new Listener; // it can never be unregistered
    synchronize();
    CHECK_SUCCEEDS(cuLogsRegisterCallback(Listener::hear, listener, nullptr));
    log_error(3001);
    CHECK(listener->hears_of(3001));
}

CLAIM("driver.log.current-is-the-end",
      .says = "A dump from the place that cuLogsCurrent gave holds the later messages only.",
      .sources = {reference("cuLogsCurrent")}, .needs = {toolkit >= "12.9", driver_cuda >= "13.0"})
{
    CUlogIterator place = end_of_log();
    log_error(3001);
    MUST(cuLogsCurrent(&place, 0));
    log_error(3002);
    const std::string dump = dump_to_memory(&place);
    CHECK(mentions(dump, 3001) == false);
    CHECK(mentions(dump, 3002));
}

CLAIM("driver.log.dump-advances",
      .says =
          "cuLogsDumpToMemory and cuLogsDumpToFile move their iterator past what they wrote, and "
          "write all messages if they are given none.",
      .sources = {reference("cuLogsDumpToMemory"), reference("cuLogsDumpToFile")},
      .needs = {toolkit >= "12.9", driver_cuda >= "13.0"})
{
    with_each_dump([](Dump dump) {
        CUlogIterator place = end_of_log();
        log_error(3003);
        CHECK(mentions(dump(&place), 3003));
        log_error(3004);
        const std::string next = dump(&place);
        CHECK(mentions(next, 3003) == false);
        CHECK(mentions(next, 3004));
        const std::string all = dump(nullptr);
        CHECK(mentions(all, 3003));
        CHECK(mentions(all, 3004));
    });
}

CLAIM("driver.log.dump-size",
      .says = "cuLogsDumpToMemory writes its messages as the lines of one terminated string, and "
              "gives that string's length, which is 0 if there is no message.",
      .sources = {reference("cuLogsDumpToMemory")},
      .needs = {toolkit >= "12.9", driver_cuda >= "13.0"})
{
    CUlogIterator place = end_of_log();
    log_error(3001);
    log_error(3002);
    std::string buffer(log_capacity, '*');
    std::size_t size = buffer.size();
    variant("two errors", [&] {
        MUST(cuLogsDumpToMemory(&place, buffer.data(), &size, 0));
        const std::string dump = buffer.substr(0, buffer.find('\0'));
        CHECK(size == dump.size());
        CHECK(mentions(dump, 3002));
        CHECK(lines_of(dump).size() >= 2);
    });
    variant("no message", [&] {
        place = end_of_log();
        size = buffer.size();
        CHECK_SUCCEEDS(cuLogsDumpToMemory(&place, buffer.data(), &size, 0));
        CHECK(size == 0);
    });
}

CLAIM("driver.log.no-room-for-a-message",
      .says = "If the buffer can hold no message, cuLogsDumpToMemory returns "
              "CUDA_ERROR_INVALID_VALUE and a size of 0.",
      .sources = {reference("cuLogsDumpToMemory")},
      .needs = {toolkit >= "12.9", driver_cuda >= "13.0"})
{
    CUlogIterator place = end_of_log();
    log_error(3001);
    std::string buffer(log_capacity, '*');
    std::size_t size = 8;
    CHECK(cuLogsDumpToMemory(&place, buffer.data(), &size, 0) == CUDA_ERROR_INVALID_VALUE);
    CHECK(size == 0);
}

CLAIM("driver.log.short-buffer-keeps-newest",
      .says = "If the buffer cannot hold all messages, cuLogsDumpToMemory fills it with a note and "
              "the newest ones that fit.",
      .sources = {reference("cuLogsDumpToMemory")}, .kind = Kind::own_process,
      .needs = {toolkit >= "12.9", driver_cuda >= "13.0"}, .variables = one_queue(),
      .remark = "Each size from 768 to 1024 bytes is tried, so that some end just past a message.",
      .errata = {{.kind = ErratumKind::fault,
                  .cause = "log-overruns-buffer",
                  .correction = "cuLogsDumpToMemory can write past the end of its buffer. It wrote "
                                "up to 142 bytes too many, the length of one message.",
                  .seen = {{"within the buffer"}}}},
      .thorough = true)
{
    synchronize();
    const CUlogIterator start = end_of_log();
    for (unsigned threads = 3001; threads <= 3021; ++threads) {
        log_error(threads);
    }
    std::string dump;
    std::size_t most_bytes_too_many = 0;
    for (std::size_t size = 768; size <= KiB; ++size) {
        CUlogIterator place = start;
        dump = dump_of_size(&place, size);
        most_bytes_too_many = std::max(most_bytes_too_many, std::max(dump.size() + 1, size) - size);
    }
    evidence("the last dump", dump);
    variant("within the buffer", [&] { CHECK(most_bytes_too_many == 0); });
    variant("the note", [&] { CHECK(begins_with_a_note(dump)); });
    variant("the oldest", [&] { CHECK(mentions(dump, 3001) == false); });
    variant("the newest", [&] { CHECK(mentions(dump, 3021)); });
}

CLAIM("driver.log.lost-messages-are-noted",
      .says = "If older messages were overwritten, cuLogsDumpToMemory and cuLogsDumpToFile say so.",
      .sources = {reference("cuLogsDumpToMemory"), reference("cuLogsDumpToFile")},
      .needs = {toolkit >= "12.9", driver_cuda >= "13.0"},
      .remark = "The log is given more than the 25,600 bytes that it can hold.")
{
    const CUlogIterator start = end_of_log();
    for (unsigned threads = 3001; threads <= 3400; ++threads) {
        log_error(threads);
    }
    with_each_dump([&](Dump dump) {
        CUlogIterator place = start;
        const std::string kept = dump(&place);
        evidence("the start of the dump", kept.substr(0, 512));
        CHECK(mentions(kept, 3001) == false);
        CHECK(mentions(kept, 3400));
        CHECK(begins_with_a_note(kept));
    });
}

CLAIM("driver.log.flags-must-be-zero",
      .says = "cuLogsCurrent, cuLogsDumpToMemory and cuLogsDumpToFile refuse flags other than 0.",
      .sources = {reference("cuLogsCurrent"), reference("cuLogsDumpToMemory"),
                  reference("cuLogsDumpToFile")},
      .needs = {toolkit >= "12.9", driver_cuda >= "13.0"},
      .errata = {{.kind = ErratumKind::implied,
                  .cause = "log-flags-unchecked",
                  .correction = "The reference only implies a refusal: it says that the flags must "
                                "be 0. All three functions accept flags of 1.",
                  .seen = {{"cuLogsCurrent", "CUDA_SUCCESS"},
                           {"cuLogsDumpToMemory", "CUDA_SUCCESS"},
                           {"cuLogsDumpToFile", "CUDA_SUCCESS"}}}})
{
    const auto check_refused = [](const char* name, CUresult result) {
        variant(name, [&] { CHECK(result != CUDA_SUCCESS); });
    };
    const ScratchFolder folder;
    CUlogIterator place = end_of_log();
    std::vector<char> buffer(log_capacity);
    std::size_t size = buffer.size();
    check_refused("cuLogsCurrent", cuLogsCurrent(&place, 1));
    check_refused("cuLogsDumpToMemory", cuLogsDumpToMemory(&place, buffer.data(), &size, 1));
    check_refused("cuLogsDumpToFile",
                  cuLogsDumpToFile(&place, (folder.path() + "/log").c_str(), 1));
}
