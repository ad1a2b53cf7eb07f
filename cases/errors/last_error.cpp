#include "kit/kit.hpp"

namespace {

/// Leaves cudaErrorInvalidDevice as the thread's last error.
void fail_a_call()
{
    REQUIRE(cudaSetDevice(-1) == cudaErrorInvalidDevice);
}

Finally no_last_error_afterwards()
{
    return Finally{[] { cudaGetLastError(); }};
}

} // namespace

CLAIM("errors.get-resets", .says = "cudaGetLastError returns an error once, and then cudaSuccess.",
      .sources = {reference("cudaGetLastError")})
{
    const Finally clear = no_last_error_afterwards();
    fail_a_call();
    CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
    CHECK(cudaGetLastError() == cudaSuccess);
}

CLAIM("errors.peek-keeps",
      .says = "cudaPeekAtLastError returns the last error without resetting it.",
      .sources = {reference("cudaPeekAtLastError")})
{
    const Finally clear = no_last_error_afterwards();
    CHECK(cudaPeekAtLastError() == cudaSuccess);
    fail_a_call();
    CHECK(cudaPeekAtLastError() == cudaErrorInvalidDevice);
    CHECK(cudaPeekAtLastError() == cudaErrorInvalidDevice);
}

CLAIM(
    "errors.stale-error-stays",
    .says = "Calls that succeed leave an earlier error in place, for cudaGetLastError to report "
            "later.",
    .sources = {reference("cudaGetLastError")},
    .remark = "A library that checks its own launch in this way is blamed for its caller's error.")
{
    const DeviceValue<int> memory;
    const auto check_stays_after = [](const char* name, const std::function<cudaError_t()>& call) {
        variant(name, [&] {
            const Finally clear = no_last_error_afterwards();
            fail_a_call();
            CHECK(call() == cudaSuccess);
            CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
        });
    };
    check_stays_after("cudaSetDevice", [] { return cudaSetDevice(0); });
    check_stays_after("cudaMemset", [&] { return cudaMemset(memory, 0, sizeof(int)); });
    check_stays_after("cudaDeviceSynchronize", cudaDeviceSynchronize);
}

CLAIM("errors.driver-errors-not-recorded",
      .says = "The last error comes from runtime calls only, not from calls of the driver API.",
      .sources = {reference("cudaGetLastError")})
{
    const Finally clear = no_last_error_afterwards();
    fail_a_call();
    REQUIRE(cuInit(~0U) == CUDA_ERROR_INVALID_VALUE);
    CHECK(cudaGetLastError() == cudaErrorInvalidDevice);
}

CLAIM("errors.unknown-code",
      .says = "For a code that does not exist, cudaGetErrorName and cudaGetErrorString both give "
              "\"unrecognized error code\".",
      .sources = {reference("cudaGetErrorName"), reference("cudaGetErrorString")},
      .kind = Kind::host)
{
    for (const int number : {998, 10'001}) {
        variant(text("code ", number), [&] {
            const auto code = static_cast<cudaError_t>(number);
            CHECK(std::string{cudaGetErrorName(code)} == "unrecognized error code");
            CHECK(std::string{cudaGetErrorString(code)} == "unrecognized error code");
        });
    }
}
