#include "kit/gpu/ptx_runner.hpp"

#include "kit/check.hpp"
#include "kit/gpu/handles.hpp"
#include "kit/gpu/image.hpp"
#include "kit/gpu/memory.hpp"
#include "kit/host.hpp"
#include "kit/ptx/assembler.hpp"
#include "kit/ptx/edges.hpp"
#include "kit/ptx/sets.hpp"
#include "kit/ptx/writer.hpp"

#include <algorithm>
#include <atomic>
#include <thread>

namespace cuconform::kit::ptx {
namespace {

OwnedModule loaded(const std::string& code, Route route)
{
    std::string image = code;
    if (route == Route::stored) {
        image = stored_cubin(code, gpu_architecture());
    } else if (route == Route::ptxas || route == Route::plain_ptxas) {
        image = fresh_cubin(code, gpu_architecture(), route == Route::ptxas);
    }
    CUjit_option level = CU_JIT_OPTIMIZATION_LEVEL;
    void* zero = nullptr;
    OwnedModule module;
    MUST(cuModuleLoadDataEx(module.put(), image.c_str(), route == Route::plain_jit ? 1 : 0, &level,
                            &zero));
    return module;
}

void launch(CUmodule module, const std::string& name, unsigned blocks, unsigned block_size,
            std::array<const Bits*, 2> addresses)
{
    CUfunction kernel = nullptr;
    MUST(cuModuleGetFunction(&kernel, module, name.c_str()));
    std::array<void*, 2> parameters{static_cast<void*>(addresses.data()),
                                    static_cast<void*>(&addresses[1])};
    MUST(cuLaunchKernel(kernel, blocks, 1, 1, block_size, 1, 1, 0, nullptr, parameters.data(),
                        nullptr));
}

std::vector<Bits> results_of_module(std::span<const Chain> chains, Route route, const Bits* inputs)
{
    constexpr unsigned block_size = 128;
    const OwnedModule module = loaded(module_of(chains, gpu_architecture()), route);
    const DeviceArray<Bits> results(chains.size() * threads);
    for (std::size_t first = 0; first < chains.size(); first += chains_per_kernel) {
        launch(module, text("chains", first / chains_per_kernel), threads / block_size, block_size,
               {inputs, results.data() + (first * threads)});
    }
    return results.read();
}

std::vector<Mistake> judged(std::span<const Chain> chains, std::vector<Bits> results,
                            Sabotage sabotage)
{
    for (Bits& result : results) {
        result ^= sabotage.of_result ? 1 : 0;
    }
    std::vector<Mistake> mistakes;
    for (std::size_t at = 0; at < chains.size(); ++at) {
        const Chain& model = chains[sabotage.of_model ? (at + 1) % chains.size() : at];
        if (auto mistake = mistake_in(model, std::span{results}.subspan(at * threads, threads))) {
            mistakes.push_back(std::move(*mistake));
        }
    }
    return mistakes;
}

} // namespace

std::vector<Mistake> mistakes_in(const std::vector<Chain>& chains, Route route, Sabotage sabotage)
{
    const DeviceArray<Bits> inputs(all_inputs());
    const std::vector<std::span<const Chain>> modules = in_modules(chains);
    std::vector<std::vector<Mistake>> by_module(modules.size());
    std::atomic<std::size_t> next{0};
    const std::size_t cores = std::clamp(std::thread::hardware_concurrency(), 1U, 8U);
    in_threads(static_cast<unsigned>(std::min(cores, modules.size())), [&](unsigned /*thread*/) {
        MUST(cudaSetDevice(0));
        for (std::size_t at = next++; at < modules.size(); at = next++) {
            by_module[at] =
                judged(modules[at], results_of_module(modules[at], route, inputs), sabotage);
        }
    });
    std::vector<Mistake> mistakes;
    for (std::vector<Mistake>& some : by_module) {
        std::ranges::move(some, std::back_inserter(mistakes));
    }
    return mistakes;
}

Bits result_of(const Program& program, Route route)
{
    const DeviceArray<Bits> memory(program.memory);
    const OwnedModule module = loaded(module_of(program, gpu_architecture()), route);
    launch(module, "kernel", 1, 1, {memory.data()});
    return memory.read().front();
}

} // namespace cuconform::kit::ptx
