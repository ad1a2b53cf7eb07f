#include "copy_batches.hpp"

// The single copies that take a batch's attributes.
namespace {

using enum DriverStorage;

constexpr auto in_stream_order = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
constexpr auto during_the_call = CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL;
constexpr auto in_no_order = CU_MEMCPY_SRC_ACCESS_ORDER_INVALID;

template <CUmemcpySrcAccessOrder order>
CUresult copy_run(const DriverCopy& copy)
{
    CUmemcpyAttributes attributes = sources_read_in(order);
    return cuMemcpyWithAttributesAsync(target_address(copy), source_address(copy),
                                       copy.box.WidthInBytes, &attributes, copy.stream);
}

template <CUmemcpySrcAccessOrder order, unsigned long long flags>
CUresult copy_box(const DriverCopy& copy)
{
    CUDA_MEMCPY3D_BATCH_OP operation = batch_operation_for(copy, order);
    return cuMemcpy3DWithAttributesAsync(&operation, flags, copy.stream);
}

template <CUmemcpySrcAccessOrder order>
constexpr DriverCopier run_read{"cuMemcpyWithAttributesAsync", 1, "HD", "HD", copy_run<order>};

template <CUmemcpySrcAccessOrder order, unsigned long long flags = 0>
constexpr DriverCopier box_read{"cuMemcpy3DWithAttributesAsync", 3, "HDA", "HDA",
                                copy_box<order, flags>};

void check_invalid_value(const DriverCopier& copier, const DriverCopy& copy)
{
    CHECK_FAILS(copier.call(copy), CUDA_ERROR_INVALID_VALUE);
}

void check_refused(const DriverCopier& copier, const DriverCopy& copy)
{
    check_any_error(copier.call(copy));
}

} // namespace

TABLE(.needs = {toolkit >= "13.2"});
ROW("driver.copy.with-attributes.is-queued", check_copier_is_queued(run_read<in_stream_order>),
    .says = "cuMemcpyWithAttributesAsync with a source that is read in stream order returns at "
            "once, and copies its bytes at its turn in the stream.",
    .sources = {reference("cuMemcpyWithAttributesAsync")});
ROW("driver.copy.with-attributes.3d-is-queued", check_copier_is_queued(box_read<in_stream_order>),
    .says = "cuMemcpy3DWithAttributesAsync with a source that is read in stream order returns at "
            "once, and copies its box at its turn in the stream.",
    .sources = {reference("cuMemcpy3DWithAttributesAsync")});
ROW("driver.copy.with-attributes.reads-during-call",
    on_driver_routes({run_read<during_the_call>, box_read<during_the_call>}, {{pinned, device}},
                     check_source_read_on_return),
    .says = "With CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL, cuMemcpyWithAttributesAsync and its "
            "3D form have read their source when they return.",
    .sources = {reference("cuMemcpyWithAttributesAsync"),
                reference("cuMemcpy3DWithAttributesAsync")});
ROW("driver.copy.with-attributes.needs-access-order",
    on_driver_routes({run_read<in_no_order>, box_read<in_no_order>}, {{device, device}},
                     check_invalid_value),
    .says = "cuMemcpyWithAttributesAsync and its 3D form return CUDA_ERROR_INVALID_VALUE without a "
            "valid access order.",
    .sources = {reference("cuMemcpyWithAttributesAsync"),
                reference("cuMemcpy3DWithAttributesAsync")},
    .remark = "The reference gives their attributes the rules of a batch's.");
ROW("driver.copy.with-attributes.flags-must-be-zero",
    on_driver_routes({box_read<in_stream_order, 1>}, {{device, device}}, check_refused),
    .says = "cuMemcpy3DWithAttributesAsync refuses any flags but zero.",
    .sources = {reference("cuMemcpy3DWithAttributesAsync")});
