#include "green.hpp"

// What only a kernel can show of a context: the SMs that it runs on, and the limits that it fixes.
namespace {

__global__ void note_sm(unsigned* sms)
{
    unsigned sm = 0;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    sms[blockIdx.x] = sm;
    spin_microseconds(50); // so that the next block must go elsewhere
}

/// Sorted, from a kernel that could fill the whole GPU twice.
std::vector<unsigned> sms_used_in(CUcontext context)
{
    const DeviceArray<unsigned> noted(2 * sms_of_gpu().sm.smCount);
    {
        const StreamInContext stream{context};
        note_sm<<<static_cast<unsigned>(noted.size()), 1024, 0, stream>>>(noted);
    }
    std::vector<unsigned> sms = noted.read();
    std::ranges::sort(sms);
    sms.erase(std::ranges::unique(sms).begin(), sms.end());
    return sms;
}

/// With compute capability 9, all green contexts share these once a module can launch kernels.
std::size_t sms_in_common()
{
    return driver_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR) == 9 ? 2 : 0;
}

constexpr unsigned frame_bytes = 768;

__global__ void use_a_frame(unsigned count, int* last)
{
    volatile unsigned char frame[frame_bytes];
    for (unsigned at = 0; at < count; ++at) {
        frame[at] = 7;
    }
    *last = frame[count - 1];
}

__global__ void use_the_heap()
{
    void* volatile memory = malloc(16); // or the compiler drops the pair of calls
    free(memory);
}

__global__ void use_printf()
{
    printf("a line\n");
}

void check_too_late(CUlimit limit, void (*kernel)())
{
    const Finally restore = same_context_limit_afterwards(limit);
    printed_by([&] {
        KernelCall{kernel, 1, 1}.queue();
        synchronize();
    });
    CHECK_FAILS(cuCtxSetLimit(limit, 2 * context_limit(limit)), CUDA_ERROR_INVALID_VALUE);
}

} // namespace

CLAIM("driver.green.confines-kernels",
      .says = "A kernel in a green context runs on as many SMs as cuGreenCtxGetDevResource tells.",
      .sources = {reference("cuGreenCtxCreate"), reference("cuGreenCtxGetDevResource")},
      .needs = {attribute(cudaDevAttrMpsEnabled) == 0},
      .remark = "With compute capability 9 the reference allows two more.")
{
    const auto check_on = [](const CUdevResource& sms) {
        const OwnedGreenPartition green = green_context_on({sms});
        const std::size_t used =
            sms_used_in(OUTPUT_OF(CUcontext, cuCtxFromGreenCtx(&out, green))).size();
        CHECK(used >= sm_count_of_green(green));
        CHECK(used <= sm_count_of_green(green) + sms_in_common());
    };
    variant("a group", [&] { check_on(one_sm_group()); });
    variant("a remainder", [&] { check_on(sm_groups(1).remainder); });
}

CLAIM("driver.green.groups-are-disjoint",
      .says = "Kernels in green contexts on two groups from cuDevSmResourceSplitByCount run on "
              "different SMs.",
      .sources = {reference("cuDevSmResourceSplitByCount")},
      .needs = {attribute(cudaDevAttrMpsEnabled) == 0},
      .remark = "With compute capability 9 the reference allows two in common.")
{
    sm_groups(2); // or the variant is unsupported
    const SmSplit split = split_sms(sms_of_gpu(), usual_sm_group, 2);
    const bool has_two_groups = split.groups.size() == 2 && sm_count_in(split.groups.back()) > 0;
    CHECK(has_two_groups);
    if (!has_two_groups) {
        return;
    }
    const GreenPartition first{split.groups.front()};
    const GreenPartition second{split.groups.back()};
    const std::vector<unsigned> of_first = sms_used_in(first.context());
    std::size_t shared = 0;
    for (const unsigned sm : sms_used_in(second.context())) {
        shared += std::ranges::binary_search(of_first, sm) ? 1 : 0;
    }
    CHECK(shared <= sms_in_common());
}

CLAIM("driver.context.stack-grows-for-a-launch",
      .says =
          "A launch that needs more stack than the limit raises it, and cuCtxGetLimit gives the "
          "raised one afterwards.",
      .sources = {reference("cuCtxGetLimit"), reference("cuCtxSetLimit")})
{
    const DeviceValue<int> last;
    const Finally restore = same_context_limit_afterwards(CU_LIMIT_STACK_SIZE);
    CHECK_SUCCEEDS(cuCtxSetLimit(CU_LIMIT_STACK_SIZE, frame_bytes / 3));
    CHECK(context_limit(CU_LIMIT_STACK_SIZE) < frame_bytes);
    use_a_frame<<<1, 1>>>(frame_bytes, last);
    CHECK(last.read() == 7);
    CHECK(context_limit(CU_LIMIT_STACK_SIZE) >= frame_bytes);
}

TABLE(.sources = {reference("cuCtxSetLimit")});
ROW("driver.context.limit-heap-too-late", check_too_late(CU_LIMIT_MALLOC_HEAP_SIZE, use_the_heap),
    .says = "Once a kernel that uses malloc has been launched, cuCtxSetLimit returns "
            "CUDA_ERROR_INVALID_VALUE for the size of the heap.");
ROW("driver.context.limit-printf-too-late", check_too_late(CU_LIMIT_PRINTF_FIFO_SIZE, use_printf),
    .says = "Once a kernel that uses printf has been launched, cuCtxSetLimit returns "
            "CUDA_ERROR_INVALID_VALUE for the size of its buffer.");
