#include "contexts.hpp"

namespace {

void ignore_notification(cudaAsyncNotificationInfo_t* /*news*/, void* /*data*/,
                         cudaAsyncCallbackHandle_t /*callback*/)
{
}

cudaError_t unregister_notification(cudaAsyncCallbackHandle_t callback)
{
    return cudaDeviceUnregisterAsyncNotification(0, callback);
}

using OwnedNotification = Owned<cudaAsyncCallbackHandle_t, unregister_notification>;

OwnedNotification registered_notification()
{
    OwnedNotification callback;
    const cudaError_t result = cleared(
        cudaDeviceRegisterAsyncNotification(0, ignore_notification, nullptr, callback.put()));
    unsupported_unless(result != cudaErrorNotSupported, "asynchronous notifications");
    MUST(result);
    return callback;
}

} // namespace

CLAIM("device.notification-handles",
      .says = "Each registration for asynchronous notifications gets a handle of its own, by which "
              "it can be unregistered.",
      .sources = {reference("cudaDeviceRegisterAsyncNotification"),
                  reference("cudaDeviceUnregisterAsyncNotification")},
      .remark = "The only notification is of a GPU over its memory budget, which is not provoked.")
{
    OwnedNotification first = registered_notification();
    const OwnedNotification second = registered_notification();
    CHECK(first.get() != nullptr);
    CHECK(second.get() != first.get());
    CHECK_SUCCEEDS(cudaDeviceUnregisterAsyncNotification(0, first.release()));
}

CLAIM("device.notification-bad-ordinal",
      .says = "Registering or unregistering a notification for a missing GPU returns "
              "cudaErrorInvalidDevice.",
      .sources = {reference("cudaDeviceRegisterAsyncNotification"),
                  reference("cudaDeviceUnregisterAsyncNotification")})
{
    const OwnedNotification callback = registered_notification();
    variant("registering", [] {
        check_refuses_bad_ordinals([](int ordinal) {
            cudaAsyncCallbackHandle_t unused = nullptr;
            return cudaDeviceRegisterAsyncNotification(ordinal, ignore_notification, nullptr,
                                                       &unused);
        });
    });
    variant("unregistering", [&] {
        check_refuses_bad_ordinals(
            [&](int ordinal) { return cudaDeviceUnregisterAsyncNotification(ordinal, callback); });
    });
}
