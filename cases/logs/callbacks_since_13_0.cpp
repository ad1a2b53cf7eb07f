#include "log.hpp"

#include <mutex>

namespace {

/// The reference does not say on which thread a callback runs.
class LogListener {
public:
    static void hear(void* listener, cudaLogLevel level, char* message, std::size_t length)
    {
        auto& self = *static_cast<LogListener*>(listener);
        const std::scoped_lock lock{self.mutex_};
        if (level == cudaLogLevelError) {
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
        return eventually([&] { return log_mentions(errors(), threads); });
    }

private:
    mutable std::mutex mutex_;
    std::string errors_;
};

using OwnedLogCallback = Owned<cudaLogsCallbackHandle, cudaLogsUnregisterCallback>;

OwnedLogCallback subscription_of(LogListener& listener)
{
    OwnedLogCallback callback;
    MUST(cudaLogsRegisterCallback(LogListener::hear, &listener, callback.put()));
    return callback;
}

} // namespace

CLAIM("logs.callback-hears-errors",
      .says = "Each registered log callback is given every error message, along with its own user "
              "data.",
      .sources = {reference("cudaLogsRegisterCallback")}, .needs = {toolkit >= "13.0"},
      .quick = true)
{
    LogListener first;
    LogListener second;
    const OwnedLogCallback of_first = subscription_of(first);
    const OwnedLogCallback of_second = subscription_of(second);
    log_error_about(2001);
    CHECK(first.hears_of(2001));
    CHECK(second.hears_of(2001));
    evidence("the messages", first.errors());
}

CLAIM("logs.unregister-ends-one-callback",
      .says = "cudaLogsUnregisterCallback stops the messages to that callback, and to no other.",
      .sources = {reference("cudaLogsUnregisterCallback")}, .needs = {toolkit >= "13.0"})
{
    static LogListener leaving; // outlives the claim, in case it is not let go
    LogListener staying;
    OwnedLogCallback of_leaving = subscription_of(leaving);
    const OwnedLogCallback of_staying = subscription_of(staying);
    MUST(cudaLogsUnregisterCallback(of_leaving.release()));
    const std::size_t heard_before = leaving.errors().size();
    log_error_about(2001);
    CHECK(staying.hears_of(2001));
    CHECK(leaving.errors().size() == heard_before);
}

CLAIM("logs.callback-handle-optional",
      .says = "A log callback can be registered without asking for its handle.",
      .sources = {reference("cudaLogsRegisterCallback")}, .kind = Kind::own_process,
      .needs = {toolkit >= "13.0"}, .variables = one_queue(), .shares_gpu = true)
{
    static auto* const listener = new LogListener; // it can never be unregistered
    int count = 0;
    MUST(cudaGetDeviceCount(&count));
    CHECK(cleared(cudaLogsRegisterCallback(LogListener::hear, listener, nullptr)) == cudaSuccess);
    std::size_t size = 1;
    REQUIRE(cuLogsDumpToMemory(nullptr, nullptr, &size, 0) != CUDA_SUCCESS);
    CHECK(eventually([] { return !listener->errors().empty(); }));
}
