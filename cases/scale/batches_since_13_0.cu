#include "climb.cuh"

namespace {

/// A linear transfer in many copies, up to the 4,096 that a batch may hold.
struct Batch {
    std::vector<void*> to;
    std::vector<void*> from;
    std::vector<std::size_t> sizes;
};

Batch batch_of(const Transfer& t)
{
    const bool is_by_byte = t.width <= 129 || t.width == 1025 || t.width == 4096;
    const std::size_t count = is_by_byte ? t.width : 2;
    Batch batch;
    for (std::size_t copy = 0; copy < count; ++copy) {
        const std::size_t first = t.width * copy / count;
        batch.to.push_back(static_cast<char*>(t.destination) + first);
        batch.from.push_back(static_cast<char*>(t.source) + first);
        batch.sizes.push_back((t.width * (copy + 1) / count) - first);
    }
    return batch;
}

void copy_by_runtime(const Transfer& t)
{
    Batch batch = batch_of(t);
    cudaMemcpyAttributes in_order{};
    in_order.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    std::size_t from_the_first = 0;
    MUST(cudaMemcpyBatchAsync(batch.to.data(), batch.from.data(), batch.sizes.data(),
                              batch.sizes.size(), &in_order, &from_the_first, 1, t.stream));
}

void copy_by_driver(const Transfer& t)
{
    Batch batch = batch_of(t);
    CUmemcpyAttributes in_order{};
    in_order.srcAccessOrder = CU_MEMCPY_SRC_ACCESS_ORDER_STREAM;
    std::size_t from_the_first = 0;
    MUST(cuMemcpyBatchAsync(reinterpret_cast<CUdeviceptr*>(batch.to.data()),
                            reinterpret_cast<CUdeviceptr*>(batch.from.data()), batch.sizes.data(),
                            batch.sizes.size(), &in_order, &from_the_first, 1, t.stream));
}

void copy_in_3d(const Transfer& t)
{
    cudaMemcpy3DBatchOp copy{}; // NOLINT(*-enum-default-initialization): set next
    copy.src.type = copy.dst.type = cudaMemcpyOperandTypePointer;
    copy.src.op.ptr = {t.source, t.from_pitch, t.rows, {}};
    copy.dst.op.ptr = {t.destination, t.to_pitch, t.rows, {}};
    copy.extent = {t.width, t.height, t.depth};
    copy.srcAccessOrder = cudaMemcpySrcAccessOrderStream;
    MUST(cudaMemcpy3DBatchAsync(1, &copy, 0, t.stream));
}

void check_batches(Residence residence, const Ladder& ladder)
{
    check_copies({{"cudaMemcpyBatchAsync", 1, copy_by_runtime},
                  {"cuMemcpyBatchAsync", 1, copy_by_driver},
                  {"cudaMemcpy3DBatchAsync", 3, copy_in_3d}},
                 residence, Residence::device, ladder);
}

} // namespace

TABLE(.sources = {reference("cudaMemcpyBatchAsync"), reference("cuMemcpyBatchAsync"),
                  reference("cudaMemcpy3DBatchAsync")},
      .needs = {toolkit >= "13.0"},
      .remark = "A size of up to 129 bytes, 1,025 or 4,096 goes as that many copies, and any other "
                "as two.");

ROW("scale.batch.device", check_batches(Residence::device, small_ladder),
    .says = "A batch of up to 4,096 copies within the device moves just their bytes.");
ROW("scale.batch.pinned", check_batches(Residence::pinned, host_ladder),
    .says = "A batch of up to 4,096 copies from or to pinned memory moves just their bytes.");
ROW("scale.batch.registered", check_batches(Residence::registered, host_ladder),
    .says = "A batch of up to 4,096 copies from or to registered memory moves just their bytes.",
    .thorough = true);
ROW("scale.batch.pageable", check_batches(Residence::pageable, host_ladder),
    .says = "A batch of up to 4,096 copies from or to pageable memory moves just their bytes.",
    .thorough = true);
ROW("scale.batch.device-large",
    check_batches(Residence::device, {.bottom = 16 * MiB, .top = (3 * GiB) - MiB}),
    .says = "A batch of copies within the device moves just their bytes, at sizes up to 3 GiB.");
