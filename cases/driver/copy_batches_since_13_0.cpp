#include "copy_batches.hpp"

namespace {

using enum DriverStorage;

constexpr auto in_stream_order = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
constexpr auto during_the_call = CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL;

/// The arguments of cuMemcpyBatchAsync. Unless changed, every source is read in stream order.
struct Batch {
    std::vector<CUdeviceptr> targets{};
    std::vector<CUdeviceptr> sources{};
    std::vector<std::size_t> sizes{};
    std::vector<CUmemcpyAttributes> attributes{sources_read_in(in_stream_order)};
    std::vector<std::size_t> first_copies{0};
};

CUresult submit(Batch batch, CUstream stream)
{
    return cuMemcpyBatchAsync(batch.targets.data(), batch.sources.data(), batch.sizes.data(),
                              batch.sizes.size(), batch.attributes.data(),
                              batch.first_copies.data(), batch.attributes.size(), stream);
}

CUresult submit_3d(std::vector<CUDA_MEMCPY3D_BATCH_OP> operations, CUstream stream,
                   unsigned long long flags = 0)
{
    return cuMemcpy3DBatchAsync(operations.size(), operations.data(), flags, stream);
}

Batch batch_of(const std::vector<DriverCopy>& copies,
               CUmemcpySrcAccessOrder order = in_stream_order)
{
    Batch batch{.attributes = {sources_read_in(order)}};
    for (const DriverCopy& copy : copies) {
        batch.targets.push_back(target_address(copy));
        batch.sources.push_back(source_address(copy));
        batch.sizes.push_back(copy.box.WidthInBytes);
    }
    return batch;
}

// NOLINTBEGIN(modernize-avoid-c-style-cast): it takes the template's argument for one
template <CUmemcpySrcAccessOrder order>
constexpr DriverCopier batch_of_one{
    "cuMemcpyBatchAsync", 1, "HD", "HD",
    [](const DriverCopy& copy) { return submit(batch_of({copy}, order), copy.stream); }};

template <CUmemcpySrcAccessOrder order>
constexpr DriverCopier batch_of_one_box{
    "cuMemcpy3DBatchAsync", 3, "HDA", "HDA", [](const DriverCopy& copy) {
        return submit_3d({batch_operation_for(copy, order)}, copy.stream);
    }};
// NOLINTEND(modernize-avoid-c-style-cast)

/// The copy, and two narrower ones to the right of it.
std::vector<DriverCopy> three_copies(const DriverCopy& first)
{
    std::vector copies(3, first);
    copies[1].box.srcXInBytes = 100;
    copies[1].box.dstXInBytes = 32;
    copies[1].box.WidthInBytes = 4;
    copies[2].box.srcXInBytes = 60;
    copies[2].box.dstXInBytes = 40;
    copies[2].box.WidthInBytes = 8;
    return copies;
}

void check_three_copied(const DriverCopy& first, const CUmemcpyAttributes& attributes)
{
    Batch batch = batch_of(three_copies(first));
    batch.attributes = {attributes};
    CHECK_SUCCEEDS(submit(batch, first.stream));
    CHECK(mismatches(first.to.read(), after_driver_copies(three_copies(first))) == 0);
}

/// Gives `check` a copy within the device, in the claim's own variant.
void with_device_copy(int dimensions, const std::function<void(const DriverCopy&)>& check)
{
    const DriverBlock from{DriverBlock::Role::source, device, dimensions};
    const DriverBlock to{DriverBlock::Role::target, device, dimensions};
    const Stream stream{cudaStreamNonBlocking};
    const Finally before_they_go{[] { cuCtxSynchronize(); }};
    check(inner_copy(from, to, dimensions, stream));
}

void check_every_copy_made()
{
    on_driver_routes({batch_of_one<in_stream_order>},
                     {{pageable, device}, {pinned, device}, {device, pinned}, {device, device}},
                     [](const DriverCopier&, const DriverCopy& copy) {
                         check_three_copied(copy, sources_read_in(in_stream_order));
                     });
}

void check_every_box_made(const DriverRoutes& routes)
{
    on_driver_routes(
        {batch_of_one_box<in_stream_order>}, routes,
        [](const DriverCopier&, const DriverCopy& first) {
            std::vector<CUDA_MEMCPY3D_BATCH_OP> operations;
            for (const DriverCopy& copy : three_copies(first)) {
                operations.push_back(batch_operation_for(copy));
            }
            CHECK_SUCCEEDS(submit_3d(operations, first.stream));
            CHECK(mismatches(first.to.read(), after_driver_copies(three_copies(first))) == 0);
        });
}

void check_target_written_in_order(CUmemcpySrcAccessOrder order)
{
    const int source = 2;
    const DeviceValue<int> target;
    const Stream stream{cudaStreamNonBlocking};
    keep_busy(stream, driver_copy_head_start);
    storing(target, 1).queue(stream);
    CHECK_SUCCEEDS(submit({{driver_address(target)},
                           {driver_address(&source)},
                           {sizeof source},
                           {sources_read_in(order)}},
                          stream));
    appending(target, 3).queue(stream);
    CHECK(target.read() == 23);
}

void check_hints_change_nothing(const DriverCopy& copy)
{
    CUmemcpyAttributes attributes = sources_read_in(in_stream_order);
    attributes.srcLocHint.type = attributes.dstLocHint.type = CU_MEM_LOCATION_TYPE_HOST;
    attributes.flags = CU_MEMCPY_FLAG_PREFER_OVERLAP_WITH_COMPUTE;
    check_three_copied(copy, attributes);
}

void check_order_needed(const DriverCopy& copy)
{
    const auto check_refused = [&](const char* name, std::vector<CUmemcpyAttributes> attributes) {
        Batch batch = batch_of(three_copies(copy));
        batch.attributes = std::move(attributes);
        batch.first_copies = {0, 2};
        variant(name, [&] { CHECK_FAILS(submit(batch, copy.stream), CUDA_ERROR_INVALID_VALUE); });
    };
    check_refused("zeroed attributes", {CUmemcpyAttributes{}});
    check_refused("zeroed for the last copy",
                  {sources_read_in(in_stream_order), CUmemcpyAttributes{}});
    check_refused("an unlisted order", {sources_read_in(CU_MEMCPY_SRC_ACCESS_ORDER_MAX)});
}

void check_index_rules(const DriverCopy& copy)
{
    using Indices = std::vector<std::size_t>;
    const auto result_of = [&](const Indices& indices) {
        Batch batch = batch_of(three_copies(copy));
        batch.attributes.resize(indices.size(), sources_read_in(in_stream_order));
        batch.first_copies = indices;
        return submit(batch, copy.stream);
    };
    CHECK(result_of({0, 1, 2}) == CUDA_SUCCESS);
    for (const Indices& indices :
         std::vector<Indices>{{1}, {0, 1, 1}, {0, 2, 1}, {0, 3}, {0, 1, 2, 3}}) {
        variant(text(indices), [&] { check_any_error(result_of(indices)); });
    }
}

void check_legacy_stream_refused(const DriverCopy& copy)
{
    variant("null", [&] { check_any_error(submit(batch_of({copy}), nullptr)); });
    variant("CU_STREAM_LEGACY",
            [&] { check_any_error(submit(batch_of({copy}), CU_STREAM_LEGACY)); });
    variant("CU_STREAM_PER_THREAD",
            [&] { check_driver_copied(submit(batch_of({copy}), CU_STREAM_PER_THREAD), copy); });
}

void check_box_needs_order(const DriverCopy& copy)
{
    const std::vector<DriverCopy> copies = three_copies(copy);
    CHECK_FAILS(submit_3d({batch_operation_for(copies[0]),
                           batch_operation_for(copies[1], CU_MEMCPY_SRC_ACCESS_ORDER_INVALID)},
                          copy.stream),
                CUDA_ERROR_INVALID_VALUE);
}

void check_empty_extent_refused(const DriverCopy& copy)
{
    const auto check = [&](const char* name, const CUextent3D& extent) {
        CUDA_MEMCPY3D_BATCH_OP operation = batch_operation_for(copy);
        operation.extent = extent;
        variant(name, [&] { check_any_error(submit_3d({operation}, copy.stream)); });
    };
    check("no width", {0, 2, 2});
    check("no height", {2, 0, 2});
    check("no depth", {2, 2, 0});
}

void check_rows_hold_extent(const DriverCopy& copy)
{
    const auto result_of = [&](std::size_t row_short_by, std::size_t layer_short_by) {
        CUDA_MEMCPY3D_BATCH_OP operation = batch_operation_for(copy);
        operation.src.op.ptr.rowLength = operation.extent.width - row_short_by;
        operation.dst.op.ptr.layerHeight = operation.extent.height - layer_short_by;
        return submit_3d({operation}, copy.stream);
    };
    CHECK(result_of(0, 0) == CUDA_SUCCESS);
    variant("a short row", [&] { check_any_error(result_of(1, 0)); });
    variant("a low layer", [&] { check_any_error(result_of(0, 1)); });
}

void check_3d_flags_refused(const DriverCopy& copy)
{
    check_any_error(submit_3d({batch_operation_for(copy)}, copy.stream, 1));
}

void check_3d_null_stream_refused(const DriverCopy& copy)
{
    check_any_error(submit_3d({batch_operation_for(copy)}, nullptr));
}

} // namespace

TABLE(.sources = {reference("cuMemcpyBatchAsync")}, .needs = {toolkit >= "13.0"});
ROW("driver.copy.batch.makes-every-copy", check_every_copy_made(),
    .says = "cuMemcpyBatchAsync makes each of its copies with that copy's own target, source and "
            "size, and writes nothing else.");
ROW("driver.copy.batch.is-queued", check_copier_is_queued(batch_of_one<in_stream_order>),
    .says = "cuMemcpyBatchAsync with sources that are read in stream order returns at once, and "
            "takes its turn in the stream.");
ROW("driver.copy.batch.reads-during-call",
    on_driver_routes({batch_of_one<during_the_call>}, {{pageable, device}, {pinned, device}},
                     check_source_read_on_return),
    .says = "With CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL, cuMemcpyBatchAsync has read its "
            "sources when it returns.");
ROW("driver.copy.batch.hints-change-nothing", with_device_copy(1, check_hints_change_nothing),
    .says = "cuMemcpyBatchAsync copies the same bytes with the flag for overlap, and with wrong "
            "location hints for device memory.");
ROW("driver.copy.batch.needs-access-order", with_device_copy(1, check_order_needed),
    .says = "cuMemcpyBatchAsync returns CUDA_ERROR_INVALID_VALUE unless every copy has a valid "
            "access order.");
ROW("driver.copy.batch.attribute-indices", with_device_copy(1, check_index_rules),
    .says = "cuMemcpyBatchAsync refuses indices of attributes that do not start at 0, rise, and "
            "stay below the number of copies.");
ROW("driver.copy.batch.refuses-legacy-stream", with_device_copy(1, check_legacy_stream_refused),
    .says = "cuMemcpyBatchAsync refuses the legacy default stream, but not the thread's own.");

CLAIM("driver.copy.batch.writes-in-stream-order",
      .says = "cuMemcpyBatchAsync writes its targets in stream order even where it may read its "
              "sources out of it.",
      .sources = {reference("cuMemcpyBatchAsync"), reference_type("CUmemcpySrcAccessOrder")},
      .needs = {toolkit >= "13.0"})
{
    variant("read during the call", [] { check_target_written_in_order(during_the_call); });
    variant("read at any time",
            [] { check_target_written_in_order(CU_MEMCPY_SRC_ACCESS_ORDER_ANY); });
}

CLAIM("driver.copy.batch.attribute-ranges",
      .says = "Each set of attributes given to cuMemcpyBatchAsync governs the copies from its "
              "index up to the next set's, and the last set governs the rest.",
      .sources = {reference("cuMemcpyBatchAsync")}, .needs = {toolkit >= "13.0"},
      .remark = "Two sources are read during the call and changed after it. Two are written by "
                "earlier kernels and read in stream order.")
{
    std::vector ephemeral{1, 2};
    const PinnedArray<int> pending(2);
    const DeviceArray<int> target(4);
    const Stream stream;
    Batch batch{.sizes = std::vector(4, sizeof(int)),
                .attributes = {sources_read_in(during_the_call), sources_read_in(in_stream_order)},
                .first_copies = {0, 2}};
    for (const int* source : {ephemeral.data(), &ephemeral.back(), pending.data(), pending + 1}) {
        batch.targets.push_back(driver_address(target + batch.sources.size()));
        batch.sources.push_back(driver_address(source));
    }
    keep_busy(stream, driver_copy_head_start);
    storing(pending, 3).queue(stream);
    storing(pending + 1, 4).queue(stream);
    CHECK_SUCCEEDS(submit(batch, stream));
    std::ranges::fill(ephemeral, 0);
    CHECK(target.read() == std::vector{1, 2, 3, 4});
}

TABLE(.sources = {reference("cuMemcpy3DBatchAsync")}, .needs = {toolkit >= "13.0"});
ROW("driver.copy.3d-batch.makes-every-copy",
    check_every_box_made({{pageable, device}, {device, pinned}, {device, device}}),
    .says = "cuMemcpy3DBatchAsync copies each of its boxes, stepping through a pointer by its row "
            "length and layer height, and writes nothing else.");
ROW("driver.copy.3d-batch.array-elements",
    check_every_box_made({{pinned, array}, {array, device}, {array, array}}),
    .says = "Where an array takes part in cuMemcpy3DBatchAsync, the extent, the array's offset and "
            "the pointer's row length all count that array's elements.");
ROW("driver.copy.3d-batch.is-queued", check_copier_is_queued(batch_of_one_box<in_stream_order>),
    .says = "cuMemcpy3DBatchAsync with sources that are read in stream order returns at once, and "
            "takes its turn in the stream.");
ROW("driver.copy.3d-batch.reads-during-call",
    on_driver_routes({batch_of_one_box<during_the_call>}, {{pageable, array}, {pinned, device}},
                     check_source_read_on_return),
    .says = "With CU_MEMCPY_SRC_ACCESS_ORDER_DURING_API_CALL, cuMemcpy3DBatchAsync has read its "
            "sources when it returns.");
ROW("driver.copy.3d-batch.needs-access-order", with_device_copy(3, check_box_needs_order),
    .says = "cuMemcpy3DBatchAsync returns CUDA_ERROR_INVALID_VALUE unless every copy has a valid "
            "access order.");
ROW("driver.copy.3d-batch.refuses-empty-extent", with_device_copy(3, check_empty_extent_refused),
    .says = "cuMemcpy3DBatchAsync refuses an extent that has a zero.");
ROW("driver.copy.3d-batch.rows-hold-extent", with_device_copy(3, check_rows_hold_extent),
    .says = "cuMemcpy3DBatchAsync refuses a row length or layer height that is above zero but "
            "below the extent's.");
ROW("driver.copy.3d-batch.flags-must-be-zero", with_device_copy(3, check_3d_flags_refused),
    .says = "cuMemcpy3DBatchAsync refuses any flags but zero.");
ROW("driver.copy.3d-batch.refuses-null-stream", with_device_copy(3, check_3d_null_stream_refused),
    .says = "cuMemcpy3DBatchAsync refuses the null stream.");

CLAIM("driver.copy.3d-batch.zero-means-packed",
      .says = "To cuMemcpy3DBatchAsync, a row length or layer height of zero stands for the "
              "extent's width or height.",
      .sources = {reference("cuMemcpy3DBatchAsync")}, .needs = {toolkit >= "13.0"})
{
    with_device_copy(3, [](const DriverCopy& copy) {
        const CUDA_MEMCPY3D& box = copy.box;
        const DeviceArray<unsigned char> between(box.WidthInBytes * box.Height * box.Depth);
        CUDA_MEMCPY3D_BATCH_OP pack = batch_operation_for(copy);
        CUDA_MEMCPY3D_BATCH_OP unpack = pack;
        pack.dst.op.ptr = {driver_address(between), 0, 0, {}};
        unpack.src.op.ptr = {driver_address(between), box.WidthInBytes, box.Height, {}};
        CHECK_SUCCEEDS(submit_3d({pack}, copy.stream));
        check_driver_copied(submit_3d({unpack}, copy.stream), copy);
    });
}

CLAIM("driver.copy.3d-batch.element-sizes-match",
      .says = "cuMemcpy3DBatchAsync refuses a copy between arrays whose elements differ in size.",
      .sources = {reference("cuMemcpy3DBatchAsync")}, .needs = {toolkit >= "13.0"})
{
    const DriverBlock from{DriverBlock::Role::source, array, 3};
    const DriverBlock to{DriverBlock::Role::target, array, 3};
    const OwnedDriverArray bytes = array_shaped(bytes_shaped(64, 16, 8));
    const Stream stream;
    CUDA_MEMCPY3D_BATCH_OP operation = batch_operation_for(inner_copy(from, to, 3, stream));
    operation.dst.op.array.array = bytes;
    check_any_error(submit_3d({operation}, stream));
    synchronize();
}
