#include "commands/run/usage/words.hpp"

#include "base/text/strings.hpp"

#include <fmt/format.h>

#include <array>

namespace cuconform::run {
namespace {

using NamePair = std::pair<std::string_view, std::string_view>;

/// The headers' templates and macros lead from the first to the second.
constexpr auto reroutes = std::to_array<NamePair>({
    {"cudaMallocHost", "cudaHostAlloc"},
    {"cudaMallocAsync", "cudaMallocFromPoolAsync"},
    {"cudaEventCreate", "cudaEventCreateWithFlags"},
    {"cudaLaunchKernelEx", "cudaLaunchKernelExC"},
    {"cudaPushCallConfiguration", "cudaLaunchKernel"},
    {"cudaOccupancyMaxPotentialBlockSize", "cudaFuncGetAttributes"},
    {"cudaOccupancyMaxPotentialBlockSize",
     "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags"},
    {"cudaOccupancyMaxActiveBlocksPerMultiprocessor",
     "cudaOccupancyMaxActiveBlocksPerMultiprocessorWithFlags"},
    {"cuGraphInstantiate", "cuGraphInstantiateWithFlags"},
});

constexpr auto starts_of_libraries = std::to_array<NamePair>({{"cublas", "cuBLAS"},
                                                              {"cudnn", "cuDNN"},
                                                              {"cufft", "cuFFT"},
                                                              {"curand", "cuRAND"},
                                                              {"cusolver", "cuSOLVER"},
                                                              {"cusparse", "cuSPARSE"},
                                                              {"nccl", "NCCL"}});

/// Code that is made or loaded at run time is a kernel too.
bool implies_kernels(std::string_view name)
{
    return std::ranges::any_of(std::array{"Launch", "ModuleLoad", "LibraryLoad", "KernelNode"},
                               [&](const char* part) { return contains(name, part); }) &&
           !contains(name, "HostFunc") && !contains(name, "Error") &&
           !contains(name, "GraphLaunch");
}

} // namespace

bool is_name_of_cuda(std::string_view word)
{
    const std::size_t length = word.starts_with("cuda") ? 4 : 2;
    return word.starts_with("cu") && word.size() > length + 2 && word[length] >= 'A' &&
           word[length] <= 'Z';
}

std::string_view without_suffixes(std::string_view symbol)
{
    symbol.remove_prefix(symbol.starts_with("__") ? 2 : 0);
    return symbol.substr(0, symbol.find('_'));
}

void note_name(Usage& usage, std::string_view word)
{
    const std::string_view name = without_suffixes(word);
    if (!is_name_of_cuda(name) || !usage.names.emplace(name).second) {
        return;
    }
    usage.has_kernels = usage.has_kernels || implies_kernels(name);
    for (const auto& [from, to] : reroutes) {
        if (from == name) {
            usage.names.emplace(to);
            usage.has_kernels = usage.has_kernels || implies_kernels(to);
        }
    }
}

void note_library(Usage& usage, std::string_view word)
{
    for (const auto& [start, library] : starts_of_libraries) {
        if (word.starts_with(start)) {
            usage.libraries.emplace(library);
        }
    }
}

Usage usage_in_source(std::string_view text)
{
    Usage usage{.sources = 1};
    std::string_view last_word;
    for_each_word(text, [&](std::string_view word) {
        const std::string_view before{text.begin(), word.begin()};
        const std::string_view after = text.substr(before.size() + word.size());
        note_name(usage, word);
        note_library(usage, word);
        if (before.ends_with('.') || before.ends_with("->")) {
            usage.fields.emplace(word);
        }
        if (is_one_of(last_word, "import from") &&
            is_one_of(word, "torch cupy numba triton jax tensorflow pycuda")) {
            usage.libraries.emplace(word);
        }
        if (is_one_of(word, "__global__ __device__") || word.starts_with("nvrtc")) {
            usage.has_kernels = true;
        }
        // These are templates, so their kernels and calls become the program's own.
        if (is_one_of(word, "thrust cub cutlass cuda") && after.starts_with("::") &&
            !before.ends_with("::")) {
            usage.has_kernels = true;
            usage.whole_runtime = fmt::format("it uses the templates of {}::", word);
        }
        last_word = word;
    });
    if (contains(text, "<<<") && contains(text, ">>>")) {
        note_name(usage, "cudaLaunchKernel");
    }
    return usage;
}

} // namespace cuconform::run
