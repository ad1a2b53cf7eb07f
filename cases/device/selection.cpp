#include "contexts.hpp"

namespace {

Finally default_device_list_afterwards()
{
    return Finally{[] { cleared(cudaSetValidDevices(nullptr, 0)); }};
}

} // namespace

CLAIM("device.count",
      .says = "cudaGetDeviceCount gives the number of GPUs available to the process.",
      .sources = {reference("cudaGetDeviceCount")})
{
    int count = -1;
    MUST(cudaGetDeviceCount(&count));
    CHECK(count == devices_by_driver());
}

CLAIM(
    "device.set-device-bad-ordinal",
    .says = "cudaSetDevice refuses an ordinal outside 0 to count - 1 with cudaErrorInvalidDevice.",
    .sources = {reference("cudaSetDevice")})
{
    auto* const before = current_context();
    check_refuses_bad_ordinals(cudaSetDevice);
    observe("the thread keeps its context", current_context() == before);
}

CLAIM("device.set-device-does-not-wait",
      .says = "cudaSetDevice binds the thread to a GPU without waiting for that GPU's work.",
      .sources = {reference("cudaSetDevice")})
{
    auto* const primary = current_context();
    const Gate gate;
    CUcontext bound = nullptr;
    const auto bind = [&] {
        MUST(cudaSetDevice(0));
        bound = current_context();
    };
    CHECK(gate.while_closed([&] { in_another_thread(bind); }) == Call::returns);
    CHECK(bound == primary);
}

CLAIM("device.get-device", .says = "cudaGetDevice gives the GPU that the calling thread is using.",
      .sources = {reference("cudaGetDevice")})
{
    const auto current = [] {
        int device = -1;
        MUST(cudaGetDevice(&device));
        return device;
    };
    CHECK(current() == 0);
    observe("in a thread that has chosen none", in_another_thread(current));
}

CLAIM("device.choice-is-per-thread",
      .says = "cudaSetDevice changes the current GPU of the calling thread only.",
      .sources = {reference("cudaSetDevice"), reference("cudaGetDevice")},
      .kind = Kind::own_process, .needs = {gpu_count >= 2})
{
    open_second_gpu();
    MUST(cudaSetDevice(0));
    int there = -1;
    in_another_thread([&] {
        MUST(cudaSetDevice(1));
        MUST(cudaGetDevice(&there));
    });
    int here = -1;
    MUST(cudaGetDevice(&here));
    CHECK(there == 1);
    CHECK(here == 0);
}

CLAIM("device.choose-best-match",
      .says = "cudaChooseDevice gives the GPU that comes closest to the properties asked for.",
      .sources = {reference("cudaChooseDevice")})
{
    variant("the properties of a GPU that is present", [] {
        cudaDeviceProp wanted{};
        MUST(cudaGetDeviceProperties(&wanted, 0));
        int chosen = -1;
        MUST(cudaChooseDevice(&chosen, &wanted));
        cudaDeviceProp got{};
        CHECK_SUCCEEDS(cudaGetDeviceProperties(&got, chosen));
        CHECK(std::string{got.name} == std::string{wanted.name});
    });
    variant("a capability that no GPU has", [] {
        cudaDeviceProp wanted{};
        wanted.major = 99;
        int chosen = -1;
        CHECK_SUCCEEDS(cudaChooseDevice(&chosen, &wanted));
        CHECK(chosen >= 0);
        CHECK(chosen < devices_by_driver());
    });
}

CLAIM("device.valid-devices-bad-ordinal",
      .says = "cudaSetValidDevices refuses a list that names a missing GPU with "
              "cudaErrorInvalidDevice.",
      .sources = {reference("cudaSetValidDevices")})
{
    const Finally restore = default_device_list_afterwards();
    check_refuses_bad_ordinals([](int ordinal) { return cudaSetValidDevices(&ordinal, 1); });
}

CLAIM("device.valid-devices-bad-length",
      .says = "cudaSetValidDevices returns cudaErrorInvalidValue if the length exceeds the number "
              "of GPUs, or if the list is null and its length is not 0.",
      .sources = {reference("cudaSetValidDevices")})
{
    const Finally restore = default_device_list_afterwards();
    variant("more entries than GPUs", [] {
        const int length = devices_by_driver() + 1;
        std::vector<int> zeros(static_cast<std::size_t>(length));
        CHECK_FAILS(cudaSetValidDevices(zeros.data(), length), cudaErrorInvalidValue);
    });
    variant("null, of length 1",
            [] { CHECK_FAILS(cudaSetValidDevices(nullptr, 1), cudaErrorInvalidValue); });
    variant("null, of length 0", [] { CHECK_SUCCEEDS(cudaSetValidDevices(nullptr, 0)); });
}

CLAIM("device.valid-devices-too-late",
      .says = "Once the runtime has done work on a GPU, cudaSetValidDevices fails with "
              "cudaErrorSetOnActiveProcess.",
      .sources = {reference_type("cudaErrorSetOnActiveProcess"), reference("cudaSetValidDevices")},
      .errata = {
          {.kind = ErratumKind::implied,
           .correction = "Only the description of the error code says so; the function does not "
                         "list that code. The call succeeds after memory has been allocated.",
           .seen = {{"default", "cudaSuccess"}}}})
{
    const Finally restore = default_device_list_afterwards();
    const DeviceValue<int> work;
    int first = 0;
    CHECK_FAILS(cudaSetValidDevices(&first, 1), cudaErrorSetOnActiveProcess);
}

CLAIM("device.valid-devices-priority",
      .says = "A thread that chooses no GPU gets the first that works from the list given to "
              "cudaSetValidDevices.",
      .sources = {reference("cudaSetValidDevices")}, .kind = Kind::own_process,
      .needs = {gpu_count >= 2})
{
    run_in_child([] { open_second_gpu(); }); // here it would make the choice
    std::array second_then_first{1, 0};
    MUST(cudaSetValidDevices(second_then_first.data(), 2));
    const DeviceValue<int> work;
    int device = -1;
    MUST(cudaGetDevice(&device));
    CHECK(device == 1);
}

CLAIM("device.init-bad-ordinal",
      .says = "cudaInitDevice refuses the ordinal of a missing GPU with cudaErrorInvalidDevice.",
      .sources = {reference("cudaInitDevice")})
{
    check_refuses_bad_ordinals([](int ordinal) { return cudaInitDevice(ordinal, 0, 0); });
}
