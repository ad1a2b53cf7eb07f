#include "copy_calls.hpp"

// When each copy returns, and where it runs in its stream.
namespace {

using enum DriverStorage;

/// The functions without a stream use the default one.
DriverCopyCheck in_default_stream(const DriverCopyCheck& check)
{
    return [check](const DriverCopier& copier, DriverCopy copy) {
        copy.stream = nullptr;
        check(copier, copy);
    };
}

void check_complete_on_return(const DriverCopier& copier, const DriverCopy& copy)
{
    keep_busy(copy.stream, driver_copy_head_start);
    MUST(copier.call(copy));
    const DriverBlock::Bytes on_return(copy.to.host(), copy.to.host() + copy.to.initial().size());
    CHECK(mismatches(on_return, after_driver_copies({copy})) == 0);
}

/// Only the host function ahead of the copy puts the pattern into the source.
void check_follows_earlier_work(const DriverCopier& copier, DriverCopy copy)
{
    std::memset(copy.from.host(), 0, copy.from.initial().size());
    keep_busy(copy.stream, driver_copy_head_start);
    const Finally while_the_copy_lives{[] { cuCtxSynchronize(); }};
    const auto restore = [](void* pending) {
        const DriverBlock& source = static_cast<DriverCopy*>(pending)->from;
        std::ranges::copy(source.initial(), source.host());
    };
    MUST(cudaLaunchHostFunc(copy.stream, restore, &copy));
    check_copier_copies(copier, copy);
}

} // namespace

TABLE(.sources = {reference_section("API synchronization behavior")});
ROW("driver.copy.queued.unified", check_copier_is_queued(copier_unified_async),
    .says = "cuMemcpyAsync between the device and pinned or device memory returns at once, and "
            "takes its turn in the stream.",
    .sources = {reference("cuMemcpyAsync")},
    .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1});
ROW("driver.copy.queued.host-to-device", check_copier_is_queued(copier_h_to_d_async),
    .says =
        "cuMemcpyHtoDAsync from pinned memory returns at once, and takes its turn in the stream.",
    .sources = {reference("cuMemcpyHtoDAsync")});
ROW("driver.copy.queued.device-to-host", check_copier_is_queued(copier_d_to_h_async),
    .says = "cuMemcpyDtoHAsync to pinned memory returns at once, and takes its turn in the stream.",
    .sources = {reference("cuMemcpyDtoHAsync")});
ROW("driver.copy.queued.device-to-device", check_copier_is_queued(copier_d_to_d_async),
    .says = "cuMemcpyDtoDAsync returns at once, and takes its turn in the stream.",
    .sources = {reference("cuMemcpyDtoDAsync")});
ROW("driver.copy.queued.host-to-array", check_copier_is_queued(copier_h_to_a_async),
    .says =
        "cuMemcpyHtoAAsync from pinned memory returns at once, and takes its turn in the stream.",
    .sources = {reference("cuMemcpyHtoAAsync")});
ROW("driver.copy.queued.array-to-host", check_copier_is_queued(copier_a_to_h_async),
    .says = "cuMemcpyAtoHAsync to pinned memory returns at once, and takes its turn in the stream.",
    .sources = {reference("cuMemcpyAtoHAsync")});
ROW("driver.copy.queued.2d", check_copier_is_queued(copier_2d_async),
    .says = "cuMemcpy2DAsync between the device and pinned or device memory returns at once, and "
            "takes its turn in the stream.",
    .sources = {reference("cuMemcpy2DAsync")});
ROW("driver.copy.queued.3d", check_copier_is_queued(copier_3d_async),
    .says = "cuMemcpy3DAsync between the device and pinned or device memory returns at once, and "
            "takes its turn in the stream.",
    .sources = {reference("cuMemcpy3DAsync")});
ROW("driver.copy.queued.peer",
    on_driver_routes({copier_peer_async, copier_3d_peer_async}, {{device, device}},
                     check_copy_takes_its_turn),
    .says = "cuMemcpyPeerAsync and cuMemcpy3DPeerAsync return at once, and take their turns in the "
            "stream.",
    .sources = {reference("cuMemcpyPeerAsync"), reference("cuMemcpy3DPeerAsync")},
    .remark = "Both ends are in the current context.");
ROW("driver.copy.queued.null-stream",
    on_driver_routes({copier_h_to_d_async, copier_3d_async}, {{pinned, device}},
                     in_default_stream(check_copy_takes_its_turn)),
    .says = "Given a null stream, cuMemcpyHtoDAsync and cuMemcpy3DAsync return at once, and take "
            "their turns in the default stream.",
    .sources = {reference("cuMemcpyHtoDAsync"), reference("cuMemcpy3DAsync")});

ROW("driver.copy.within-device-does-not-wait",
    on_driver_routes({copier_unified, copier_d_to_d, copier_peer, copier_2d, copier_3d},
                     {{device, device}}, in_default_stream(check_copy_takes_its_turn)),
    .says = "Between device addresses, cuMemcpyDtoD and the other copies without a stream return "
            "at once, and take their turns in the default stream.",
    .sources = {reference("cuMemcpy"), reference("cuMemcpyDtoD"), reference("cuMemcpyPeer"),
                reference("cuMemcpy2D"), reference("cuMemcpy3D")});
ROW("driver.copy.with-arrays-does-not-wait",
    on_driver_routes({copier_d_to_a, copier_a_to_d, copier_a_to_a},
                     {{device, array}, {array, device}, {array, array}},
                     in_default_stream(check_copy_takes_its_turn)),
    .says = "cuMemcpyDtoA, cuMemcpyAtoD and cuMemcpyAtoA return at once, and take their turns in "
            "the default stream.",
    .sources = {reference("cuMemcpyDtoA"), reference("cuMemcpyAtoD"), reference("cuMemcpyAtoA")});
ROW("driver.copy.to-host-complete-on-return",
    on_driver_routes({copier_unified, copier_d_to_h, copier_2d, copier_3d},
                     {{device, pageable}, {device, pinned}},
                     in_default_stream(check_complete_on_return)),
    .says = "From the device to the host, cuMemcpyDtoH and the other copies without a stream have "
            "finished when they return.",
    .sources = {reference("cuMemcpy"), reference("cuMemcpyDtoH"), reference("cuMemcpy2D"),
                reference("cuMemcpy3D")});
ROW("driver.copy.from-array-complete-on-return",
    on_driver_routes({copier_a_to_h}, {{array, pageable}, {array, pinned}},
                     in_default_stream(check_complete_on_return)),
    .says = "cuMemcpyAtoH has finished when it returns.", .sources = {reference("cuMemcpyAtoH")});
ROW("driver.copy.host-to-host-complete-on-return",
    on_driver_routes({copier_unified, copier_unified_async},
                     {{pageable, pageable}, {pinned, pinned}},
                     in_default_stream(check_complete_on_return)),
    .says =
        "From host to host memory, cuMemcpy and even cuMemcpyAsync have finished when they return.",
    .sources = {reference("cuMemcpy"), reference("cuMemcpyAsync")},
    .needs = {attribute(cudaDevAttrUnifiedAddressing) == 1});
ROW("driver.copy.host-source-free-on-return",
    on_driver_routes({copier_unified, copier_h_to_d, copier_2d, copier_3d},
                     {{pageable, device}, {pinned, device}},
                     in_default_stream(check_source_read_on_return)),
    .says = "From the host to the device, cuMemcpyHtoD and the other copies without a stream have "
            "read their source when they return.",
    .sources = {reference("cuMemcpy"), reference("cuMemcpyHtoD"), reference("cuMemcpy2D"),
                reference("cuMemcpy3D")});
ROW("driver.copy.to-array-source-free-on-return",
    on_driver_routes({copier_h_to_a}, {{pageable, array}, {pinned, array}},
                     in_default_stream(check_source_read_on_return)),
    .says = "cuMemcpyHtoA has read its source when it returns.",
    .sources = {reference("cuMemcpyHtoA")});
ROW("driver.copy.pageable-source-synchronizes",
    on_driver_routes({copier_h_to_d}, {{pageable, device}},
                     in_default_stream(check_follows_earlier_work)),
    .says = "cuMemcpyHtoD from pageable memory first waits for the default stream, so it copies "
            "what earlier work left in the source.",
    .sources = {reference("cuMemcpyHtoD")});
