#include "kit/kit.hpp"

namespace {

/// `otherwise` is what a call that wrote nothing would leave.
cudaFuncCache cache_preference(cudaFuncCache otherwise)
{
    MUST(cudaDeviceGetCacheConfig(&otherwise));
    return otherwise;
}

cudaSharedMemConfig bank_size()
{
    cudaSharedMemConfig size = cudaSharedMemBankSizeDefault;
    MUST(cudaDeviceGetSharedMemConfig(&size));
    return size;
}

} // namespace

CLAIM("device.cache-config-default",
      .says = "A GPU starts with no preference between shared memory and L1 cache.",
      .sources = {reference("cudaDeviceGetCacheConfig")})
{
    CHECK(cache_preference(cudaFuncCachePreferL1) == cudaFuncCachePreferNone);
}

CLAIM("device.cache-config-reads-back",
      .says = "cudaDeviceGetCacheConfig returns the preference that cudaDeviceSetCacheConfig set.",
      .sources = {reference("cudaDeviceSetCacheConfig"), reference("cudaDeviceGetCacheConfig")},
      .needs = {compute_capability >= "7.0"},
      .remark = "This holds where L1 cache and shared memory divide one store.")
{
    const Finally restore{[] { cudaDeviceSetCacheConfig(cudaFuncCachePreferNone); }};
    for (const cudaFuncCache preference :
         {cudaFuncCachePreferShared, cudaFuncCachePreferL1, cudaFuncCachePreferEqual}) {
        variant(text(preference), [&] {
            MUST(cudaDeviceSetCacheConfig(preference));
            CHECK(cache_preference(cudaFuncCachePreferNone) == preference);
        });
    }
}

CLAIM("device.bank-size-is-fixed",
      .says = "Where shared memory banks have a fixed size, cudaDeviceSetSharedMemConfig does "
              "nothing and cudaDeviceGetSharedMemConfig returns that size.",
      .sources = {reference("cudaDeviceSetSharedMemConfig"),
                  reference("cudaDeviceGetSharedMemConfig")},
      .needs = {compute_capability >= "5.0"},
      .remark = "Banks have been four bytes wide since compute capability 5.0.")
{
    const Finally restore{[] { cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeDefault); }};
    for (const cudaSharedMemConfig size :
         {cudaSharedMemBankSizeEightByte, cudaSharedMemBankSizeFourByte,
          cudaSharedMemBankSizeDefault}) {
        variant(text(size), [&] {
            MUST(cudaDeviceSetSharedMemConfig(size));
            CHECK(bank_size() == cudaSharedMemBankSizeFourByte);
        });
    }
}

CLAIM("device.bank-size-unknown",
      .says = "cudaDeviceSetSharedMemConfig refuses an unknown bank size with "
              "cudaErrorInvalidValue.",
      .sources = {reference("cudaDeviceSetSharedMemConfig")},
      .remark = "The reference lists the code, and only implies when it is returned.")
{
    const Finally restore{[] { cudaDeviceSetSharedMemConfig(cudaSharedMemBankSizeDefault); }};
    const auto unknown = static_cast<cudaSharedMemConfig>(3);
    CHECK_FAILS(cudaDeviceSetSharedMemConfig(unknown), cudaErrorInvalidValue);
}

CLAIM("device.reset-persisting-keeps-data",
      .says = "cudaCtxResetPersistingL2Cache changes only the status of persisting lines, so what "
              "was written through them stays.",
      .sources = {reference("cudaCtxResetPersistingL2Cache")},
      .needs = {attribute(cudaDevAttrMaxPersistingL2CacheSize) > 0,
                attribute(cudaDevAttrMpsEnabled) == 0},
      .remark = "The status itself shows only in speed, and no speed is promised.")
{
    std::size_t set_aside = 0;
    MUST(cudaDeviceGetLimit(&set_aside, cudaLimitPersistingL2CacheSize));
    const Finally restore{[&] { cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, set_aside); }};
    MUST(cudaDeviceSetLimit(cudaLimitPersistingL2CacheSize, MiB));

    const DeviceArray<int> memory(1024);
    const Stream stream;
    cudaStreamAttrValue value{};
    value.accessPolicyWindow = {memory.data(), memory.bytes(), 1.0F, cudaAccessPropertyPersisting,
                                cudaAccessPropertyNormal};
    MUST(cudaStreamSetAttribute(stream, cudaStreamAttributeAccessPolicyWindow, &value));
    storing(memory, 7).queue(stream);
    synchronize();
    CHECK_SUCCEEDS(cudaCtxResetPersistingL2Cache());
    CHECK(memory.read().front() == 7);
}
