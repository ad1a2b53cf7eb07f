#include "model/environment.hpp"

#include "model/variables.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cctype>
#include <filesystem>

namespace cuconform::model {
namespace {

constexpr std::size_t longest_slug = 48;
constexpr std::size_t uuid_digits_in_folder = 8;

std::string slug(std::string_view text)
{
    std::string result;
    for (const char byte : text.substr(0, longest_slug)) {
        const auto character = static_cast<unsigned char>(byte);
        const bool is_inner_mark = (byte == '.' || byte == '_') && !result.empty();
        if (std::isalnum(character) != 0 || is_inner_mark) {
            result += static_cast<char>(std::tolower(character));
        } else if (!result.empty() && result.back() != '-') {
            result += '-';
        }
    }
    if (result.ends_with('-')) {
        result.pop_back();
    }
    return result.empty() ? unknown : result;
}

std::string_view without_prefix(std::string_view text, std::string_view prefix)
{
    return text.starts_with(prefix) ? text.substr(prefix.size()) : text;
}

std::string to_string(const Variables& variables)
{
    std::string text;
    for (const auto& [name, value] : variables) {
        text += fmt::format("{}{}={}", text.empty() ? "" : " ", name, value);
    }
    return text.empty() ? none : text;
}

} // namespace

std::vector<Fact> facts_of(const Environment& environment)
{
    return {
        {"GPU", environment.gpu},
        {"Architecture", environment.architecture},
        {"GPU UUID", environment.gpu_uuid.empty() ? none : environment.gpu_uuid},
        {"Visible GPUs", std::to_string(environment.gpu_count)},
        {"PCIe link", environment.pcie_link},
        {"Driver", environment.driver},
        {"Driver's CUDA version", environment.driver_cuda},
        {"libcuda", environment.libcuda},
        {"Kernel module", environment.kernel_module},
        {"Toolkit", environment.toolkit},
        {"cudart", environment.cudart},
        {"nvcc", environment.nvcc},
        {"Host compiler", environment.host_compiler},
        {"Built for", environment.built_for},
        {"Host", environment.host},
        {"Operating system", environment.os},
        {"Linux kernel", environment.linux_kernel},
        {"CPU", environment.cpu},
        {"Container", environment.container},
        {"Hypervisor", environment.hypervisor},
        {"CUDA variables", to_string(environment.variables)},
        {"Set by cuconform", to_string(environment.harness_variables)},
        {"Unset by cuconform",
         environment.unset_variables.empty()
             ? none
             : fmt::format("{}", fmt::join(environment.unset_variables, " "))},
        {"cuconform", environment.cuconform_version},
        {"Commit", environment.cuconform_commit},
    };
}

std::string title_of(const Environment& environment)
{
    if (environment.architecture == none) {
        return fmt::format("No GPU, toolkit {}", environment.toolkit);
    }
    return fmt::format("{}, driver {}, toolkit {}", environment.gpu, environment.driver,
                       environment.toolkit);
}

bool has_gpu(const Environment& environment)
{
    return !environment.gpu_uuid.empty() || environment.gpu != none;
}

Environment anonymous(Environment environment)
{
    environment.host = unknown;
    environment.gpu_uuid.clear();
    environment.libcuda = std::filesystem::path{environment.libcuda}.filename();
    environment.variables = disturbances_in(environment);
    std::erase_if(environment.variables, [](const auto& variable) {
        return variable.first.ends_with("_FILE") || variable.first.ends_with("_PIPE");
    });
    environment.harness_variables.clear();
    environment.unset_variables.clear();
    for (const char* name :
         {"cudaDevAttrPciBusId", "cudaDevAttrPciDeviceId", "cudaDevAttrPciDomainId",
          "cudaDevAttrHostNumaId", "cudaDevAttrNumaId"}) {
        environment.attributes.erase(name);
    }
    return environment;
}

std::string folder_of(const Environment& environment)
{
    const std::string toolkit = slug(environment.toolkit);
    if (!has_gpu(environment)) {
        return fmt::format("{}/no-gpu_cuda-{}", slug(environment.architecture), toolkit);
    }
    const std::string_view digits =
        without_prefix(without_prefix(environment.gpu_uuid, "GPU-"), "MIG-");
    return fmt::format("{}/{}_driver-{}_cuda-{}{}", slug(environment.architecture),
                       slug(without_prefix(environment.gpu, "NVIDIA ")), slug(environment.driver),
                       toolkit,
                       digits.empty() ? "" : "_" + slug(digits.substr(0, uuid_digits_in_folder)));
}

} // namespace cuconform::model
