#include "virtual_memory.hpp"

namespace {

constexpr CUdevice second_gpu = 1;

/// Only a multimem instruction may use a multicast address.
constexpr const char* broadcast_ptx = R"(
.version 8.1
.target sm_90
.address_size 64
.visible .entry broadcast(.param .u64 address)
{
    .reg .u64 %to;
    .reg .u32 %value;
    ld.param.u64 %to, [address];
    mov.u32 %value, 7;
    multimem.st.relaxed.sys.global.u32 [%to], %value;
    fence.proxy.alias;
    ret;
}
)";

bool has_multicast(CUdevice device)
{
    return OUTPUT_OF(int, cuDeviceGetAttribute(&out, CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED,
                                               device)) == 1;
}

CUmulticastObjectProp team_of_two(std::size_t bytes)
{
    return {2, bytes, by_posix_descriptor, 0};
}

std::size_t granularity(CUmulticastGranularity_flags option = CU_MULTICAST_GRANULARITY_MINIMUM)
{
    unsupported_unless(has_multicast(gpu), "multicast");
    const CUmulticastObjectProp properties = team_of_two(2 * MiB);
    return OUTPUT_OF(std::size_t, cuMulticastGetGranularity(&out, &properties, option));
}

CUresult try_creating(const CUmulticastObjectProp& properties)
{
    PhysicalMemory object;
    return cuMulticastCreate(object.put(), &properties);
}

PhysicalMemory make_object(std::size_t bytes)
{
    const CUmulticastObjectProp properties = team_of_two(bytes);
    PhysicalMemory object;
    MUST(cuMulticastCreate(object.put(), &properties));
    return object;
}

/// With both GPUs added, since binding and mapping would otherwise wait for ever.
PhysicalMemory make_team(std::size_t bytes)
{
    const Unbroken set_up;
    unsupported_unless(has_multicast(second_gpu), "multicast on the second GPU");
    open_second_gpu();
    PhysicalMemory object = make_object(bytes);
    MUST(cuMulticastAddDevice(object, gpu));
    MUST(cuMulticastAddDevice(object, second_gpu));
    return object;
}

/// One GPU's part of a team: memory that both GPUs can use, and that starts with 0.
class Replica {
public:
    Replica(CUdevice device, std::size_t bytes)
        : memory_{make_physical(bytes, exportable_properties({on_gpu.type, device}))},
          range_{memory_, bytes}
    {
        MUST(set_range_access(range_, bytes, CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
                              {on_gpu.type, device}));
        put_int_at_address(range_, 0);
    }

    [[nodiscard]] CUmemGenericAllocationHandle memory() const { return memory_; }
    [[nodiscard]] CUdeviceptr address() const { return range_; }

private:
    PhysicalMemory memory_;
    MappedRange range_;
};

/// Stores 7 at the start of the object, to which both GPUs must have bound memory.
void broadcast_seven(const PhysicalMemory& team, std::size_t bytes)
{
    OwnedModule module;
    MUST(cuModuleLoadData(module.put(), broadcast_ptx));
    auto* const kernel = OUTPUT_OF(CUfunction, cuModuleGetFunction(&out, module, "broadcast"));
    ReservedRange range;
    MUST(range.reserve(bytes, bytes));
    range.map_for_gpu(0, bytes, team);
    CUdeviceptr address = range;
    std::array<void*, 1> arguments{&address};
    MUST(cuLaunchKernel(kernel, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments.data(), nullptr));
    synchronize();
}

using Bind = CUresult (*)(const PhysicalMemory&, std::size_t, const Replica&, std::size_t,
                          unsigned);

CUresult by_handle(const PhysicalMemory& team, std::size_t offset, const Replica& replica,
                   std::size_t bytes, unsigned flags)
{
    return cuMulticastBindMem(team, offset, replica.memory(), 0, bytes, flags);
}

CUresult by_address(const PhysicalMemory& team, std::size_t offset, const Replica& replica,
                    std::size_t bytes, unsigned flags)
{
    return cuMulticastBindAddr(team, offset, replica.address(), bytes, flags);
}

void check_broadcasts(Bind bind)
{
    const std::size_t bytes = granularity();
    const PhysicalMemory team = make_team(bytes);
    const Replica own{gpu, bytes};
    const Replica other{second_gpu, bytes};
    const Finally unbind{[&] {
        cuMulticastUnbind(team, gpu, 0, bytes);
        cuMulticastUnbind(team, second_gpu, 0, bytes);
    }};
    MUST(bind(team, 0, own, bytes, 0));
    MUST(bind(team, 0, other, bytes, 0));
    broadcast_seven(team, bytes);
    CHECK(int_at_address(own.address()) == 7);
    CHECK(int_at_address(other.address()) == 7);
}

void check_bad_bindings(Bind bind)
{
    const std::size_t granule = granularity();
    const PhysicalMemory team = make_team(2 * granule);
    const Replica own{gpu, granule};
    const auto check_refused = [&](std::size_t offset, std::size_t bytes, unsigned flags) {
        check_any_error(bind(team, offset, own, bytes, flags));
    };
    variant("half a granule", [&] { check_refused(0, granule / 2, 0); });
    variant("an offset within a granule", [&] { check_refused(granule / 2, granule, 0); });
    variant("past the memory", [&] { check_refused(0, 2 * granule, 0); });
    variant("past the object", [&] { check_refused(2 * granule, granule, 0); });
    variant("a flag", [&] { check_refused(0, granule, 1); });
}

} // namespace

CLAIM("driver.multicast.needs-support",
      .says = "Where CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED is 0, cuMulticastCreate gives no "
              "object that the device can join.",
      .sources = {reference("cuMulticastCreate"),
                  reference_type("CU_DEVICE_ATTRIBUTE_MULTICAST_SUPPORTED")})
{
    unsupported_unless(!has_multicast(gpu), "a GPU without multicast");
    const CUmulticastObjectProp properties = team_of_two(2 * MiB);
    PhysicalMemory object;
    const CUresult creating = cuMulticastCreate(object.put(), &properties);
    observe("creating", creating);
    check_any_error(object.get() == 0 ? creating : cuMulticastAddDevice(object, gpu));
}

CLAIM("driver.multicast.granularity",
      .says = "The minimum that cuMulticastGetGranularity gives is a valid size for an object, and "
              "what it recommends is a multiple of that.",
      .sources = {reference("cuMulticastGetGranularity")})
{
    const std::size_t minimum = granularity();
    const std::size_t recommended = granularity(CU_MULTICAST_GRANULARITY_RECOMMENDED);
    observe("minimum", minimum);
    observe("recommended", recommended);
    const bool is_multiple = minimum > 0 && recommended > 0 && recommended % minimum == 0;
    CHECK(is_multiple);
    CHECK_SUCCEEDS(try_creating(team_of_two(minimum)));
}

CLAIM("driver.multicast.create-bad-properties",
      .says = "cuMulticastCreate refuses a size that is no multiple of the minimum granularity, "
              "and flags other than 0.",
      .sources = {reference("cuMulticastCreate"), reference_type("CUmulticastObjectProp")})
{
    const std::size_t granule = granularity();
    variant("half a granule", [&] { check_any_error(try_creating(team_of_two(granule / 2))); });
    variant("a flag", [&] {
        CUmulticastObjectProp properties = team_of_two(granule);
        properties.flags = 1;
        check_any_error(try_creating(properties));
    });
}

CLAIM("driver.multicast.object-is-exported",
      .says = "An object that cuMulticastCreate made for file descriptors can be exported as one.",
      .sources = {reference("cuMulticastCreate"), reference("cuMemExportToShareableHandle")})
{
    const PhysicalMemory object = make_object(granularity());
    ExportedDescriptor descriptor;
    CHECK_SUCCEEDS(cuMemExportToShareableHandle(descriptor.put(), object, by_posix_descriptor, 0));
    CHECK(descriptor.is_open());
}

CLAIM("driver.multicast.add-needs-a-device",
      .says = "cuMulticastAddDevice takes a GPU that has multicast, and refuses one that does not "
              "exist.",
      .sources = {reference("cuMulticastAddDevice")})
{
    const PhysicalMemory object = make_object(granularity());
    check_any_error(cuMulticastAddDevice(object, OUTPUT_OF(int, cuDeviceGetCount(&out))));
    CHECK_SUCCEEDS(cuMulticastAddDevice(object, gpu));
}

CLAIM("driver.multicast.unbind-makes-room",
      .says = "After cuMulticastUnbind a GPU can bind other memory in that place, and only the new "
              "memory gets what is broadcast.",
      .sources = {reference("cuMulticastUnbind")}, .kind = Kind::own_process,
      .needs = {gpu_count >= 2, compute_capability >= "9.0"})
{
    const std::size_t bytes = granularity();
    const PhysicalMemory team = make_team(bytes);
    const Replica former{gpu, bytes};
    const Replica own{gpu, bytes};
    const Replica other{second_gpu, bytes};
    const Finally unbind{[&] {
        cuMulticastUnbind(team, gpu, 0, bytes);
        cuMulticastUnbind(team, second_gpu, 0, bytes);
    }};
    MUST(by_handle(team, 0, former, bytes, 0));
    MUST(by_handle(team, 0, other, bytes, 0));
    MUST(cuMulticastUnbind(team, gpu, 0, bytes));
    const CUresult again = by_handle(team, 0, own, bytes, 0);
    CHECK(again == CUDA_SUCCESS);
    if (again == CUDA_SUCCESS) {
        broadcast_seven(team, bytes);
        CHECK(int_at_address(own.address()) == 7);
        CHECK(int_at_address(former.address()) == 0);
    }
}

TABLE(.kind = Kind::own_process, .needs = {gpu_count >= 2, compute_capability >= "9.0"});
ROW("driver.multicast.bind-memory", check_broadcasts(by_handle),
    .says = "A store to a multicast object reaches the memory that cuMulticastBindMem bound on "
            "each GPU.",
    .sources = {reference("cuMulticastBindMem")});
ROW("driver.multicast.bind-address", check_broadcasts(by_address),
    .says = "A store to a multicast object reaches the memory that cuMulticastBindAddr bound on "
            "each GPU.",
    .sources = {reference("cuMulticastBindAddr")});
ROW("driver.multicast.bind-memory-bad-request", check_bad_bindings(by_handle),
    .says = "cuMulticastBindMem refuses flags, and a range that is not whole granules within both "
            "the memory and the object.",
    .sources = {reference("cuMulticastBindMem")});
ROW("driver.multicast.bind-address-bad-request", check_bad_bindings(by_address),
    .says = "cuMulticastBindAddr refuses flags, and a range that is not whole granules within both "
            "the memory and the object.",
    .sources = {reference("cuMulticastBindAddr")});
