#include "kit/kit.hpp"

#include <fstream>

// The children here only count GPUs, and open no context.
namespace {

/// As nvidia-smi spells it. Unlike an index, it does not depend on the inherited variables.
std::string uuid_text(int device)
{
    cudaDeviceProp gpu{};
    MUST(cudaGetDeviceProperties(&gpu, device));
    std::string uuid;
    for (const char byte : gpu.uuid.bytes) {
        std::array<char, 3> digits{};
        std::snprintf(digits.data(), digits.size(), "%02x", static_cast<unsigned char>(byte));
        uuid += digits.data();
    }
    for (const std::size_t dash : {8U, 13U, 18U, 23U}) {
        uuid.insert(dash, "-");
    }
    unsupported_unless(find_in(gpu.name, "MIG").empty(), "a whole GPU, not a MIG instance");
    return "GPU-" + uuid;
}

/// In the order of their ordinals.
Lines uuids_visible_with(const std::string& list)
{
    const auto program = [] {
        int count = 0;
        const cudaError_t result = cudaGetDeviceCount(&count);
        std::fprintf(stderr, "cudaGetDeviceCount returned %s\n", cudaGetErrorName(result));
        for (int device = 0; result == cudaSuccess && device < count; ++device) {
            std::puts(uuid_text(device).c_str());
        }
    };
    return run_in_child({{"CUDA_VISIBLE_DEVICES", list}}, program).lines;
}

/// Keeps the UUID, which differs between machines, out of the checks.
std::string what_is_visible_with(const std::string& list)
{
    const Lines visible = uuids_visible_with(list);
    if (visible == Lines{uuid_text(0)}) {
        return "this GPU";
    }
    return visible.empty() ? "no GPU" : "other GPUs";
}

} // namespace

CLAIM("variables.visible-empty",
      .says = "An empty CUDA_VISIBLE_DEVICES hides every GPU, and calls that need one return "
              "cudaErrorNoDevice.",
      .sources = {guide("CUDA Environment Variables"), reference_type("cudaErrorNoDevice")},
      .about = {"cudaSetDevice"}, .kind = Kind::own_process,
      .variables = {{"CUDA_VISIBLE_DEVICES", ""}})
{
    int count = -1;
    observe("cudaGetDeviceCount", cleared(cudaGetDeviceCount(&count)));
    observe("the count that it leaves, given -1", count);
    CHECK_FAILS(cudaSetDevice(0), cudaErrorNoDevice);
}

CLAIM("variables.visible-by-uuid",
      .says = "CUDA_VISIBLE_DEVICES can name a GPU by its UUID, or by a prefix that no other GPU "
              "shares.",
      .sources = {guide("CUDA Environment Variables")}, .quick = true)
{
    const std::string uuid = uuid_text(0);
    variant("the whole UUID", [&] { CHECK(what_is_visible_with(uuid) == "this GPU"); });
    variant("its first 8 digits", [&] {
        const std::string prefix = uuid.substr(0, 12);
        CHECK(what_is_visible_with(CONTROL(prefix, std::string{"GPU-00000000"})) == "this GPU");
    });
}

CLAIM("variables.visible-stops-at-invalid",
      .says =
          "An invalid index in CUDA_VISIBLE_DEVICES hides the GPUs after it, but not those before "
          "it.",
      .sources = {guide("CUDA Environment Variables")})
{
    variant("before -1", [] { CHECK(uuids_visible_with("0,-1").size() == 1); });
    variant("after -1", [] { CHECK(uuids_visible_with(CONTROL("-1,0", "0,-1")).size() == 0); });
    variant("before an index that is too large",
            [] { CHECK(uuids_visible_with("0,999").size() == 1); });
}

CLAIM("variables.visible-sets-order",
      .says = "GPUs get their ordinals in the order in which CUDA_VISIBLE_DEVICES lists them.",
      .sources = {guide("CUDA Environment Variables")}, .needs = {gpu_count >= 2})
{
    const std::string first = uuid_text(0);
    const std::string second = uuid_text(1);
    const std::string list = CONTROL(second + "," + first, first + "," + second);
    const bool is_reversed = uuids_visible_with(list) == Lines{second, first};
    CHECK(is_reversed);
}

CLAIM("variables.order-by-pci",
      .says = "With CUDA_DEVICE_ORDER=PCI_BUS_ID, ordinals rise with the PCI address.",
      .sources = {guide("CUDA Environment Variables")}, .kind = Kind::own_process,
      .needs = {gpu_count >= 2}, .variables = {{"CUDA_DEVICE_ORDER", "PCI_BUS_ID"}})
{
    unsetenv("CUDA_VISIBLE_DEVICES"); // its order would win; no context is opened on any GPU
    int count = 0;
    MUST(cudaGetDeviceCount(&count));
    std::vector<std::array<int, 3>> addresses;
    for (int device = 0; device < count; ++device) {
        cudaDeviceProp gpu{};
        MUST(cudaGetDeviceProperties(&gpu, device));
        addresses.push_back({gpu.pciDomainID, gpu.pciBusID, gpu.pciDeviceID});
    }
    CHECK(std::ranges::is_sorted(addresses));
}

CLAIM("variables.managed-on-device-needs-peers",
      .says = "With CUDA_MANAGED_FORCE_DEVICE_ALLOC=1, a process that uses managed memory gets "
              "cudaErrorInvalidDevice if it uses two GPUs that are not peers.",
      .sources = {guide("CUDA Environment Variables")}, .about = {"cudaMallocManaged"},
      .kind = Kind::own_process,
      .needs = {gpu_count >= 2, attribute(cudaDevAttrManagedMemory) == 1},
      .variables = {{"CUDA_MANAGED_FORCE_DEVICE_ALLOC", "1"}},
      .remark = "The guide does not say which call fails.")
{
    int are_peers = 0;
    MUST(cudaDeviceCanAccessPeer(&are_peers, 0, 1));
    unsupported_unless(are_peers == 0, "first two GPUs that are not peers");
    // Elsewhere and without the variable, since opening it here may be the call that fails.
    run_in_child({{"CUDA_MANAGED_FORCE_DEVICE_ALLOC", "0"}}, [] { open_second_gpu(); });
    MUST(cudaSetDevice(0));
    const ManagedArray<int> on_first(1);
    OwnedDeviceMemory on_second;
    cudaError_t result = cudaSetDevice(1);
    if (result == cudaSuccess) {
        result = cudaMallocManaged(on_second.put(), sizeof(int));
    }
    CHECK_FAILS(result, cudaErrorInvalidDevice);
}

CLAIM("variables.no-driver-version-zero",
      .says = "Where no driver can be loaded, cudaDriverGetVersion succeeds and gives 0.",
      .sources = {reference("cudaDriverGetVersion")}, .kind = Kind::own_process,
      .remark = "An empty libcuda.so.1 on LD_LIBRARY_PATH stands in for a missing driver.")
{
    const ScratchFolder folder;
    std::ofstream{folder.path() + "/libcuda.so.1"}.close();
    const ChildRun child = run_in_child({{"LD_LIBRARY_PATH", folder.path()}}, [] {
        int version = -1;
        const cudaError_t result = cudaDriverGetVersion(&version);
        int count = 0;
        std::printf("%s\n%d\n%s\n", cudaGetErrorName(result), version,
                    cudaGetErrorName(cudaGetDeviceCount(&count)));
    });
    REQUIRE(child.lines.size() == 3);
    CHECK(child.lines.at(0) == "cudaSuccess");
    CHECK(child.lines.at(1) == "0");
    observe("cudaGetDeviceCount", child.lines.at(2));
}
