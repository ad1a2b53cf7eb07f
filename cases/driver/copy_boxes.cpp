#include "copy_calls.hpp"

#include <sys/mman.h>

// The rules for the fields of CUDA_MEMCPY2D and CUDA_MEMCPY3D. Each box that should be refused lies
// within its memory, in case it is not.
namespace {

using enum DriverStorage;

/// One field of the source, and the same of the target.
template <class Field>
using BothEnds = std::array<Field CUDA_MEMCPY3D::*, 2>;

void with_2d_and_3d(const DriverRoutes& routes, const DriverCopyCheck& check)
{
    on_driver_routes({copier_2d, copier_2d_unaligned, copier_2d_async, copier_3d, copier_3d_async},
                     routes, check);
}

void with_3d(const DriverRoutes& routes, const DriverCopyCheck& check)
{
    on_driver_routes({copier_3d, copier_3d_async}, routes, check);
}

/// Tries the copy with the source's field changed, and then with the target's.
template <class Field>
void check_each_end_refused(const DriverCopier& copier, const DriverCopy& copy,
                            BothEnds<Field> fields, std::array<Field, 2> values)
{
    for (const std::size_t end : {0U, 1U}) {
        variant(end == 0 ? "the source's" : "the target's", [&] {
            DriverCopy changed = copy;
            changed.box.*fields.at(end) = values.at(end);
            check_any_error(copier.call(changed));
        });
    }
}

void check_unified_type(const DriverCopier& copier, DriverCopy copy)
{
    copy.box.srcMemoryType = copy.box.dstMemoryType = CU_MEMORYTYPE_UNIFIED;
    copy.box.srcHost = copy.box.dstHost = nullptr;
    copy.box.srcDevice = copy.from.address();
    copy.box.dstDevice = copy.to.address();
    check_copier_copies(copier, copy);
}

/// The stray fields name blocks of their own, so that a copy that heeds them stays in bounds.
void check_other_fields_ignored(const DriverCopier& copier, DriverCopy copy)
{
    const auto decoy = [&](DriverStorage storage) {
        return DriverBlock{DriverBlock::Role::source, storage, copier.dimensions};
    };
    const DriverBlock on_host = decoy(pageable);
    const DriverBlock on_device = decoy(device);
    const DriverBlock in_array = decoy(array);
    CUDA_MEMCPY3D& box = copy.box;
    if (box.srcMemoryType == CU_MEMORYTYPE_ARRAY) {
        box.srcHost = on_host.host();
        box.srcDevice = on_device.address();
        box.srcPitch = box.srcHeight = 1;
        box.dstArray = in_array.array();
    } else {
        box.dstHost = on_host.host();
        box.dstDevice = on_device.address();
        box.dstPitch = box.dstHeight = 1;
        box.srcArray = in_array.array();
    }
    check_copier_copies(copier, copy);
}

void check_pitch_holds_the_row(const DriverCopier& copier, const DriverCopy& copy)
{
    const CUDA_MEMCPY3D& box = copy.box;
    check_each_end_refused<std::size_t>(
        copier, copy, {&CUDA_MEMCPY3D::srcPitch, &CUDA_MEMCPY3D::dstPitch},
        {box.srcXInBytes + box.WidthInBytes - 1, box.dstXInBytes + box.WidthInBytes - 1});
}

void check_height_holds_the_rows(const DriverCopier& copier, const DriverCopy& copy)
{
    const CUDA_MEMCPY3D& box = copy.box;
    check_each_end_refused<std::size_t>(copier, copy,
                                        {&CUDA_MEMCPY3D::srcHeight, &CUDA_MEMCPY3D::dstHeight},
                                        {box.srcY + box.Height - 1, box.dstY + box.Height - 1});
}

void check_column_starts_an_element(const DriverCopier& copier, const DriverCopy& copy)
{
    check_each_end_refused<std::size_t>(
        copier, copy, {&CUDA_MEMCPY3D::srcXInBytes, &CUDA_MEMCPY3D::dstXInBytes}, {2, 2});
}

void check_level_is_zero(const DriverCopier& copier, const DriverCopy& copy)
{
    check_each_end_refused<std::size_t>(copier, copy,
                                        {&CUDA_MEMCPY3D::srcLOD, &CUDA_MEMCPY3D::dstLOD}, {1, 1});
}

/// CUDA_MEMCPY3D_PEER has its contexts there, so a context is the safest thing to pass.
void check_reserved_is_null(const DriverCopier& copier, const DriverCopy& copy)
{
    check_each_end_refused<void*>(copier, copy,
                                  {&CUDA_MEMCPY3D::reserved0, &CUDA_MEMCPY3D::reserved1},
                                  {current_context(), current_context()});
}

/// Two short rows in pageable memory, of which only the pages that are touched exist.
void check_pitch_limit(const DriverCopier& copier, DriverCopy copy)
{
    const auto pitch =
        static_cast<std::size_t>(driver_attribute(CU_DEVICE_ATTRIBUTE_MAX_PITCH)) + 1;
    const std::size_t bytes = pitch + (4 * KiB);
    void* const rows = mmap(nullptr, bytes, PROT_READ | PROT_WRITE,
                            MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    unsupported_unless(rows != MAP_FAILED, "address space for the largest pitch");
    const Finally unmap{[&] {
        cuCtxSynchronize();
        munmap(rows, bytes);
    }};
    CUDA_MEMCPY3D& box = copy.box;
    box.srcY = box.srcZ = box.dstY = box.dstZ = 0;
    box.Height = 2;
    box.Depth = 1;
    if (box.srcMemoryType == CU_MEMORYTYPE_HOST) {
        box.srcHost = rows;
        box.srcPitch = pitch;
        box.srcHeight = 2;
    } else {
        box.dstHost = rows;
        box.dstPitch = pitch;
        box.dstHeight = 2;
    }
    check_any_error(copier.call(copy));
}

void check_one_slice_without_height(const DriverCopier& copier, DriverCopy copy)
{
    copy.box.srcHeight = copy.box.dstHeight = copy.box.srcZ = copy.box.dstZ = 0;
    copy.box.Depth = 1;
    check_copier_copies(copier, copy);
}

} // namespace

TABLE(.sources = {reference("cuMemcpy2D"), reference("cuMemcpy2DUnaligned"),
                  reference("cuMemcpy2DAsync"), reference("cuMemcpy3D"),
                  reference("cuMemcpy3DAsync")});
ROW("driver.copy.box-of-unified-type",
    with_2d_and_3d({{pageable, device}, {device, pinned}}, check_unified_type),
    .says = "With CU_MEMORYTYPE_UNIFIED, cuMemcpy2D, cuMemcpy3D and their other forms take a host "
            "or a device address from the field for device addresses.",
    .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1});
ROW("driver.copy.box-ignores-other-fields",
    with_2d_and_3d({{pageable, array}, {array, device}}, check_other_fields_ignored),
    .says = "cuMemcpy2D, cuMemcpy3D and their other forms ignore the addresses, pitch and height "
            "of an end that is an array, and the array of an end that is not.");
ROW("driver.copy.pitch-holds-the-row",
    with_2d_and_3d({{pinned, device}}, check_pitch_holds_the_row),
    .says = "cuMemcpy2D, cuMemcpy3D and their other forms refuse a pitch that is less than the "
            "first column plus the width.",
    .remark = "The reference demands more, and only implies a refusal.");
ROW("driver.copy.column-starts-an-element",
    with_2d_and_3d({{array, array}}, check_column_starts_an_element),
    .says = "cuMemcpy2D, cuMemcpy3D and their other forms refuse a first column that lies inside "
            "an element of an array.",
    .remark = "The reference demands a multiple of the element size, and only implies a refusal.",
    .errata = {{.kind = ErratumKind::implied,
                .cause = "array-elements-unchecked",
                .correction = "Every form accepts such a column, at either end.",
                .seen = {{"cuMemcpy2D, the source's", "CUDA_SUCCESS"},
                         {"cuMemcpy2D, the target's", "CUDA_SUCCESS"},
                         {"cuMemcpy2DUnaligned, the source's", "CUDA_SUCCESS"},
                         {"cuMemcpy2DUnaligned, the target's", "CUDA_SUCCESS"},
                         {"cuMemcpy2DAsync, the source's", "CUDA_SUCCESS"},
                         {"cuMemcpy2DAsync, the target's", "CUDA_SUCCESS"},
                         {"cuMemcpy3D, the source's", "CUDA_SUCCESS"},
                         {"cuMemcpy3D, the target's", "CUDA_SUCCESS"},
                         {"cuMemcpy3DAsync, the source's", "CUDA_SUCCESS"},
                         {"cuMemcpy3DAsync, the target's", "CUDA_SUCCESS"}}}});

TABLE(.sources = {reference("cuMemcpy3D"), reference("cuMemcpy3DAsync")});
ROW("driver.copy.height-holds-the-rows", with_3d({{pinned, device}}, check_height_holds_the_rows),
    .says = "cuMemcpy3D and its Async form refuse a slice height that is less than the first row "
            "plus the number of rows.",
    .remark = "The reference demands more, and only implies a refusal.");
ROW("driver.copy.one-slice-needs-no-height",
    with_3d({{pageable, device}}, check_one_slice_without_height),
    .says = "cuMemcpy3D and its Async form take a slice height of 0 when they copy one slice.");
ROW("driver.copy.level-must-be-zero", with_3d({{device, device}}, check_level_is_zero),
    .says = "cuMemcpy3D and its Async form refuse any srcLOD or dstLOD but 0.",
    .remark = "The reference demands 0, and only implies a refusal.",
    .errata = {{.kind = ErratumKind::implied,
                .cause = "unused-copy-fields-unchecked",
                .correction = "Another level is accepted, at either end.",
                .seen = {{"cuMemcpy3D, the source's", "CUDA_SUCCESS"},
                         {"cuMemcpy3D, the target's", "CUDA_SUCCESS"},
                         {"cuMemcpy3DAsync, the source's", "CUDA_SUCCESS"},
                         {"cuMemcpy3DAsync, the target's", "CUDA_SUCCESS"}}}});
ROW("driver.copy.reserved-must-be-null", with_3d({{device, device}}, check_reserved_is_null),
    .says = "cuMemcpy3D and its Async form refuse a reserved field that is not null.",
    .sources = {reference_type("CUDA_MEMCPY3D")},
    .remark = "The reference demands null, and only implies a refusal.",
    .errata = {{.kind = ErratumKind::implied,
                .cause = "unused-copy-fields-unchecked",
                .correction = "A reserved field that is set is accepted, at either end.",
                .seen = {{"cuMemcpy3D, the source's", "CUDA_SUCCESS"},
                         {"cuMemcpy3D, the target's", "CUDA_SUCCESS"},
                         {"cuMemcpy3DAsync, the source's", "CUDA_SUCCESS"},
                         {"cuMemcpy3DAsync, the target's", "CUDA_SUCCESS"}}}});

CLAIM("driver.copy.pitch-limit",
      .says = "cuMemcpy2D, cuMemcpy3D and their Async forms return an error for a pitch above "
              "CU_DEVICE_ATTRIBUTE_MAX_PITCH.",
      .sources = {reference("cuMemcpy2D"), reference("cuMemcpy2DAsync"), reference("cuMemcpy3D"),
                  reference("cuMemcpy3DAsync")},
      .errata = {
          {.kind = ErratumKind::documentation,
           .cause = "max-pitch-unchecked",
           .correction =
               "A pitch above the limit is accepted for pageable memory, as source and as target.",
           .seen = {{"cuMemcpy2D, pageable to device", "CUDA_SUCCESS"},
                    {"cuMemcpy2D, device to pageable", "CUDA_SUCCESS"},
                    {"cuMemcpy2DAsync, pageable to device", "CUDA_SUCCESS"},
                    {"cuMemcpy2DAsync, device to pageable", "CUDA_SUCCESS"},
                    {"cuMemcpy3D, pageable to device", "CUDA_SUCCESS"},
                    {"cuMemcpy3D, device to pageable", "CUDA_SUCCESS"},
                    {"cuMemcpy3DAsync, pageable to device", "CUDA_SUCCESS"},
                    {"cuMemcpy3DAsync, device to pageable", "CUDA_SUCCESS"}}}})
{
    on_driver_routes({copier_2d, copier_2d_async, copier_3d, copier_3d_async},
                     {{pageable, device}, {device, pageable}}, check_pitch_limit);
}

CLAIM("driver.copy.unaligned-takes-any-pitch",
      .says = "cuMemcpy2DUnaligned copies within the device with pitches that cuMemAllocPitch "
              "would not give.",
      .sources = {reference("cuMemcpy2DUnaligned")})
{
    on_driver_routes({copier_2d_unaligned}, {{packed, packed}, {packed, array}, {array, packed}},
                     [](const DriverCopier& copier, const DriverCopy& copy) {
                         check_copier_copies(copier, copy);
                         observe("cuMemcpy2D", copier_2d.call(copy));
                     });
}
