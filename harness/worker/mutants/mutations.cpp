#include "worker/mutants/mutations.hpp"

#include "worker/mutants/gpu/deferred_clean_up.hpp"

#include <cuda_runtime_api.h>

#include <algorithm>

namespace cuconform::mutants {
namespace {

bool returns_code(const Signature& function)
{
    return function.returns_code();
}

bool is_number_output(const Parameter& parameter)
{
    constexpr std::array types{"int*", "unsigned int*", "size_t*", "float*"};
    return std::ranges::count(types, parameter.type) > 0 ||
           (parameter.type.starts_with("enum ") && parameter.type.ends_with('*'));
}

/// Whether the caller would be left without an object, an address or a reference that it relies on.
bool provides(const Signature& function)
{
    return adds_node(function) || gives_address(function) ||
           function.is_one_of({"cudaGraphClone", "cudaStreamEndCapture", "cudaHostAlloc"}) ||
           function.name_has({"Create", "Malloc", "Instantiate", "Load", "Open", "Import", "Retain",
                              "RegisterCallback", "RegisterAsync", "Mapped", "UnifiedFunction"});
}

bool can_be_skipped(const Signature& function)
{
    return function.returns_code() &&
           (function.is_of_driver() ? is_safe_to_skip_in_driver(function) : !provides(function)) &&
           !function.name_has({"Synchronize"}); // see does-not-wait
}

void do_nothing(const Call& call)
{
    const Signature& function = call.signature();
    if (function.is_one_of({"cudaFreeAsync", "cuMemFreeAsync"})) {
        defer_async_free(call);
    } else if (function.is_one_of({"cuMemUnmap", "cuMemAddressFree"})) {
        defer_release_of_range(call);
    } else if (function.name_has({"cudaFree", "cuMemFree", "cuMemRelease", "Destroy", "Unregister",
                                  "Unload", "Close"}) &&
               function.parameters().size() == 1 &&
               !function.is_one_of(
                   {"cudaGraphDestroyNode", "cuGraphDestroyNode"})) { // it goes with its graph
        defer_release(call);
    }
}

void swallow_error(const Call& call)
{
    call.proceed();
    if (std::exchange(call.code(), cudaSuccess) != cudaSuccess &&
        !call.signature().is_of_driver()) {
        cudaGetLastError();
    }
}

void return_another_error(const Call& call)
{
    call.proceed();
    if (call.code() != cudaSuccess) {
        call.code() = call.code() == cudaErrorUnknown ? cudaErrorInvalidValue : cudaErrorUnknown;
    }
}

/// In the others, such a pointer is an input or an array.
bool gives_number(const Signature& function)
{
    return function.returns_code() &&
           function.name_has({"Get", "Can", "Elapsed", "Occupancy", "Is"}) &&
           !function.name_has({"MemRangeGetAttributes"}) &&
           std::ranges::any_of(function.parameters(), is_number_output);
}

template <class Number>
void spoil(Number* output, Number for_zero)
{
    if (output != nullptr) {
        *output = *output == 0 ? for_zero : *output / 2;
    }
}

void spoil_output(const Call& call)
{
    call.proceed();
    const std::vector<Parameter>& parameters = call.signature().parameters();
    for (std::size_t at = 0; at < parameters.size() && call.code() == cudaSuccess; ++at) {
        if (parameters[at].type == "size_t*") {
            spoil(call.argument<std::size_t*>(at), std::size_t{0});
        } else if (parameters[at].type == "float*") {
            spoil(call.argument<float*>(at), 1.0F);
        } else if (is_number_output(parameters[at])) {
            spoil(call.argument<int*>(at), call.signature().name_has({"Count"}) ? 0 : 1);
        }
    }
}

bool is_overstatable(const Parameter& parameter)
{
    return parameter.type == "int*" || parameter.type == "unsigned int*";
}

void overstate_output(const Call& call)
{
    call.proceed();
    const std::vector<Parameter>& parameters = call.signature().parameters();
    for (std::size_t at = 0; at < parameters.size() && call.code() == cudaSuccess; ++at) {
        if (is_overstatable(parameters[at]) && call.argument<int*>(at) != nullptr) {
            ++*call.argument<int*>(at);
        }
    }
}

} // namespace

bool adds_node(const Signature& function)
{
    return function.find("cudaGraphNode_t*", function.is_of_driver() ? "phGraphNode" : "pGraphNode")
        .has_value();
}

bool gives_address(const Signature& function)
{
    return function.is_one_of(
        {"cudaGetSymbolAddress", "cudaHostGetDevicePointer", "cudaLibraryGetGlobal",
         "cudaLibraryGetManaged", "cudaIpcOpenMemHandle", "cudaMemPoolImportPointer",
         "cuModuleGetGlobal", "cuMemHostGetDevicePointer", "cuLibraryGetGlobal",
         "cuLibraryGetManaged", "cuIpcOpenMemHandle", "cuMemPoolImportPointer"});
}

std::span<const Mutation> generic_mutations()
{
    static constexpr std::array mutations{
        Mutation{"does-nothing", can_be_skipped, do_nothing},
        Mutation{"swallows-the-error", returns_code, swallow_error, true},
        Mutation{"returns-another-error", returns_code, return_another_error, true},
        Mutation{"spoils-an-output", gives_number, spoil_output},
        Mutation{"overstates-an-output",
                 [](const Signature& function) {
                     return gives_number(function) &&
                            std::ranges::any_of(function.parameters(), is_overstatable);
                 },
                 overstate_output},
    };
    return mutations;
}

std::vector<Mutation> mutations_of(const Signature& function)
{
    const std::array families{
        generic_mutations(),     mutations_of_arguments(),  mutations_of_order(),
        mutations_of_memory(),   mutations_of_answers(),    mutations_of_graphs(),
        mutations_of_textures(), mutations_of_driver_api(), mutations_of_scale()};
    std::vector<Mutation> mutations;
    for (const std::span<const Mutation> family : families) {
        std::ranges::copy_if(family, std::back_inserter(mutations),
                             [&](const Mutation& mutation) { return mutation.fits(function); });
    }
    return mutations;
}

} // namespace cuconform::mutants
