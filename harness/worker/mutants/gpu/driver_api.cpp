// Mutations of the driver API's functions. Each has the name of its twin for the runtime.
#include "worker/mutants/mutations.hpp"

namespace cuconform::mutants {
namespace {

std::optional<std::size_t> driver_flags(const Signature& function)
{
    const auto capitalised = function.find("unsigned int", "Flags");
    return capitalised ? capitalised : function.find("unsigned int", "flags");
}

void ignore_driver_flags(const Call& call)
{
    if (const auto position = driver_flags(call.signature())) {
        call.argument<unsigned>(*position) = 0;
    }
    call.proceed();
}

void ignore_driver_value(const Call& call)
{
    if (call.signature().find("unsigned char")) {
        call.proceed_with_zero<unsigned char>("unsigned char");
    } else if (call.signature().find("unsigned short")) {
        call.proceed_with_zero<unsigned short>("unsigned short");
    } else {
        call.proceed_with_zero<unsigned>("unsigned int");
    }
}

/// With one of these broken, a stream or a process could wait for ever.
bool is_waited_on(const Signature& function)
{
    return function.name_has({"WaitValue", "WriteValue", "BatchMemOp", "Checkpoint"});
}

} // namespace

bool is_safe_to_skip_in_driver(const Signature& function)
{
    const bool gives_an_address = (function.find("CUdeviceptr*") || function.find("void**")) &&
                                  !function.name_has({"Launch"});
    const bool gives_an_object =
        function.find("CUgraphNode*", "phGraphNode") ||
        function.name_has({"Clone", "EndCapture", "Export", "Encode", "TensorMap", "Generate"});
    const bool makes_memory_usable = function.name_has({"cuMemMap", "SetAccess", "MulticastBind"});
    const bool cannot_be_deferred = // its release takes more than a handle
        function.name_has({"Unmap", "Unbind", "AddressFree", "FreeAsync"});
    return !gives_an_address && !gives_an_object && !makes_memory_usable && !cannot_be_deferred &&
           !is_waited_on(function);
}

std::span<const Mutation> mutations_of_driver_api()
{
    static constexpr std::array mutations{
        Mutation{"stops-short",
                 [](const Signature& function) {
                     return function.name_has({"cuMemcpy", "cuMemset"}) && has_length(function);
                 },
                 stop_short},
        Mutation{"ignores-the-value",
                 [](const Signature& function) { return function.name_has({"cuMemset"}); },
                 ignore_driver_value},
        Mutation{"ignores-the-flags",
                 [](const Signature& function) {
                     return driver_flags(function) && !is_waited_on(function);
                 },
                 ignore_driver_flags},
        Mutation{"does-not-wait",
                 [](const Signature& function) { return function.name_has({"Synchronize"}); },
                 [](const Call&) {}},
    };
    return mutations;
}

} // namespace cuconform::mutants
