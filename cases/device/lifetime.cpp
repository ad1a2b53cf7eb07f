#include "contexts.hpp"

namespace {

std::size_t printf_buffer_size()
{
    std::size_t bytes = 0;
    MUST(cudaDeviceGetLimit(&bytes, cudaLimitPrintfFifoSize));
    return bytes;
}

} // namespace

CLAIM("device.context-on-first-need",
      .says = "The runtime opens the primary context at the first call that needs a context, and "
              "makes it current.",
      .sources = {reference_section("Interactions with the CUDA Driver API")},
      .about = {"cudaFree"}, .kind = Kind::own_process, .variables = one_queue(),
      .remark = "The reference does not list the calls that need a context. Questions about a GPU "
                "are taken to need none, and cudaFree of a null pointer to need one, as programs "
                "assume.",
      .shares_gpu = true)
{
    const auto check_opens_none = [](const char* name, cudaError_t result) {
        MUST(result);
        variant(name, [] { CHECK(is_primary_context_active() == false); });
    };
    int number = 0;
    unsigned flags = 0;
    cudaDeviceProp properties{};
    check_opens_none("cudaGetDeviceCount", cudaGetDeviceCount(&number));
    check_opens_none("cudaGetDeviceProperties", cudaGetDeviceProperties(&properties, 0));
    check_opens_none("cudaDeviceGetAttribute",
                     cudaDeviceGetAttribute(&number, cudaDevAttrWarpSize, 0));
    check_opens_none("cudaGetDevice", cudaGetDevice(&number));
    check_opens_none("cudaGetDeviceFlags", cudaGetDeviceFlags(&flags));
    check_opens_none("cudaGetLastError", cudaGetLastError());
    variant("cudaFree", [] {
        MUST(cudaFree(nullptr));
        CHECK(is_primary_context_active());
        CHECK(current_context() != nullptr);
    });
}

CLAIM("device.new-thread-joins-primary",
      .says = "A thread without a context is given the primary context by its first call that "
              "needs one.",
      .sources = {reference_section("Interactions with the CUDA Driver API")},
      .about = {"cudaMemset"})
{
    const DeviceValue<int> memory;
    auto* const joined = in_another_thread([&] {
        MUST(cudaMemset(memory, 0, sizeof(int)));
        return current_context();
    });
    CHECK(joined == current_context());
}

CLAIM("device.set-device-opens-context",
      .says = "cudaSetDevice opens the GPU's primary context at once, before any work is given.",
      .sources = {reference("cudaSetDevice")}, .kind = Kind::own_process, .variables = one_queue(),
      .shares_gpu = true)
{
    REQUIRE(is_primary_context_active() == false);
    MUST(cudaSetDevice(0));
    CHECK(is_primary_context_active());
}

CLAIM("device.init-does-not-bind",
      .says = "cudaInitDevice opens the GPU's primary context without making it current.",
      .sources = {reference("cudaInitDevice")}, .kind = Kind::own_process, .variables = one_queue(),
      .shares_gpu = true)
{
    REQUIRE(is_primary_context_active() == false);
    MUST(cudaInitDevice(0, 0, 0));
    variant("it is open", [] { CHECK(is_primary_context_active()); });
    variant("it is not current", [] { CHECK(current_context() == nullptr); });
}

CLAIM("device.flags-open-context",
      .says =
          "In a thread with no GPU chosen, cudaSetDeviceFlags picks one and initializes it with "
          "those flags.",
      .sources = {reference("cudaSetDeviceFlags")}, .kind = Kind::own_process,
      .variables = one_queue(),
      .remark = "To initialize a GPU is read as it is for cudaInitDevice: to open its primary "
                "context.",
      .shares_gpu = true)
{
    MUST(cudaSetDeviceFlags(cudaDeviceScheduleYield));
    unsigned flags = 0;
    int is_active = 0;
    MUST(cuInit(0));
    MUST(cuDevicePrimaryCtxGetState(0, &flags, &is_active));
    variant("it has the flags",
            [&] { CHECK((flags & cudaDeviceScheduleMask) == cudaDeviceScheduleYield); });
    variant("it is open", [&] { CHECK(is_active == 1); });
}

CLAIM("device.reset-closes-context",
      .says = "cudaDeviceReset closes the primary context at once, but leaves it current to the "
              "thread.",
      .sources = {reference("cudaDeviceReset"),
                  reference_section("Interactions with the CUDA Driver API")},
      .kind = Kind::own_process, .variables = one_queue(), .shares_gpu = true)
{
    MUST(cudaSetDevice(0));
    auto* const primary = current_context();
    MUST(cudaDeviceReset());
    variant("it is closed", [] { CHECK(is_primary_context_active() == false); });
    variant("it is current", [&] { CHECK(current_context() == primary); });
}

CLAIM("device.reset-starts-afresh",
      .says = "After cudaDeviceReset the next call sets the GPU up again, with none of its earlier "
              "state.",
      .sources = {reference("cudaDeviceReset")}, .kind = Kind::own_process,
      .variables = one_queue(), .shares_gpu = true)
{
    const std::size_t default_size = printf_buffer_size();
    std::vector<char> registered(4 * KiB);
    MUST(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, 2 * default_size));
    MUST(cudaDeviceSetCacheConfig(cudaFuncCachePreferL1));
    MUST(cudaSetDeviceFlags(cudaDeviceScheduleYield));
    const cudaError_t registration =
        cleared(cudaHostRegister(registered.data(), registered.size(), 0));
    REQUIRE(printf_buffer_size() != default_size);
    MUST(cudaDeviceReset());

    variant("a kernel runs", [] {
        const DeviceValue<int> stored;
        storing(stored, 7).queue();
        CHECK(stored.read() == 7);
    });
    variant("a limit", [&] { CHECK(printf_buffer_size() == default_size); });
    variant("the cache preference", [] {
        cudaFuncCache preference = cudaFuncCachePreferL1;
        MUST(cudaDeviceGetCacheConfig(&preference));
        CHECK(preference == cudaFuncCachePreferNone);
    });
    variant("the flags", [] {
        unsigned flags = cudaDeviceScheduleYield;
        MUST(cudaGetDeviceFlags(&flags));
        CHECK((flags & cudaDeviceScheduleMask) == cudaDeviceScheduleAuto);
    });
    variant("registered host memory", [&] {
        unsupported_unless(registration == cudaSuccess, "registration of host memory");
        CHECK(memory_type_of(registered.data()) == cudaMemoryTypeUnregistered);
    });
}

CLAIM("device.synchronize-covers-all-work",
      .says = "cudaDeviceSynchronize waits for copies and host functions too, and for what other "
              "threads have queued.",
      .sources = {reference("cudaDeviceSynchronize")}, .quick = true)
{
    const DeviceArray<int> source{std::vector{7}};
    const PinnedArray<int> arrived(1);
    const Stream stream{cudaStreamNonBlocking};
    const auto check_waits_for = [&](const char* name, const std::function<void()>& queue_work) {
        variant(name, [&] {
            arrived[0] = 0;
            const Finally finish{[] { cudaDeviceSynchronize(); }};
            keep_busy(stream, 2ms);
            queue_work();
            MUST(cudaDeviceSynchronize());
            CHECK(arrived[0] == 7);
        });
    };
    check_waits_for("a copy", [&] {
        MUST(cudaMemcpyAsync(arrived, source, sizeof(int), cudaMemcpyDeviceToHost, stream));
    });
    check_waits_for("a host function", [&] {
        const auto store = [](void* address) { *static_cast<int*>(address) = 7; };
        MUST(cudaLaunchHostFunc(stream, store, arrived));
    });
    check_waits_for("another thread's kernel",
                    [&] { in_another_thread([&] { storing(arrived, 7).queue(stream); }); });
}
