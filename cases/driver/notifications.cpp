#include "driver.hpp"

namespace {

void ignore_news(CUasyncNotificationInfo* /*news*/, void* /*data*/,
                 CUasyncCallbackHandle /*callback*/)
{
}

CUresult unregister_from_gpu(CUasyncCallbackHandle callback)
{
    return cuDeviceUnregisterAsyncNotification(gpu, callback);
}

using OwnedCallback = Owned<CUasyncCallbackHandle, unregister_from_gpu>;

OwnedCallback registered_callback()
{
    OwnedCallback callback;
    const CUresult result =
        cuDeviceRegisterAsyncNotification(gpu, ignore_news, nullptr, callback.put());
    unsupported_unless(result != CUDA_ERROR_NOT_SUPPORTED, "asynchronous notifications");
    MUST(result);
    return callback;
}

} // namespace

CLAIM("driver.notification.handles",
      .says = "cuDeviceRegisterAsyncNotification gives each registration of a function a handle of "
              "its own, which cuDeviceUnregisterAsyncNotification takes.",
      .sources = {reference("cuDeviceRegisterAsyncNotification"),
                  reference("cuDeviceUnregisterAsyncNotification")},
      .remark = "The only notification is of a GPU over its memory budget, which is not provoked.")
{
    OwnedCallback first = registered_callback();
    const OwnedCallback second = registered_callback();
    CHECK(first.get() != nullptr);
    CHECK(second.get() != first.get());
    if (first.get() != nullptr) {
        CHECK_SUCCEEDS(cuDeviceUnregisterAsyncNotification(gpu, first.release()));
    }
}

CLAIM("driver.notification.missing-gpu",
      .says = "cuDeviceRegisterAsyncNotification and cuDeviceUnregisterAsyncNotification return "
              "CUDA_ERROR_INVALID_DEVICE for a device that does not exist.",
      .sources = {reference("cuDeviceRegisterAsyncNotification"),
                  reference("cuDeviceUnregisterAsyncNotification"),
                  reference_type("CUDA_ERROR_INVALID_DEVICE")})
{
    const OwnedCallback callback = registered_callback();
    const CUdevice missing = OUTPUT_OF(int, cuDeviceGetCount(&out));
    variant("registering", [&] {
        CUasyncCallbackHandle unused = nullptr;
        CHECK_FAILS(cuDeviceRegisterAsyncNotification(missing, ignore_news, nullptr, &unused),
                    CUDA_ERROR_INVALID_DEVICE);
    });
    variant("unregistering", [&] {
        CHECK_FAILS(cuDeviceUnregisterAsyncNotification(missing, callback),
                    CUDA_ERROR_INVALID_DEVICE);
    });
}
