#include "virtual_memory.hpp"

namespace {

using OwnedMipmap = Owned<CUmipmappedArray, cuMipmappedArrayDestroy>;

constexpr unsigned sparse = CUDA_ARRAY3D_SPARSE;
constexpr unsigned deferred = CUDA_ARRAY3D_DEFERRED_MAPPING;
constexpr std::size_t side = 1024;

/// Of one byte a texel.
CUDA_ARRAY3D_DESCRIPTOR shape(std::size_t depth, unsigned flags)
{
    return {side, side, depth, CU_AD_FORMAT_UNSIGNED_INT8, 1, flags};
}

OwnedDriverArray make_array(std::size_t depth, unsigned flags)
{
    const CUDA_ARRAY3D_DESCRIPTOR descriptor = shape(depth, flags);
    OwnedDriverArray array;
    MUST(cuArray3DCreate(array.put(), &descriptor));
    return array;
}

OwnedMipmap make_mipmap(unsigned flags)
{
    const CUDA_ARRAY3D_DESCRIPTOR descriptor = shape(0, flags);
    OwnedMipmap mipmap;
    MUST(cuMipmappedArrayCreate(mipmap.put(), &descriptor, 6));
    return mipmap;
}

CUarray level_of(CUmipmappedArray mipmap, unsigned level)
{
    return OUTPUT_OF(CUarray, cuMipmappedArrayGetLevel(&out, mipmap, level));
}

CUDA_ARRAY_SPARSE_PROPERTIES layout_of(CUarray array)
{
    return OUTPUT_OF(CUDA_ARRAY_SPARSE_PROPERTIES, cuArrayGetSparseProperties(&out, array));
}

CUDA_ARRAY_SPARSE_PROPERTIES layout_of(CUmipmappedArray mipmap)
{
    return OUTPUT_OF(CUDA_ARRAY_SPARSE_PROPERTIES,
                     cuMipmappedArrayGetSparseProperties(&out, mipmap));
}

/// Each half of a tile pool can back any array of this file.
constexpr std::size_t half_pool = 2 * MiB;

PhysicalMemory make_tile_pool()
{
    CUmemAllocationProp properties = physical_properties();
    properties.allocFlags.usage = CU_MEM_CREATE_USAGE_TILE_POOL;
    return make_physical(2 * half_pool, properties);
}

CUarrayMapInfo mapping_onto(const PhysicalMemory& pool)
{
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the types are set below
    CUarrayMapInfo entry{};
    std::memset(&entry, 0, sizeof entry); // also the rest of each union
    entry.memOperationType = CU_MEM_OPERATION_TYPE_MAP;
    entry.memHandleType = CU_MEM_HANDLE_TYPE_GENERIC;
    entry.memHandle.memHandle = pool;
    entry.deviceBitMask = 1U << gpu;
    return entry;
}

CUarrayMapInfo mapping_of(CUarray array, const PhysicalMemory& pool)
{
    CUarrayMapInfo entry = mapping_onto(pool);
    entry.resourceType = CU_RESOURCE_TYPE_ARRAY;
    entry.resource.array = array;
    return entry;
}

CUarrayMapInfo mapping_of(CUmipmappedArray mipmap, const PhysicalMemory& pool)
{
    CUarrayMapInfo entry = mapping_onto(pool);
    entry.resourceType = CU_RESOURCE_TYPE_MIPMAPPED_ARRAY;
    entry.resource.mipmap = mipmap;
    return entry;
}

/// The mapping of the second tile in the first row.
template <class Resource>
CUarrayMapInfo second_tile_of(Resource resource, const PhysicalMemory& pool)
{
    const auto tile = layout_of(resource).tileExtent;
    REQUIRE(4 * tile.width <= side);
    CUarrayMapInfo entry = mapping_of(resource, pool);
    entry.subresourceType = CU_ARRAY_SPARSE_SUBRESOURCE_TYPE_SPARSE_LEVEL;
    entry.subresource.sparseLevel = {0, 0, tile.width, 0, 0, tile.width, tile.height, tile.depth};
    return entry;
}

CUarrayMapInfo unmapping(CUarrayMapInfo entry)
{
    entry.memOperationType = CU_MEM_OPERATION_TYPE_UNMAP;
    entry.memHandle.memHandle = 0;
    entry.offset = 0;
    return entry;
}

/// Waits for the whole device, so that no copy can come before the mapping.
CUresult apply(std::vector<CUarrayMapInfo> entries)
{
    const Stream stream;
    const CUresult result =
        cuMemMapArrayAsync(entries.data(), static_cast<unsigned>(entries.size()), stream);
    MUST(cuStreamSynchronize(stream));
    synchronize();
    return result;
}

/// Four texels in the first row of a slice or layer.
struct Spot {
    CUarray array{};
    std::size_t x{};
    std::size_t z{};
};

void write_at(const Spot& spot, int value)
{
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the types are set below
    CUDA_MEMCPY3D copy{};
    copy.srcMemoryType = CU_MEMORYTYPE_HOST;
    copy.srcHost = &value;
    copy.srcPitch = copy.WidthInBytes = sizeof value;
    copy.srcHeight = copy.Height = copy.Depth = 1;
    copy.dstMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.dstArray = spot.array;
    copy.dstXInBytes = spot.x;
    copy.dstZ = spot.z;
    MUST(cuMemcpy3D(&copy));
    synchronize();
}

int read_at(const Spot& spot)
{
    int value = -1;
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the types are set below
    CUDA_MEMCPY3D copy{};
    copy.srcMemoryType = CU_MEMORYTYPE_ARRAY;
    copy.srcArray = spot.array;
    copy.srcXInBytes = spot.x;
    copy.srcZ = spot.z;
    copy.dstMemoryType = CU_MEMORYTYPE_HOST;
    copy.dstHost = &value;
    copy.dstPitch = copy.WidthInBytes = sizeof value;
    copy.dstHeight = copy.Height = copy.Depth = 1;
    MUST(cuMemcpy3D(&copy));
    return value;
}

/// What is written through the mapping stays in the pool, at the mapping's offset.
void check_backed_by_pool(CUarrayMapInfo entry, const Spot& spot)
{
    const auto while_mapped_at = [&](std::size_t offset, const std::function<void()>& use) {
        entry.offset = offset;
        MUST(apply({entry}));
        use();
        MUST(apply({unmapping(entry)}));
    };
    while_mapped_at(0, [&] { write_at(spot, 7); });
    while_mapped_at(half_pool, [&] { write_at(spot, 9); });
    while_mapped_at(0, [&] { CHECK(read_at(spot) == 7); });
    while_mapped_at(half_pool, [&] { CHECK(read_at(spot) == 9); });
}

void check_fits_half_a_pool(const CUDA_ARRAY_MEMORY_REQUIREMENTS& needed)
{
    unsupported_unless(needed.size <= half_pool && half_pool % needed.alignment == 0,
                       "an array of 1 MiB that fits in 2 MiB");
}

void check_refused(const char* name, const std::function<void(CUarrayMapInfo&)>& spoil)
{
    variant(name, [&] {
        const PhysicalMemory pool = make_tile_pool();
        const OwnedDriverArray array = make_array(0, sparse);
        CUarrayMapInfo entry = second_tile_of(array.get(), pool);
        spoil(entry);
        check_any_error(apply({entry}));
    });
}

} // namespace

CLAIM("driver.virtual.tile-of-sparse-array",
      .says = "cuMemMapArrayAsync backs a tile of a sparse array with a tile pool's memory at the "
              "given offset, where its data stays when it is unmapped.",
      .sources = {reference("cuMemMapArrayAsync")},
      .needs = {attribute(cudaDevAttrSparseCudaArraySupported) == 1})
{
    const PhysicalMemory pool = make_tile_pool();
    const auto check_shape = [&](std::size_t depth, unsigned flags, unsigned layer) {
        const OwnedDriverArray array = make_array(depth, sparse | flags);
        CUarrayMapInfo entry = second_tile_of(array.get(), pool);
        entry.subresource.sparseLevel.layer = layer;
        check_backed_by_pool(entry, {array, entry.subresource.sparseLevel.offsetX, layer});
    };
    variant("2D", [&] { check_shape(0, 0, 0); });
    variant("the second layer", [&] { check_shape(2, CUDA_ARRAY3D_LAYERED, 1); });
    variant("3D", [&] { check_shape(64, 0, 0); });
}

CLAIM("driver.virtual.tile-of-sparse-mipmap",
      .says = "cuMemMapArrayAsync backs a tile of one level of a sparse mipmapped array, or its "
              "mip tail, with a tile pool's memory.",
      .sources = {reference("cuMemMapArrayAsync")},
      .needs = {attribute(cudaDevAttrSparseCudaArraySupported) == 1})
{
    const PhysicalMemory pool = make_tile_pool();
    const OwnedMipmap mipmap = make_mipmap(sparse);
    variant("the second level", [&] {
        CUarrayMapInfo entry = second_tile_of(mipmap.get(), pool);
        entry.subresource.sparseLevel.level = 1;
        check_backed_by_pool(entry, {level_of(mipmap, 1), entry.subresource.sparseLevel.offsetX});
    });
    variant("the tail", [&] {
        const CUDA_ARRAY_SPARSE_PROPERTIES layout = layout_of(mipmap.get());
        REQUIRE(layout.miptailSize > 0U);
        CUarrayMapInfo entry = mapping_of(mipmap.get(), pool);
        entry.subresourceType = CU_ARRAY_SPARSE_SUBRESOURCE_TYPE_MIPTAIL;
        entry.subresource.miptail = {0, 0, layout.miptailSize};
        check_backed_by_pool(entry, {level_of(mipmap, layout.miptailFirstLevel)});
    });
}

CLAIM("driver.virtual.tiles-in-a-list",
      .says = "cuMemMapArrayAsync carries out every entry of its list, so two tiles can exchange "
              "their memory.",
      .sources = {reference("cuMemMapArrayAsync")},
      .needs = {attribute(cudaDevAttrSparseCudaArraySupported) == 1})
{
    const PhysicalMemory pool = make_tile_pool();
    const OwnedDriverArray array = make_array(0, sparse);
    CUarrayMapInfo second = second_tile_of(array.get(), pool);
    CUarrayMapInfo first = second;
    first.subresource.sparseLevel.offsetX = 0;
    second.offset = half_pool;
    const Spot in_first{array};
    const Spot in_second{array, second.subresource.sparseLevel.offsetX};
    MUST(apply({first, second}));
    write_at(in_first, 7);
    write_at(in_second, 9);
    MUST(apply({unmapping(first), unmapping(second)}));
    std::swap(first.offset, second.offset);
    MUST(apply({first, second}));
    CHECK(read_at(in_first) == 9);
    CHECK(read_at(in_second) == 7);
    MUST(apply({unmapping(first), unmapping(second)}));
}

CLAIM("driver.virtual.deferred-array-is-mapped-whole",
      .says = "cuMemMapArrayAsync backs the whole of an array with deferred mapping, and needs no "
              "subresource for it.",
      .sources = {reference("cuMemMapArrayAsync")},
      .needs = {attribute(cudaDevAttrDeferredMappingCudaArraySupported) == 1})
{
    const PhysicalMemory pool = make_tile_pool();
    variant("an array", [&] {
        const OwnedDriverArray array = make_array(0, deferred);
        check_fits_half_a_pool(OUTPUT_OF(CUDA_ARRAY_MEMORY_REQUIREMENTS,
                                         cuArrayGetMemoryRequirements(&out, array, gpu)));
        check_backed_by_pool(mapping_of(array.get(), pool), {array, side - sizeof(int)});
    });
    variant("a mipmapped array", [&] {
        const OwnedMipmap mipmap = make_mipmap(deferred);
        check_fits_half_a_pool(OUTPUT_OF(CUDA_ARRAY_MEMORY_REQUIREMENTS,
                                         cuMipmappedArrayGetMemoryRequirements(&out, mipmap, gpu)));
        check_backed_by_pool(mapping_of(mipmap.get(), pool), {level_of(mipmap, 2)});
    });
}

CLAIM("driver.virtual.tiles-not-through-a-level",
      .says = "cuMemMapArrayAsync returns CUDA_ERROR_INVALID_VALUE for an array that is a level of "
              "a mipmapped array.",
      .sources = {reference("cuMemMapArrayAsync")},
      .needs = {attribute(cudaDevAttrSparseCudaArraySupported) == 1})
{
    const PhysicalMemory pool = make_tile_pool();
    const OwnedMipmap mipmap = make_mipmap(sparse);
    CUarrayMapInfo entry = mapping_of(level_of(mipmap, 0), pool);
    entry.subresource = second_tile_of(mipmap.get(), pool).subresource;
    CHECK_FAILS(apply({entry}), CUDA_ERROR_INVALID_VALUE);
}

CLAIM("driver.virtual.tiles-need-a-valid-region",
      .says = "For a 2D array, cuMemMapArrayAsync refuses a region that is not whole tiles, or "
              "that has a level, a layer or a depth.",
      .sources = {reference("cuMemMapArrayAsync")}, .kind = Kind::own_process,
      .needs = {attribute(cudaDevAttrSparseCudaArraySupported) == 1}, .variables = one_queue(),
      .thorough = true)
{
    synchronize(); // opens the context
    check_refused("an offset within a tile",
                  [](auto& entry) { entry.subresource.sparseLevel.offsetX /= 2; });
    check_refused("half a tile",
                  [](auto& entry) { entry.subresource.sparseLevel.extentWidth /= 2; });
    check_refused("a level", [](auto& entry) { entry.subresource.sparseLevel.level = 1; });
    check_refused("a layer", [](auto& entry) { entry.subresource.sparseLevel.layer = 1; });
    check_refused("a depth", [](auto& entry) { entry.subresource.sparseLevel.extentDepth = 2; });
}

CLAIM("driver.virtual.tiles-need-a-valid-entry",
      .says = "cuMemMapArrayAsync refuses an array that has its own memory, memory that is no tile "
              "pool, an unmapping with a handle, any mask but its stream's device, and unused "
              "fields that are set.",
      .sources = {reference("cuMemMapArrayAsync")}, .kind = Kind::own_process,
      .needs = {attribute(cudaDevAttrSparseCudaArraySupported) == 1}, .variables = one_queue(),
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "The reference demands a null handle for unmapping, and only "
                                "implies a refusal. Another is accepted.",
                  .seen = {{"unmapping with a handle", "CUDA_SUCCESS"}}}},
      .thorough = true)
{
    synchronize(); // opens the context
    const PhysicalMemory plain = make_physical(half_pool);
    const OwnedDriverArray dense = make_array(0, 0);
    check_refused("an ordinary array", [&](auto& entry) { entry.resource.array = dense; });
    check_refused("no tile pool", [&](auto& entry) { entry.memHandle.memHandle = plain; });
    check_refused("unmapping with a handle",
                  [](auto& entry) { entry.memOperationType = CU_MEM_OPERATION_TYPE_UNMAP; });
    check_refused("no device", [](auto& entry) { entry.deviceBitMask = 0; });
    check_refused("two devices", [](auto& entry) { entry.deviceBitMask = 3; });
    check_refused("another device", [](auto& entry) { entry.deviceBitMask = 2; });
    check_refused("a flag", [](auto& entry) { entry.flags = 1; });
    check_refused("a reserved word", [](auto& entry) { entry.reserved[1] = 1; });
}
