#include "context_state.hpp"

namespace {

cudaDeviceProp properties_by_runtime(int ordinal = 0)
{
    return OUTPUT_OF(cudaDeviceProp, cudaGetDeviceProperties(&out, ordinal));
}

/// 256 stars, after cuDeviceGetName was told that there is room for `length` characters.
std::string name_buffer_after(int length)
{
    std::string buffer(256, '*');
    CHECK_SUCCEEDS(cuDeviceGetName(buffer.data(), length, gpu));
    return buffer;
}

} // namespace

CLAIM("driver.device.count",
      .says = "cuDeviceGetCount gives the number of GPUs that can be used, as the runtime does.",
      .sources = {reference("cuDeviceGetCount")})
{
    int count = -1;
    CHECK_SUCCEEDS(cuDeviceGetCount(&count));
    CHECK(count == OUTPUT_OF(int, cudaGetDeviceCount(&out)));
}

CLAIM("driver.device.handles",
      .says =
          "For each ordinal below the count, cuDeviceGet gives a handle to the GPU that has that "
          "ordinal in the runtime.",
      .sources = {reference("cuDeviceGet")})
{
    const int count = OUTPUT_OF(int, cudaGetDeviceCount(&out));
    for (int ordinal = 0; ordinal < count; ++ordinal) {
        CUdevice device = CU_DEVICE_INVALID;
        CUuuid uuid{};
        CHECK_SUCCEEDS(cuDeviceGet(&device, ordinal));
        CHECK_SUCCEEDS(cuDeviceGetUuid_v2(&uuid, device));
        CHECK(mismatches(uuid.bytes, properties_by_runtime(ordinal).uuid.bytes) == 0);
    }
}

CLAIM("driver.device.bad-ordinal",
      .says = "cuDeviceGet returns CUDA_ERROR_INVALID_DEVICE for an ordinal that no GPU has.",
      .sources = {reference("cuDeviceGet"), reference_type("CUDA_ERROR_INVALID_DEVICE")})
{
    CUdevice device = 0;
    check_refuses_missing_gpus([&](int ordinal) { return cuDeviceGet(&device, ordinal); });
}

CLAIM("driver.device.bad-handle",
      .says = "cuDeviceGetAttribute and the other questions about a GPU return "
              "CUDA_ERROR_INVALID_DEVICE for one that does not exist.",
      .sources = {reference_type("CUDA_ERROR_INVALID_DEVICE"), reference("cuDeviceGetAttribute")})
{
    const auto check_refuses = [](const char* name, const std::function<CUresult(CUdevice)>& call) {
        variant(name, [&] { check_refuses_missing_gpus(call); });
    };
    int number = 0;
    int minor = 0;
    std::size_t size = 0;
    std::array<char, 64> name{};
    CUuuid uuid{};
    CUdevprop properties{};
    check_refuses("cuDeviceGetAttribute", [&](CUdevice at) {
        return cuDeviceGetAttribute(&number, CU_DEVICE_ATTRIBUTE_WARP_SIZE, at);
    });
    check_refuses("cuDeviceGetName",
                  [&](CUdevice at) { return cuDeviceGetName(name.data(), 64, at); });
    check_refuses("cuDeviceGetUuid", [&](CUdevice at) { return cuDeviceGetUuid_v2(&uuid, at); });
    check_refuses("cuDeviceTotalMem", [&](CUdevice at) { return cuDeviceTotalMem(&size, at); });
    check_refuses("cuDeviceGetTexture1DLinearMaxWidth", [&](CUdevice at) {
        return cuDeviceGetTexture1DLinearMaxWidth(&size, CU_AD_FORMAT_FLOAT, 1, at);
    });
    check_refuses("cuDeviceGetExecAffinitySupport", [&](CUdevice at) {
        return cuDeviceGetExecAffinitySupport(&number, CU_EXEC_AFFINITY_TYPE_SM_COUNT, at);
    });
    check_refuses("cuDeviceGetProperties",
                  [&](CUdevice at) { return cuDeviceGetProperties(&properties, at); });
    check_refuses("cuDeviceComputeCapability",
                  [&](CUdevice at) { return cuDeviceComputeCapability(&number, &minor, at); });
}

CLAIM("driver.device.name",
      .says = "cuDeviceGetName writes the GPU's name as a terminated ASCII string.",
      .sources = {reference("cuDeviceGetName")})
{
    const std::string buffer = name_buffer_after(256);
    const std::string name = buffer.substr(0, buffer.find('\0'));
    const cudaDeviceProp properties = properties_by_runtime();
    CHECK(name == std::string{&properties.name[0]});
    CHECK(find_in(name, "[ -~]+") == name);
}

CLAIM("driver.device.name-is-shortened",
      .says =
          "Given too little room, cuDeviceGetName writes a terminated beginning of the name, and "
          "nothing past that room.",
      .sources = {reference("cuDeviceGetName")})
{
    const cudaDeviceProp properties = properties_by_runtime();
    const std::string name = &properties.name[0];
    const auto check_with_room = [&](const char* label, std::size_t room) {
        variant(label, [&] {
            const std::string buffer = name_buffer_after(static_cast<int>(room));
            CHECK(buffer.substr(0, room - 1) == name.substr(0, room - 1));
            const bool is_terminated = buffer.at(room - 1) == '\0';
            const bool spares_the_rest = buffer.find_first_not_of('*', room) == std::string::npos;
            CHECK(is_terminated);
            CHECK(spares_the_rest);
        });
    };
    check_with_room("1 character", 1);
    check_with_room("4 characters", 4);
    check_with_room("all but the terminator", name.size());
}

CLAIM("driver.device.uuid",
      .says = "cuDeviceGetUuid gives the 16 bytes by which the runtime identifies the GPU too.",
      .sources = {reference("cuDeviceGetUuid")})
{
    CUuuid uuid{};
    CHECK_SUCCEEDS(cuDeviceGetUuid_v2(&uuid, gpu));
    CHECK(mismatches(uuid.bytes, properties_by_runtime().uuid.bytes) == 0);
}

CLAIM("driver.device.luid",
      .says = "cuDeviceGetLuid succeeds only where it gives the identifier and the node mask that "
              "the runtime reports.",
      .sources = {reference("cuDeviceGetLuid")},
      .remark = "Only Windows has such identifiers. The code elsewhere is observed.")
{
    std::array<char, 8> luid{'*', '*', '*', '*', '*', '*', '*', '*'};
    unsigned mask = ~0U;
    const CUresult result = cuDeviceGetLuid(luid.data(), &mask, gpu);
    const cudaDeviceProp properties = properties_by_runtime();
    const bool succeeds_wrongly =
        result == CUDA_SUCCESS &&
        (mismatches(luid, properties.luid) != 0 || mask != properties.luidDeviceNodeMask);
    CHECK(succeeds_wrongly == false);
    observe("the answer", result);
}

CLAIM("driver.device.total-memory",
      .says = "cuDeviceTotalMem gives the size of the GPU's memory in bytes, as the runtime does.",
      .sources = {reference("cuDeviceTotalMem")})
{
    std::size_t bytes = 0;
    CHECK_SUCCEEDS(cuDeviceTotalMem(&bytes, gpu));
    CHECK(bytes == properties_by_runtime().totalGlobalMem);
}

CLAIM("driver.device.linear-texture-width",
      .says =
          "cuDeviceGetTexture1DLinearMaxWidth gives the most elements of a format that a linear "
          "texture can have, as the runtime does.",
      .sources = {reference("cuDeviceGetTexture1DLinearMaxWidth")})
{
    const auto check_width = [](const char* name, CUarray_format format, unsigned channels,
                                const cudaChannelFormatDesc& same) {
        variant(name, [&] {
            std::size_t width = 0;
            CHECK_SUCCEEDS(cuDeviceGetTexture1DLinearMaxWidth(&width, format, channels, gpu));
            CHECK(width ==
                  OUTPUT_OF(std::size_t, cudaDeviceGetTexture1DLinearMaxWidth(&out, &same, 0)));
            observe("the width", width);
        });
    };
    check_width("a byte", CU_AD_FORMAT_UNSIGNED_INT8, 1,
                {8, 0, 0, 0, cudaChannelFormatKindUnsigned});
    check_width("two shorts", CU_AD_FORMAT_SIGNED_INT16, 2,
                {16, 16, 0, 0, cudaChannelFormatKindSigned});
    check_width("four floats", CU_AD_FORMAT_FLOAT, 4, {32, 32, 32, 32, cudaChannelFormatKindFloat});
}

CLAIM("driver.device.every-attribute-answers",
      .says = "cuDeviceGetAttribute answers for every attribute in the header, and as the runtime "
              "does for those that both have.",
      .sources = {reference("cuDeviceGetAttribute"), reference_type("CUdevice_attribute")},
      .needs = {toolkit <= "driver_cuda"})
{
    constexpr int unwritten = -77;
    Lines unanswered;
    Lines unlike_the_runtimes;
    for (const auto& [which, name] : enumerators(CU_DEVICE_ATTRIBUTE_MAX)) {
        if (which == CU_DEVICE_ATTRIBUTE_MAX) {
            continue;
        }
        int value = unwritten;
        int by_runtime = 0;
        const auto twin = static_cast<cudaDeviceAttr>(which);
        if (cuDeviceGetAttribute(&value, which, gpu) != CUDA_SUCCESS || value == unwritten) {
            unanswered.emplace_back(name);
        } else if (cleared(cudaDeviceGetAttribute(&by_runtime, twin, 0)) == cudaSuccess &&
                   value != by_runtime) {
            unlike_the_runtimes.emplace_back(name);
        }
    }
    CHECK(unanswered == Lines{});
    CHECK(unlike_the_runtimes == Lines{});
}

CLAIM("driver.device.attribute-unknown",
      .says = "cuDeviceGetAttribute refuses an attribute that does not exist.",
      .sources = {reference("cuDeviceGetAttribute")})
{
    for (const int number : {0, 255}) {
        variant(text("attribute ", number), [&] {
            int value = 0;
            check_any_error(
                cuDeviceGetAttribute(&value, static_cast<CUdevice_attribute>(number), gpu));
        });
    }
}

CLAIM("driver.device.old-properties",
      .says = "Each field that cuDeviceGetProperties fills has the value of the attribute that has "
              "replaced it.",
      .sources = {reference("cuDeviceGetProperties")})
{
    CUdevprop old{};
    CHECK_SUCCEEDS(cuDeviceGetProperties(&old, gpu));
    const auto check_field = [](int value, CUdevice_attribute which) {
        variant(text(which), [&] { CHECK(value == driver_attribute(which)); });
    };
    check_field(old.maxThreadsPerBlock, CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK);
    check_field(old.maxThreadsDim[0], CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X);
    check_field(old.maxThreadsDim[1], CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y);
    check_field(old.maxThreadsDim[2], CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z);
    check_field(old.maxGridSize[0], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X);
    check_field(old.maxGridSize[1], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y);
    check_field(old.maxGridSize[2], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z);
    check_field(old.sharedMemPerBlock, CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK);
    check_field(old.totalConstantMemory, CU_DEVICE_ATTRIBUTE_TOTAL_CONSTANT_MEMORY);
    check_field(old.SIMDWidth, CU_DEVICE_ATTRIBUTE_WARP_SIZE);
    check_field(old.memPitch, CU_DEVICE_ATTRIBUTE_MAX_PITCH);
    check_field(old.regsPerBlock, CU_DEVICE_ATTRIBUTE_MAX_REGISTERS_PER_BLOCK);
    check_field(old.clockRate, CU_DEVICE_ATTRIBUTE_CLOCK_RATE);
    check_field(old.textureAlign, CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT);
}

CLAIM("driver.device.old-compute-capability",
      .says = "cuDeviceComputeCapability gives the major and minor numbers that the attributes do.",
      .sources = {reference("cuDeviceComputeCapability")})
{
    int major = -1;
    int minor = -1;
    CHECK_SUCCEEDS(cuDeviceComputeCapability(&major, &minor, gpu));
    CHECK(major == driver_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR));
    CHECK(minor == driver_attribute(CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR));
}

CLAIM("driver.device.sm-limit-needs-mps",
      .says = "Outside MPS, cuDeviceGetExecAffinitySupport gives 0 for a limit on a context's SMs.",
      .sources = {reference("cuDeviceGetExecAffinitySupport")},
      .needs = {attribute(cudaDevAttrMpsEnabled) == 0},
      .remark = "It is the text of cuCtxCreate that confines such limits to MPS.")
{
    CHECK(sm_limit_support() == 0);
}

CLAIM("driver.device.flush-remote-writes",
      .says = "cuFlushGPUDirectRDMAWrites acts on the current context, and succeeds just where the "
              "GPU's flush options include the host's.",
      .sources = {reference("cuFlushGPUDirectRDMAWrites"),
                  reference_type("CU_FLUSH_GPU_DIRECT_RDMA_WRITES_OPTION_HOST")},
      .remark = "Nothing here writes remotely, so only the code is judged.")
{
    const auto flush = [](CUflushGPUDirectRDMAWritesScope scope) {
        return cuFlushGPUDirectRDMAWrites(CU_FLUSH_GPU_DIRECT_RDMA_WRITES_TARGET_CURRENT_CTX,
                                          scope);
    };
    const bool is_supported = (static_cast<unsigned>(driver_attribute(
                                   CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_FLUSH_WRITES_OPTIONS)) &
                               CU_FLUSH_GPU_DIRECT_RDMA_WRITES_OPTION_HOST) != 0;
    const auto check_scope = [&](const char* name, CUflushGPUDirectRDMAWritesScope scope) {
        variant(name, [&] {
            const bool is_needed =
                scope > driver_attribute(CU_DEVICE_ATTRIBUTE_GPU_DIRECT_RDMA_WRITES_ORDERING);
            unsupported_unless(is_supported || is_needed,
                               "a GPU on which the call is no mere no-op");
            CHECK((flush(scope) == CUDA_SUCCESS) == is_supported);
        });
    };
    check_scope("to the owner", CU_FLUSH_GPU_DIRECT_RDMA_WRITES_TO_OWNER);
    check_scope("to all GPUs", CU_FLUSH_GPU_DIRECT_RDMA_WRITES_TO_ALL_DEVICES);
    variant("without a context", [&] {
        CHECK_FAILS(in_another_thread(
                        [&] { return flush(CU_FLUSH_GPU_DIRECT_RDMA_WRITES_TO_ALL_DEVICES); }),
                    CUDA_ERROR_INVALID_CONTEXT);
    });
}
