// Mutations that overlook an argument, or part of one.
#include "worker/mutants/mutations.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>

namespace cuconform::mutants {
namespace {

constexpr const char* copy_in_3d = "const struct cudaMemcpy3DParms*";
constexpr const char* peer_copy_in_3d = "const struct cudaMemcpy3DPeerParms*";
constexpr const char* memset_of_node = "const struct cudaMemsetParams*";

bool is_offset(const Parameter& parameter)
{
    return parameter.type == "size_t" && parameter.name.find("ffset") != std::string::npos;
}

bool is_copy_in_3d(const Signature& function)
{
    return function.find(copy_in_3d) || function.find(peer_copy_in_3d);
}

template <class Change>
void change_copy_in_3d(const Call& call, Change change)
{
    if (call.signature().find(copy_in_3d)) {
        call.proceed_with_changed<cudaMemcpy3DParms>(copy_in_3d, change);
    } else {
        call.proceed_with_changed<cudaMemcpy3DPeerParms>(peer_copy_in_3d, change);
    }
}

void ignore_offsets(const Call& call)
{
    if (is_copy_in_3d(call.signature())) {
        change_copy_in_3d(call, [](auto& copy) { copy.srcPos = copy.dstPos = {}; });
        return;
    }
    for (const Parameter& parameter : call.signature().parameters()) {
        if (is_offset(parameter)) {
            call.argument<std::size_t>(parameter.type, parameter.name) = 0;
        }
    }
    call.proceed();
}

bool can_stop_short(const Signature& function)
{
    return function.name_has({"Memcpy", "Memset", "Advise", "Prefetch", "Discard", "MemRange"}) &&
           has_length(function);
}

void ignore_value(const Call& call)
{
    const Signature& function = call.signature();
    if (function.find("unsigned char")) {
        call.proceed_with_zero<unsigned char>("unsigned char");
    } else if (function.find("unsigned short")) {
        call.proceed_with_zero<unsigned short>("unsigned short");
    } else if (function.find(memset_of_node)) {
        call.proceed_with_changed<cudaMemsetParams>(memset_of_node,
                                                    [](auto& set) { set.value = 0; });
    } else if (function.find("int", "value")) {
        call.proceed_with_zero<int>("int", "value");
    } else {
        call.proceed_with_zero<unsigned>("unsigned int"); // or the default of a condition
    }
}

/// Under other flags a stream could wait for a value for ever.
bool can_ignore_flags(const Signature& function)
{
    return (function.find("unsigned int", "flags") || function.find("unsigned int", "Flags") ||
            function.find("unsigned long long", "flags")) &&
           !function.name_has({"WaitValue", "BatchMemOp"});
}

void ignore_flags(const Call& call)
{
    const Signature& function = call.signature();
    if (function.find("unsigned long long", "flags")) {
        call.proceed_with_zero<unsigned long long>("unsigned long long", "flags");
        return;
    }
    const bool is_managed = function.is_one_of({"cudaMallocManaged", "cuMemAllocManaged"});
    const char* const name = function.find("unsigned int", "Flags") ? "Flags" : "flags";
    call.argument<unsigned>("unsigned int", name) = is_managed ? cudaMemAttachGlobal : 0;
    call.proceed();
}

constexpr const char* launch_configuration = "const cudaLaunchConfig_t*";

void ignore_shared_size(const Call& call)
{
    if (call.signature().find(launch_configuration)) {
        call.proceed_with_changed<cudaLaunchConfig_t>(
            launch_configuration, [](auto& launch) { launch.dynamicSmemBytes = 0; });
    } else {
        call.proceed_with_zero<std::size_t>("size_t", "dynamicSMemSize");
    }
}

const char* callback_type_of(const Signature& function)
{
    for (const char* type : {"cudaHostFn_t", "cudaStreamCallback_t", "cudaLogsCallback_t"}) {
        if (function.find(type)) {
            return type;
        }
    }
    return nullptr;
}

void forget_callback(const Call& call)
{
    // None of them returns a value, and a function may ignore the arguments that it is given.
    auto& callback = call.argument<void (*)()>(callback_type_of(call.signature()));
    if (callback != nullptr) {
        callback = [] {};
    }
    call.proceed();
}

} // namespace

std::span<const Mutation> mutations_of_arguments()
{
    static constexpr std::array mutations{
        Mutation{"ignores-the-offset",
                 [](const Signature& function) {
                     return function.name_has({"Memcpy"}) &&
                            (is_copy_in_3d(function) ||
                             std::ranges::any_of(function.parameters(), is_offset));
                 },
                 ignore_offsets},
        Mutation{"stops-short", can_stop_short, stop_short},
        Mutation{"ignores-the-value",
                 [](const Signature& function) {
                     return (function.name_has({"Memset"}) && function.find("int", "value")) ||
                            function.name_has({"cuMemset"}) || function.find(memset_of_node) ||
                            function.find("unsigned int", "defaultLaunchValue");
                 },
                 ignore_value},
        Mutation{"ignores-the-flags", can_ignore_flags, ignore_flags},
        Mutation{
            "ignores-the-priority",
            [](const Signature& function) { return function.find("int", "priority").has_value(); },
            [](const Call& call) { call.proceed_with_zero<int>("int", "priority"); }},
        Mutation{"ignores-the-level",
                 [](const Signature& function) {
                     return function.is_one_of({"cudaGetMipmappedArrayLevel", "cudaArrayGetPlane",
                                                "cuMipmappedArrayGetLevel", "cuArrayGetPlane"});
                 },
                 [](const Call& call) { call.proceed_with_zero<unsigned>("unsigned int"); }},
        Mutation{"ignores-the-attributes",
                 [](const Signature& function) {
                     return function.find(launch_configuration).has_value();
                 },
                 [](const Call& call) {
                     call.proceed_with_changed<cudaLaunchConfig_t>(
                         launch_configuration, [](auto& launch) { launch.numAttrs = 0; });
                 }},
        Mutation{"ignores-the-shared-size",
                 [](const Signature& function) {
                     return function.name_has({"Occupancy"}) &&
                            (function.find(launch_configuration) ||
                             function.find("size_t", "dynamicSMemSize"));
                 },
                 ignore_shared_size},
        Mutation{"forgets-the-callback",
                 [](const Signature& function) { return callback_type_of(function) != nullptr; },
                 forget_callback},
    };
    return mutations;
}

} // namespace cuconform::mutants
