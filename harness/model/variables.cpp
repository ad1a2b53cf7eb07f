#include "model/variables.hpp"

#include <algorithm>

namespace cuconform::model {
namespace {

bool is_listed(const std::string& name, const std::vector<std::string>& names)
{
    return std::ranges::find(names, name) != names.end();
}

/// These say which GPU to use and how much of it, or where things are.
bool is_left_to_the_user(const std::string& name)
{
    static const std::vector<std::string> names{
        "CUDA_AUTO_BOOST",
        "CUDA_CACHE_PATH",
        "CUDA_DEVICE_ORDER",
        "CUDA_DISABLE_PERF_BOOST",
        "CUDA_HOME",
        "CUDA_INJECTION64_PATH",
        "CUDA_MPS_ACTIVE_THREAD_PERCENTAGE",
        "CUDA_MPS_CLIENT_PRIORITY",
        "CUDA_MPS_ENABLE_PER_CTX_DEVICE_MULTIPROCESSOR_PARTITIONING",
        "CUDA_MPS_LOG_DIRECTORY",
        "CUDA_MPS_PINNED_DEVICE_MEM_LIMIT",
        "CUDA_MPS_PIPE_DIRECTORY",
        "CUDA_PATH",
        "CUDA_VERSION",
        "CUDA_VISIBLE_DEVICES"};
    return is_listed(name, names);
}

} // namespace

const std::vector<std::string>& disturbing_variables()
{
    static const std::vector<std::string> names{
        "CUDA_BINARY_LOADER_THREAD_COUNT",
        "CUDA_CACHE_DISABLE",
        "CUDA_CACHE_MAXSIZE",
        "CUDA_COREDUMP_FILE",
        "CUDA_COREDUMP_GENERATION_FLAGS",
        "CUDA_COREDUMP_PIPE",
        "CUDA_COREDUMP_SHOW_PROGRESS",
        "CUDA_DEVICE_DEFAULT_PERSISTING_L2_CACHE_PERCENTAGE_LIMIT",
        "CUDA_DEVICE_MAX_CONNECTIONS",
        "CUDA_DEVICE_MAX_COPY_CONNECTIONS",
        "CUDA_DEVICE_WAITS_ON_EXCEPTION",
        "CUDA_DISABLE_JIT",
        "CUDA_DISABLE_PTX_JIT",
        "CUDA_ENABLE_COREDUMP_ON_EXCEPTION",
        "CUDA_ENABLE_CPU_COREDUMP_ON_EXCEPTION",
        "CUDA_ENABLE_LIGHTWEIGHT_COREDUMP",
        "CUDA_ENABLE_USER_TRIGGERED_COREDUMP",
        "CUDA_FORCE_JIT",
        "CUDA_FORCE_PRELOAD_LIBRARIES",
        "CUDA_FORCE_PTX_JIT",
        "CUDA_GRAPHS_USE_NODE_PRIORITY",
        "CUDA_LAUNCH_BLOCKING",
        "CUDA_LOG_FILE",
        "CUDA_MANAGED_FORCE_DEVICE_ALLOC",
        "CUDA_MODULE_DATA_LOADING",
        "CUDA_MODULE_LOADING",
        "CUDA_SCALE_LAUNCH_QUEUES"};
    return names;
}

Variables disturbances_in(const Environment& environment)
{
    Variables variables = environment.variables;
    std::erase_if(variables, [&](const auto& variable) {
        const auto& [name, value] = variable;
        return !is_listed(name, disturbing_variables()) ||
               is_listed(name, environment.unset_variables) || is_listed(value, {"", "0", "LAZY"});
    });
    return variables;
}

void hide_unknown_values(Variables& variables)
{
    for (auto& [name, value] : variables) {
        if (name.starts_with("CUDA_") && !is_listed(name, disturbing_variables()) &&
            !is_left_to_the_user(name)) {
            value = "(not stored)";
        }
    }
}

} // namespace cuconform::model
