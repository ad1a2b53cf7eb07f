#pragma once

#include "copy_blocks.hpp"

/// A copy function. `sources` and `targets` say what it takes: H for host memory, D for device
/// memory and A for arrays.
struct DriverCopier {
    const char* name;
    int dimensions;
    std::string_view sources;
    std::string_view targets;
    CUresult (*call)(const DriverCopy& copy);
};

/// The call's arguments are written in terms of `c`, a DriverCopy.
#define DRIVER_COPIER(dimensions, sources, targets, function, ...)                                 \
    DriverCopier                                                                                   \
    {                                                                                              \
        #function, dimensions, sources, targets,                                                   \
            [](const DriverCopy& c) { return function(__VA_ARGS__); }                              \
    }

/// The box as CUDA_MEMCPY2D or CUDA_MEMCPY3D_PEER, for the length of one call.
template <class Form>
class BoxInForm {
public:
    explicit BoxInForm(const DriverCopy& copy)
    {
        const CUDA_MEMCPY3D& box = copy.box;
        form_.srcXInBytes = box.srcXInBytes;
        form_.srcY = box.srcY;
        form_.srcMemoryType = box.srcMemoryType;
        form_.srcHost = box.srcHost;
        form_.srcDevice = box.srcDevice;
        form_.srcArray = box.srcArray;
        form_.srcPitch = box.srcPitch;
        form_.dstXInBytes = box.dstXInBytes;
        form_.dstY = box.dstY;
        form_.dstMemoryType = box.dstMemoryType;
        form_.dstHost = box.dstHost;
        form_.dstDevice = box.dstDevice;
        form_.dstArray = box.dstArray;
        form_.dstPitch = box.dstPitch;
        form_.WidthInBytes = box.WidthInBytes;
        form_.Height = box.Height;
        if constexpr (std::same_as<Form, CUDA_MEMCPY3D_PEER>) {
            form_.srcZ = box.srcZ;
            form_.srcHeight = box.srcHeight;
            form_.srcContext = copy.from.context();
            form_.dstZ = box.dstZ;
            form_.dstHeight = box.dstHeight;
            form_.dstContext = copy.to.context();
            form_.Depth = box.Depth;
        }
    }

    operator const Form*() const { return &form_; }

private:
    // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): the constructor sets them
    Form form_{};
};

using FlatBox = BoxInForm<CUDA_MEMCPY2D>;
using PeerBox = BoxInForm<CUDA_MEMCPY3D_PEER>;

inline constexpr auto copier_unified = DRIVER_COPIER(1, "HD", "HD", cuMemcpy, target_address(c),
                                                     source_address(c), c.box.WidthInBytes);
inline constexpr auto copier_h_to_d =
    DRIVER_COPIER(1, "H", "D", cuMemcpyHtoD, target_address(c), c.from.host() + source_index(c),
                  c.box.WidthInBytes);
inline constexpr auto copier_d_to_h =
    DRIVER_COPIER(1, "D", "H", cuMemcpyDtoH, c.to.host() + target_index(c), source_address(c),
                  c.box.WidthInBytes);
inline constexpr auto copier_d_to_d = DRIVER_COPIER(1, "D", "D", cuMemcpyDtoD, target_address(c),
                                                    source_address(c), c.box.WidthInBytes);
inline constexpr auto copier_d_to_a =
    DRIVER_COPIER(1, "D", "A", cuMemcpyDtoA, c.to.array(), target_index(c), source_address(c),
                  c.box.WidthInBytes);
inline constexpr auto copier_a_to_d =
    DRIVER_COPIER(1, "A", "D", cuMemcpyAtoD, target_address(c), c.from.array(), source_index(c),
                  c.box.WidthInBytes);
inline constexpr auto copier_h_to_a =
    DRIVER_COPIER(1, "H", "A", cuMemcpyHtoA, c.to.array(), target_index(c),
                  c.from.host() + source_index(c), c.box.WidthInBytes);
inline constexpr auto copier_a_to_h =
    DRIVER_COPIER(1, "A", "H", cuMemcpyAtoH, c.to.host() + target_index(c), c.from.array(),
                  source_index(c), c.box.WidthInBytes);
inline constexpr auto copier_a_to_a =
    DRIVER_COPIER(1, "A", "A", cuMemcpyAtoA, c.to.array(), target_index(c), c.from.array(),
                  source_index(c), c.box.WidthInBytes);
inline constexpr auto copier_peer =
    DRIVER_COPIER(1, "D", "D", cuMemcpyPeer, target_address(c), c.to.context(), source_address(c),
                  c.from.context(), c.box.WidthInBytes);
inline constexpr auto copier_2d = DRIVER_COPIER(2, "HDA", "HDA", cuMemcpy2D, FlatBox{c});
inline constexpr auto copier_2d_unaligned =
    DRIVER_COPIER(2, "HDA", "HDA", cuMemcpy2DUnaligned, FlatBox{c});
inline constexpr auto copier_3d = DRIVER_COPIER(3, "HDA", "HDA", cuMemcpy3D, &c.box);
inline constexpr auto copier_3d_peer = DRIVER_COPIER(3, "HDA", "HDA", cuMemcpy3DPeer, PeerBox{c});

inline constexpr auto copier_unified_async =
    DRIVER_COPIER(1, "HD", "HD", cuMemcpyAsync, target_address(c), source_address(c),
                  c.box.WidthInBytes, c.stream);
inline constexpr auto copier_h_to_d_async =
    DRIVER_COPIER(1, "H", "D", cuMemcpyHtoDAsync, target_address(c),
                  c.from.host() + source_index(c), c.box.WidthInBytes, c.stream);
inline constexpr auto copier_d_to_h_async =
    DRIVER_COPIER(1, "D", "H", cuMemcpyDtoHAsync, c.to.host() + target_index(c), source_address(c),
                  c.box.WidthInBytes, c.stream);
inline constexpr auto copier_d_to_d_async =
    DRIVER_COPIER(1, "D", "D", cuMemcpyDtoDAsync, target_address(c), source_address(c),
                  c.box.WidthInBytes, c.stream);
inline constexpr auto copier_h_to_a_async =
    DRIVER_COPIER(1, "H", "A", cuMemcpyHtoAAsync, c.to.array(), target_index(c),
                  c.from.host() + source_index(c), c.box.WidthInBytes, c.stream);
inline constexpr auto copier_a_to_h_async =
    DRIVER_COPIER(1, "A", "H", cuMemcpyAtoHAsync, c.to.host() + target_index(c), c.from.array(),
                  source_index(c), c.box.WidthInBytes, c.stream);
inline constexpr auto copier_peer_async =
    DRIVER_COPIER(1, "D", "D", cuMemcpyPeerAsync, target_address(c), c.to.context(),
                  source_address(c), c.from.context(), c.box.WidthInBytes, c.stream);
inline constexpr auto copier_2d_async =
    DRIVER_COPIER(2, "HDA", "HDA", cuMemcpy2DAsync, FlatBox{c}, c.stream);
inline constexpr auto copier_3d_async =
    DRIVER_COPIER(3, "HDA", "HDA", cuMemcpy3DAsync, &c.box, c.stream);
inline constexpr auto copier_3d_peer_async =
    DRIVER_COPIER(3, "HDA", "HDA", cuMemcpy3DPeerAsync, PeerBox{c}, c.stream);

struct DriverRoute {
    DriverStorage from;
    DriverStorage to;
};

using DriverRoutes = std::vector<DriverRoute>;
using DriverCopyCheck = std::function<void(const DriverCopier& copier, DriverCopy copy)>;

inline bool takes_route(const DriverCopier& copier, DriverRoute route)
{
    const auto is_among = [](std::string_view letters, DriverStorage storage) {
        const char letter = std::string_view{"HHDDA"}.at(static_cast<std::size_t>(storage));
        return letters.find(letter) != std::string_view::npos;
    };
    return is_among(copier.sources, route.from) && is_among(copier.targets, route.to);
}

/// Makes a variant, with fresh blocks, of each function on each route that it takes. A name that
/// all the variants would share is left out.
inline void on_driver_routes(const std::vector<DriverCopier>& copiers, const DriverRoutes& routes,
                             const DriverCopyCheck& check)
{
    const Stream stream{cudaStreamNonBlocking};
    for (const DriverCopier& copier : copiers) {
        for (const DriverRoute route : routes) {
            if (!takes_route(copier, route)) {
                continue;
            }
            std::string name = text(route.from, " to ", route.to);
            if (copiers.size() > 1) {
                name = routes.size() > 1 ? text(copier.name, ", ", name) : copier.name;
            }
            variant(name, [&] {
                const DriverBlock from{DriverBlock::Role::source, route.from, copier.dimensions};
                const DriverBlock to{DriverBlock::Role::target, route.to, copier.dimensions};
                const Finally before_they_go{[] { cuCtxSynchronize(); }};
                check(copier, inner_copy(from, to, copier.dimensions, stream));
            });
        }
    }
}

inline void check_copier_copies(const DriverCopier& copier, const DriverCopy& copy)
{
    check_driver_copied(copier.call(copy), copy);
}

inline void check_copier_on_every_route(const DriverCopier& copier)
{
    using enum DriverStorage;
    on_driver_routes({copier},
                     {{pageable, pinned},
                      {pageable, device},
                      {pinned, device},
                      {pageable, array},
                      {pinned, array},
                      {device, pageable},
                      {device, pinned},
                      {device, device},
                      {device, array},
                      {array, pageable},
                      {array, pinned},
                      {array, device},
                      {array, array}},
                     check_copier_copies);
}

/// The copy must return while its stream is held, and then run between the work around it: only
/// there does the source hold its pattern.
inline void check_copy_takes_its_turn(const DriverCopier& copier, const DriverCopy& copy)
{
    const DeviceArray<unsigned char> pattern{copy.from.initial()};
    const DeviceArray<unsigned char> zeros(pattern.size());
    copy.from.queue_overwrite(zeros, copy.stream);
    MUST(copier.call(copy)); // the first use may load a kernel or set up buffers
    synchronize();
    const Gate gate{copy.stream};
    copy.from.queue_overwrite(pattern, copy.stream);
    CUresult result = CUDA_SUCCESS;
    CHECK(gate.while_closed([&] { result = copier.call(copy); }) == Call::returns);
    copy.from.queue_overwrite(zeros, copy.stream);
    check_driver_copied(result, copy);
}

/// On the routes that the reference calls fully asynchronous.
inline void check_copier_is_queued(const DriverCopier& copier)
{
    using enum DriverStorage;
    on_driver_routes(
        {copier},
        {{pinned, device}, {device, pinned}, {device, device}, {pinned, array}, {array, pinned}},
        check_copy_takes_its_turn);
}

/// Far longer than a call takes, so that a copy that was merely queued is still pending.
inline constexpr auto driver_copy_head_start = 500us;

/// With `copy.stream` busy, a change to the host source right after the call must come too late.
inline void check_source_read_on_return(const DriverCopier& copier, const DriverCopy& copy)
{
    keep_busy(copy.stream, driver_copy_head_start);
    const CUresult result = copier.call(copy);
    std::memset(copy.from.host(), 0, copy.from.initial().size());
    check_driver_copied(result, copy);
}
