#include "ipc.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace {

constexpr auto by_descriptor = cudaMemHandleTypePosixFileDescriptor;

auto has_shareable_pools()
{
    return attribute(cudaDevAttrMemoryPoolSupportedHandleTypes) != 0;
}

OwnedPool pool_with(cudaMemAllocationHandleType types)
{
    unsupported_unless((device_attribute(cudaDevAttrMemoryPoolSupportedHandleTypes) & types) ==
                           types,
                       "pools that are shared by file descriptor");
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.handleTypes = types;
    properties.location = {cudaMemLocationTypeDevice, 0};
    OwnedPool pool;
    MUST(cudaMemPoolCreate(pool.put(), &properties));
    return pool;
}

cudaError_t try_exporting(cudaMemPool_t pool, unsigned flags = 0)
{
    int descriptor = -1;
    const cudaError_t result =
        cleared(cudaMemPoolExportToShareableHandle(&descriptor, pool, by_descriptor, flags));
    if (descriptor >= 0) {
        close(descriptor);
    }
    return result;
}

/// All that an importer is handed.
struct Offer {
    int descriptor = -1;
    cudaMemPoolPtrExportData allocation{};
};

/// An exported pool with one exported allocation, which starts with 7.
class Exporter {
public:
    Exporter()
    {
        MUST(cudaMemPoolExportToShareableHandle(&offer_.descriptor, pool_, by_descriptor, 0));
        fcntl(offer_.descriptor, F_SETFD, 0); // so that a child inherits it
        MUST(cudaMallocFromPoolAsync(memory_.put(), MiB, pool_, nullptr));
        write_shared_int(memory_, 7);
        CHECK_SUCCEEDS(cudaMemPoolExportPointer(&offer_.allocation, memory_));
    }

    [[nodiscard]] const Offer& offer() const { return offer_; }
    [[nodiscard]] int read() const { return read_shared_int(memory_); }

private:
    OwnedPool pool_ = pool_with(by_descriptor);
    OwnedDeviceMemory memory_;
    Offer offer_;
    Finally close_{[this] { close(offer_.descriptor); }};
};

cudaError_t import_pool(OwnedPool& pool, const Offer& offer, unsigned flags = 0)
{
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the descriptor itself stands in for the pointer
    auto* const handle = reinterpret_cast<void*>(static_cast<std::intptr_t>(offer.descriptor));
    return cleared(cudaMemPoolImportFromShareableHandle(pool.put(), handle, by_descriptor, flags));
}

} // namespace

CLAIM("ipc.pool-memory-is-shared",
      .says = "A process that imports another's pool, and then one of its allocations, reads and "
              "writes the same memory.",
      .sources = {reference("cudaMemPoolExportToShareableHandle"),
                  reference("cudaMemPoolImportFromShareableHandle"),
                  reference("cudaMemPoolExportPointer"), reference("cudaMemPoolImportPointer")},
      .needs = {has_shareable_pools(), admits_second_process()})
{
    const auto importer = [](Offer offer) {
        OwnedPool pool;
        OwnedDeviceMemory memory;
        if (tell_parent_result("the pool", import_pool(pool, offer)) &&
            tell_parent_result("the pointer",
                               cudaMemPoolImportPointer(memory.put(), pool, &offer.allocation))) {
            tell_parent("read", read_shared_int(memory));
            write_shared_int(memory, 9);
        }
    };
    const Exporter exporter;
    CHECK(told_by(run_in_child(one_queue(), importer, exporter.offer()), "read") == "7");
    CHECK(exporter.read() == 9);
}

CLAIM("ipc.pool-import-cannot-allocate",
      .says = "An imported pool can neither serve new allocations nor be made current.",
      .sources = {reference("cudaMemPoolImportFromShareableHandle")},
      .needs = {has_shareable_pools(), admits_second_process()})
{
    const auto importer = [](Offer offer) {
        OwnedPool pool;
        MUST(import_pool(pool, offer));
        OwnedDeviceMemory memory;
        tell_parent_result("allocating", cudaMallocFromPoolAsync(memory.put(), MiB, pool, nullptr));
        tell_parent_result("making it current", cudaDeviceSetMemPool(0, pool));
        synchronize();
    };
    const Exporter exporter;
    const ChildRun child = run_in_child(one_queue(), importer, exporter.offer());
    for (const char* name : {"allocating", "making it current"}) {
        variant(name, [&] {
            CHECK(told_by(child, name) != "cudaSuccess");
            observe("result", told_by(child, name));
        });
    }
}

CLAIM("ipc.pool-import-is-freed",
      .says = "An imported allocation can be freed with cudaFree or cudaFreeAsync, and the "
              "exporter's is left intact.",
      .sources = {reference("cudaMemPoolImportPointer")},
      .needs = {has_shareable_pools(), admits_second_process()})
{
    const auto importer = [](Offer offer) {
        OwnedPool pool;
        MUST(import_pool(pool, offer));
        const auto add_one = [&] {
            void* memory = nullptr;
            MUST(cudaMemPoolImportPointer(&memory, pool, &offer.allocation));
            write_shared_int(memory, read_shared_int(memory) + 1);
            return memory;
        };
        tell_parent_result("cudaFree", cudaFree(add_one()));
        tell_parent_result("cudaFreeAsync", cudaFreeAsync(add_one(), nullptr));
        synchronize();
    };
    const Exporter exporter;
    const ChildRun child = run_in_child(one_queue(), importer, exporter.offer());
    CHECK(told_by(child, "cudaFree") == "cudaSuccess");
    CHECK(told_by(child, "cudaFreeAsync") == "cudaSuccess");
    CHECK(exporter.read() == 9);
}

CLAIM("ipc.pool-export-gives-descriptor",
      .says = "Exporting a pool as cudaMemHandleTypePosixFileDescriptor stores one int, which is "
              "an open file descriptor.",
      .sources = {reference("cudaMemPoolExportToShareableHandle"),
                  reference_type("cudaMemAllocationHandleType")},
      .needs = {has_shareable_pools()})
{
    const OwnedPool pool = pool_with(by_descriptor);
    std::array stored{-1, -1};
    MUST(cudaMemPoolExportToShareableHandle(stored.data(), pool, by_descriptor, 0));
    const Finally close_it{[&] { close(stored[0]); }};
    const int flags = fcntl(stored[0], F_GETFD);
    CHECK(flags != -1);
    CHECK(stored[1] == -1);
    observe("it is closed on exec", (flags & FD_CLOEXEC) != 0);
}

CLAIM("ipc.pool-export-needs-handle-type",
      .says = "A pool can be exported only if it was created with that handle type, which the "
              "default pool was not.",
      .sources = {reference("cudaMemPoolExportToShareableHandle"), reference("cudaMemPoolCreate"),
                  guide("Default/Implicit Pools")},
      .needs = {has_shareable_pools()})
{
    variant("with the type", [] { CHECK(try_exporting(pool_with(by_descriptor)) == cudaSuccess); });
    variant("with none", [] {
        CHECK(try_exporting(pool_with(cudaMemHandleTypeNone)) == cudaErrorInvalidValue);
    });
    variant("the default pool", [] {
        cudaMemPool_t pool = nullptr;
        MUST(cudaDeviceGetDefaultMemPool(&pool, 0));
        CHECK(try_exporting(pool) == cudaErrorInvalidValue);
    });
}

CLAIM("ipc.pool-export-takes-no-flags",
      .says = "Exporting a pool with flags other than 0 is cudaErrorInvalidValue.",
      .sources = {reference("cudaMemPoolExportToShareableHandle")},
      .needs = {has_shareable_pools()})
{
    CHECK(try_exporting(pool_with(by_descriptor), 1) == cudaErrorInvalidValue);
}

CLAIM("ipc.pool-import-takes-no-flags",
      .says = "Importing a pool with flags other than 0 is cudaErrorInvalidValue.",
      .sources = {reference("cudaMemPoolImportFromShareableHandle")},
      .needs = {has_shareable_pools()})
{
    const Exporter exporter;
    OwnedPool with_flags;
    CHECK(import_pool(with_flags, exporter.offer(), 1) == cudaErrorInvalidValue);
    OwnedPool without;
    observe("the exporter's own import, with no flags", import_pool(without, exporter.offer()));
}

CLAIM("ipc.pool-pointer-needs-shareable-pool",
      .says = "Exporting a pointer that is not from a shareable pool is cudaErrorInvalidValue.",
      .sources = {reference("cudaMemPoolExportPointer")}, .needs = {has_shareable_pools()},
      .remark = "Implied: the reference asks for an allocation of a shared pool, and lists no "
                "other code that fits.")
{
    cudaMemPoolPtrExportData data{};
    variant("from a pool with no handle type", [&] {
        const OwnedPool pool = pool_with(cudaMemHandleTypeNone);
        OwnedDeviceMemory memory;
        MUST(cudaMallocFromPoolAsync(memory.put(), MiB, pool, nullptr));
        synchronize();
        CHECK_FAILS(cudaMemPoolExportPointer(&data, memory), cudaErrorInvalidValue);
    });
    variant("from cudaMalloc", [&] {
        const DeviceArray<int> memory(1);
        CHECK_FAILS(cudaMemPoolExportPointer(&data, memory), cudaErrorInvalidValue);
    });
}
