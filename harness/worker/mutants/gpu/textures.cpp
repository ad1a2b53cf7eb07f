// Mutations that make another array, texture or surface than was asked for.
#include "worker/mutants/gpu/deferred_clean_up.hpp"
#include "worker/mutants/mutations.hpp"

#include <cuda_runtime_api.h>

namespace cuconform::mutants {
namespace {

constexpr const char* format_type = "const struct cudaChannelFormatDesc*";
constexpr const char* resource_type = "const struct cudaResourceDesc*";

bool allocates_array(const Signature& function)
{
    return function.name_has({"Malloc"}) && function.find(format_type);
}

bool creates_texture(const Signature& function)
{
    return function.is_one_of({"cudaCreateTextureObject"});
}

void change_kind(cudaChannelFormatKind& kind)
{
    kind = kind == cudaChannelFormatKindUnsigned ? cudaChannelFormatKindSigned
                                                 : cudaChannelFormatKindUnsigned;
}

void change_format(const Call& call)
{
    if (allocates_array(call.signature())) {
        call.proceed_with_changed<cudaChannelFormatDesc>(
            format_type, [](auto& format) { change_kind(format.f); });
    } else {
        change_kind(call.argument<cudaChannelFormatKind>("enum cudaChannelFormatKind"));
        call.proceed();
    }
}

void halve_width(const Call& call)
{
    auto& width = call.signature().find("size_t", "width")
                      ? call.argument<std::size_t>("size_t", "width")
                      : call.argument<cudaExtent>("struct cudaExtent").width;
    width -= width / 2;
    call.proceed();
}

/// Of the same shape, so that whatever was in range still is.
void swap_for_twin(cudaResourceDesc& resource)
{
    cudaChannelFormatDesc format{};
    cudaExtent extent{};
    unsigned flags = 0;
    cudaArray_t twin = nullptr;
    if (resource.resType == cudaResourceTypeArray &&
        cudaArrayGetInfo(&format, &extent, &flags, resource.res.array.array) == cudaSuccess &&
        cudaMalloc3DArray(&twin, &format, extent, flags) == cudaSuccess) {
        resource.res.array.array = twin;
        after_claim([twin] { cudaFreeArray(twin); });
    }
}

} // namespace

std::span<const Mutation> mutations_of_textures()
{
    static constexpr std::array mutations{
        Mutation{"changes-the-format",
                 [](const Signature& function) {
                     return allocates_array(function) ||
                            function.is_one_of({"cudaCreateChannelDesc"});
                 },
                 change_format},
        Mutation{"halves-the-width", allocates_array, halve_width},
        Mutation{"ignores-the-description", creates_texture,
                 [](const Call& call) {
                     call.proceed_with_changed<cudaTextureDesc>(
                         "const struct cudaTextureDesc*", [](auto& texture) { texture = {}; });
                 }},
        Mutation{"ignores-the-view", creates_texture,
                 [](const Call& call) {
                     call.proceed_with_zero<const void*>("const struct cudaResourceViewDesc*");
                 }},
        Mutation{"uses-another-array",
                 [](const Signature& function) { return function.find(resource_type).has_value(); },
                 [](const Call& call) {
                     call.proceed_with_changed<cudaResourceDesc>(resource_type, swap_for_twin);
                 }},
    };
    return mutations;
}

} // namespace cuconform::mutants
