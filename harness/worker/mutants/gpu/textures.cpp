// Mutations that make another array, texture or surface than was asked for.
#include "worker/mutants/gpu/deferred_clean_up.hpp"
#include "worker/mutants/mutations.hpp"

#include <cuda_runtime_api.h>

namespace cuconform::mutants {
namespace {

constexpr const char* format_type = "const struct cudaChannelFormatDesc*";
constexpr const char* resource_type = "const struct cudaResourceDesc*";
constexpr const char* driver_resource_type = "const CUDA_RESOURCE_DESC*";

bool creates_driver_array(const Signature& function)
{
    return function.is_one_of({"cuArrayCreate", "cuArray3DCreate", "cuMipmappedArrayCreate"});
}

bool allocates_array(const Signature& function)
{
    return function.name_has({"Malloc"}) && function.find(format_type);
}

bool creates_texture(const Signature& function)
{
    return function.is_one_of({"cudaCreateTextureObject", "cuTexObjectCreate"});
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
    const auto halve = [](auto& array) { array.Width -= array.Width / 2; };
    if (call.signature().is_one_of({"cuArrayCreate"})) {
        call.proceed_with_changed<CUDA_ARRAY_DESCRIPTOR>("const CUDA_ARRAY_DESCRIPTOR*", halve);
        return;
    }
    if (call.signature().is_of_driver()) {
        call.proceed_with_changed<CUDA_ARRAY3D_DESCRIPTOR>(
            "const CUDA_ARRAY3D_DESCRIPTOR*", [&](auto& array) {
                if ((array.Flags & CUDA_ARRAY3D_CUBEMAP) == 0) { // its faces must stay square
                    halve(array);
                }
            });
        return;
    }
    auto& width = call.signature().find("size_t", "width")
                      ? call.argument<std::size_t>("size_t", "width")
                      : call.argument<cudaExtent>("struct cudaExtent").width;
    width -= width / 2;
    call.proceed();
}

/// Of the same shape, so that whatever was in range still is.
cudaArray_t twin_of(cudaArray_t array)
{
    cudaChannelFormatDesc format{};
    cudaExtent extent{};
    unsigned flags = 0;
    cudaArray_t twin = nullptr;
    if (cudaArrayGetInfo(&format, &extent, &flags, array) != cudaSuccess ||
        cudaMalloc3DArray(&twin, &format, extent, flags) != cudaSuccess) {
        return array;
    }
    after_claim([twin] { cudaFreeArray(twin); });
    return twin;
}

void use_another_array(const Call& call)
{
    if (call.signature().is_of_driver()) {
        call.proceed_with_changed<CUDA_RESOURCE_DESC>(driver_resource_type, [](auto& resource) {
            if (CUarray& array = resource.res.array.hArray;
                resource.resType == CU_RESOURCE_TYPE_ARRAY) {
                array = reinterpret_cast<CUarray>(twin_of(reinterpret_cast<cudaArray_t>(array)));
            }
        });
        return;
    }
    call.proceed_with_changed<cudaResourceDesc>(resource_type, [](auto& resource) {
        if (resource.resType == cudaResourceTypeArray) {
            resource.res.array.array = twin_of(resource.res.array.array);
        }
    });
}

void ignore_description(const Call& call)
{
    const auto reset = [](auto& texture) { texture = {}; };
    if (call.signature().is_of_driver()) {
        call.proceed_with_changed<CUDA_TEXTURE_DESC>("const CUDA_TEXTURE_DESC*", reset);
    } else {
        call.proceed_with_changed<cudaTextureDesc>("const struct cudaTextureDesc*", reset);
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
        Mutation{"halves-the-width",
                 [](const Signature& function) {
                     return allocates_array(function) || creates_driver_array(function);
                 },
                 halve_width},
        Mutation{"ignores-the-description", creates_texture, ignore_description},
        Mutation{"ignores-the-view", creates_texture,
                 [](const Call& call) {
                     call.argument<const void*>(3) = nullptr;
                     call.proceed();
                 }},
        Mutation{"uses-another-array",
                 [](const Signature& function) {
                     return function.find(resource_type) || function.find(driver_resource_type);
                 },
                 use_another_array},
    };
    return mutations;
}

} // namespace cuconform::mutants
