#include "worker/gpu/driver_facts.hpp"

#include "kit/compile.hpp"
#include "kit/gpu/libcuda.hpp"
#include "kit/nvcc.hpp"
#include "worker/build_facts.hpp"

#include <cuda_runtime_api.h>
#include <dlfcn.h>
#include <fmt/format.h>
#include <link.h>

#include <filesystem>
#include <memory>

namespace cuconform::worker {
namespace {

/// NVML comes with the driver, so it is looked up at run time and may be missing.
class Nvml {
public:
    Nvml() : is_ready_{call("nvmlInit_v2")} {}
    Nvml(const Nvml&) = delete;
    Nvml& operator=(const Nvml&) = delete;
    Nvml(Nvml&&) = delete;
    Nvml& operator=(Nvml&&) = delete;

    ~Nvml()
    {
        if (is_ready_) {
            call("nvmlShutdown");
        }
    }

    /// Whether the function exists and succeeds.
    template <class... Arguments>
    bool call(const char* name, Arguments... arguments) const // NOLINT(modernize-use-nodiscard)
    {
        void* const function = library_ ? dlsym(library_.get(), name) : nullptr;
        return function != nullptr &&
               reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) == 0;
    }

private:
    std::unique_ptr<void, int (*)(void*)> library_{
        dlopen("libnvidia-ml.so.1", RTLD_LAZY | RTLD_NODELETE), dlclose};
    bool is_ready_;
};

std::string version_by_nvml()
{
    std::array<char, 96> version{};
    return Nvml{}.call("nvmlSystemGetDriverVersion", version.data(), unsigned{version.size()})
               ? version.data()
               : model::unknown;
}

} // namespace

void describe_driver(model::Environment& environment)
{
    int version = 0;
    if (cudaDriverGetVersion(&version) == cudaSuccess && version != 0) {
        environment.driver_cuda = kit::cuda_version_name(version);
    }
    void* const libcuda = kit::detail::libcuda();
    const link_map* loaded = nullptr;
    if (libcuda == nullptr || dlinfo(libcuda, RTLD_DI_LINKMAP, static_cast<void*>(&loaded)) != 0) {
        return;
    }
    environment.libcuda = std::filesystem::weakly_canonical(loaded->l_name);
    // WSL's libcuda.so.1.1 names no driver version.
    const std::string in_name = kit::find_in(environment.libcuda, R"(\.so\.(\d{3,}\.[\d.]+)$)");
    environment.driver = in_name.empty() ? version_by_nvml() : in_name;
}

std::string pcie_link(const std::string& bus_id)
{
    const Nvml nvml;
    void* device = nullptr;
    unsigned generation = 0;
    unsigned width = 0;
    const bool is_known = nvml.call("nvmlDeviceGetHandleByPciBusId_v2", bus_id.c_str(), &device) &&
                          nvml.call("nvmlDeviceGetMaxPcieLinkGeneration", device, &generation) &&
                          nvml.call("nvmlDeviceGetCurrPcieLinkWidth", device, &width);
    return is_known ? fmt::format("Gen {} x{}", generation, width) : model::unknown;
}

} // namespace cuconform::worker
