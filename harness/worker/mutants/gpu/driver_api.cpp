// Mutations of what only the driver API has.
#include "kit/gpu/libcuda.hpp"
#include "worker/mutants/mutations.hpp"

#include <algorithm>
#include <vector>

/// The function in libcuda, which this library does not link.
#define REAL(function)                                                                             \
    reinterpret_cast<decltype(&(function))>(kit::detail::find_in_libcuda(#function))

namespace cuconform::mutants {
namespace {

void ignore_placement(const Call& call)
{
    call.argument<std::size_t>("size_t", "alignment") = 0;
    call.proceed_with_zero<CUdeviceptr>("CUdeviceptr", "addr");
}

void ignore_physical_properties(const Call& call)
{
    call.proceed_with_changed<CUmemAllocationProp>("const CUmemAllocationProp*", [](auto& memory) {
        memory.requestedHandleTypes = CU_MEM_HANDLE_TYPE_NONE;
        memory.allocFlags.gpuDirectRDMACapable = 0;
    });
}

void map_other_memory(const Call& call)
{
    auto& handle = call.argument<CUmemGenericAllocationHandle>("CUmemGenericAllocationHandle");
    const auto bytes = call.argument<std::size_t>("size_t", "size");
    CUmemAllocationProp properties{}; // NOLINT(*-enum-default-initialization): set next
    CUmemGenericAllocationHandle other = 0;
    if (bytes > std::size_t{64} << 20U ||
        REAL(cuMemGetAllocationPropertiesFromHandle)(&properties, handle) != CUDA_SUCCESS ||
        REAL(cuMemCreate)(&other, bytes, &properties, 0) != CUDA_SUCCESS) {
        call.proceed();
        return;
    }
    handle = other;
    call.proceed();
    REAL(cuMemRelease)(other); // the mapping keeps it alive
}

void grant_all_access(const Call& call)
{
    auto& asked = call.argument<const CUmemAccessDesc*>("const CUmemAccessDesc*");
    std::vector<CUmemAccessDesc> granted;
    if (asked != nullptr) {
        granted.assign(asked, asked + call.argument<std::size_t>("size_t", "count"));
        for (CUmemAccessDesc& each : granted) {
            each.flags = CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
        }
        asked = granted.data();
    }
    call.proceed();
    asked = nullptr;
}

void map_tiles_at_the_start(const Call& call)
{
    auto& asked = call.argument<CUarrayMapInfo*>(0);
    std::vector<CUarrayMapInfo> entries(asked, asked + call.argument<unsigned>(1));
    for (CUarrayMapInfo& entry : entries) {
        entry.offset = 0;
    }
    asked = entries.data();
    call.proceed();
    asked = nullptr;
}

const char* option_count_of(const Signature& function)
{
    return function.name_has({"Library"}) ? "numJitOptions" : "numOptions";
}

/// What lies beyond the tensor is filled in, so a load still moves as many bytes.
void narrow_tensor(const Call& call)
{
    auto& sizes = call.argument<const cuuint64_t*>("const cuuint64_t*", "globalDim");
    const auto rank = call.argument<cuuint32_t>("cuuint32_t", "tensorRank");
    std::array<cuuint64_t, 5> narrower{};
    if (sizes != nullptr && rank <= narrower.size()) {
        std::copy_n(sizes, rank, narrower.begin());
        narrower[0] -= narrower[0] / 2;
        sizes = narrower.data();
    }
    call.proceed();
    sizes = nullptr;
}

void take_every_sm(const Call& call)
{
    CUdevResource all{};
    if (REAL(cuDeviceGetDevResource)(0, &all, CU_DEV_RESOURCE_TYPE_SM) != CUDA_SUCCESS) {
        call.proceed();
    } else if (call.signature().is_one_of({"cuGreenCtxCreate"})) {
        REAL(cuDevResourceGenerateDesc)(&call.argument<CUdevResourceDesc>(1), &all, 1);
        call.proceed();
    } else {
        call.code() = static_cast<cudaError_t>(
            REAL(cuDevResourceGenerateDesc)(call.argument<CUdevResourceDesc*>(0), &all, 1));
    }
}

} // namespace

bool is_safe_to_skip_in_driver(const Signature& function)
{
    const bool gives_memory =
        gives_address(function) ||
        function.name_has({"cuMemAlloc", "HostAlloc", "AddressReserve", "UnifiedFunction"});
    const bool gives_an_object =
        adds_node(function) ||
        function.name_has({"Create", "Instantiate", "ModuleLoad", "LibraryLoad", "Open", "Import",
                           "Retain", "RegisterCallback", "RegisterAsync", "CtxAttach", "GraphClone",
                           "EndCapture", "Encode", "Generate"});
    const bool makes_memory_usable = function.name_has({"cuMemMap", "SetAccess", "MulticastBind"});
    const bool ends_a_pause =
        function.is_one_of({"cuCheckpointProcessRestore", "cuCheckpointProcessUnlock"});
    return !gives_memory && !gives_an_object && !makes_memory_usable && !ends_a_pause &&
           !function.name_has({"Unbind"});
}

std::span<const Mutation> mutations_of_driver_api()
{
    static constexpr std::array mutations{
        Mutation{
            "ignores-the-placement",
            [](const Signature& function) { return function.is_one_of({"cuMemAddressReserve"}); },
            ignore_placement},
        Mutation{"ignores-the-properties",
                 [](const Signature& function) { return function.is_one_of({"cuMemCreate"}); },
                 ignore_physical_properties},
        Mutation{"maps-other-memory",
                 [](const Signature& function) { return function.is_one_of({"cuMemMap"}); },
                 map_other_memory},
        Mutation{
            "ignores-the-offset",
            [](const Signature& function) { return function.is_one_of({"cuMemMapArrayAsync"}); },
            map_tiles_at_the_start},
        Mutation{"grants-all-access",
                 [](const Signature& function) {
                     return function.find("const CUmemAccessDesc*").has_value();
                 },
                 grant_all_access},
        Mutation{"ignores-the-options",
                 [](const Signature& function) {
                     return function.is_of_driver() &&
                            function.find("unsigned int", option_count_of(function));
                 },
                 [](const Call& call) {
                     call.proceed_with_zero<unsigned>("unsigned int",
                                                      option_count_of(call.signature()));
                 }},
        Mutation{"halves-the-width",
                 [](const Signature& function) { return function.name_has({"TensorMapEncode"}); },
                 narrow_tensor},
        Mutation{"takes-every-sm",
                 [](const Signature& function) {
                     return function.is_one_of({"cuGreenCtxCreate", "cuDevResourceGenerateDesc"});
                 },
                 take_every_sm},
    };
    return mutations;
}

} // namespace cuconform::mutants
