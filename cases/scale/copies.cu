#include "climb.cuh"

namespace {

const cudaMemcpy3DParms* runtime_form(const Transfer& t)
{
    static cudaMemcpy3DParms copy{};
    copy.srcPtr = {t.source, t.from_pitch, t.width, t.rows};
    copy.dstPtr = {t.destination, t.to_pitch, t.width, t.rows};
    copy.extent = {t.width, t.height, t.depth};
    copy.kind = t.kind;
    return &copy;
}

template <class Copy>
Copy* driver_form(const Transfer& t)
{
    static Copy copy{}; // NOLINT(*-enum-default-initialization): set next
    copy.srcMemoryType = t.kind == cudaMemcpyHostToDevice || t.kind == cudaMemcpyHostToHost
                             ? CU_MEMORYTYPE_HOST
                             : CU_MEMORYTYPE_DEVICE;
    copy.dstMemoryType = t.kind == cudaMemcpyDeviceToHost || t.kind == cudaMemcpyHostToHost
                             ? CU_MEMORYTYPE_HOST
                             : CU_MEMORYTYPE_DEVICE;
    copy.srcHost = t.source;
    copy.dstHost = t.destination;
    copy.srcDevice = driver_address(t.source);
    copy.dstDevice = driver_address(t.destination);
    copy.srcPitch = t.from_pitch;
    copy.dstPitch = t.to_pitch;
    copy.WidthInBytes = t.width;
    copy.Height = t.height;
    if constexpr (std::is_same_v<Copy, CUDA_MEMCPY3D>) {
        copy.srcHeight = copy.dstHeight = t.rows;
        copy.Depth = t.depth;
    }
    return &copy;
}

CUdeviceptr into(const Transfer& t)
{
    return driver_address(t.destination);
}

CUdeviceptr out_of(const Transfer& t)
{
    return driver_address(t.source);
}

Movers copiers()
{
    return {
        {MOVER(1, cudaMemcpy, t.destination, t.source, t.width, t.kind)},
        {MOVER(1, cudaMemcpyAsync, t.destination, t.source, t.width, t.kind, t.stream)},
        {MOVER(1, cudaMemcpyPeer, t.destination, 0, t.source, 0, t.width),
         cudaMemcpyDeviceToDevice},
        {MOVER(1, cudaMemcpyPeerAsync, t.destination, 0, t.source, 0, t.width, t.stream),
         cudaMemcpyDeviceToDevice},
        {MOVER(2, cudaMemcpy2D, t.destination, t.to_pitch, t.source, t.from_pitch, t.width,
               t.height, t.kind)},
        {MOVER(2, cudaMemcpy2DAsync, t.destination, t.to_pitch, t.source, t.from_pitch, t.width,
               t.height, t.kind, t.stream)},
        {MOVER(3, cudaMemcpy3D, runtime_form(t))},
        {MOVER(3, cudaMemcpy3DAsync, runtime_form(t), t.stream)},
        {MOVER(1, cuMemcpy, into(t), out_of(t), t.width)},
        {MOVER(1, cuMemcpyAsync, into(t), out_of(t), t.width, t.stream)},
        {MOVER(1, cuMemcpyHtoD, into(t), t.source, t.width), cudaMemcpyHostToDevice},
        {MOVER(1, cuMemcpyHtoDAsync, into(t), t.source, t.width, t.stream), cudaMemcpyHostToDevice},
        {MOVER(1, cuMemcpyDtoH, t.destination, out_of(t), t.width), cudaMemcpyDeviceToHost},
        {MOVER(1, cuMemcpyDtoHAsync, t.destination, out_of(t), t.width, t.stream),
         cudaMemcpyDeviceToHost},
        {MOVER(1, cuMemcpyDtoD, into(t), out_of(t), t.width), cudaMemcpyDeviceToDevice},
        {MOVER(1, cuMemcpyDtoDAsync, into(t), out_of(t), t.width, t.stream),
         cudaMemcpyDeviceToDevice},
        {MOVER(2, cuMemcpy2D, driver_form<CUDA_MEMCPY2D>(t))},
        {MOVER(2, cuMemcpy2DAsync, driver_form<CUDA_MEMCPY2D>(t), t.stream)},
        {MOVER(3, cuMemcpy3D, driver_form<CUDA_MEMCPY3D>(t))},
        {MOVER(3, cuMemcpy3DAsync, driver_form<CUDA_MEMCPY3D>(t), t.stream)},
    };
}

/// The driver's copies come down to the same code, so these stand for all where time is short.
Movers runtime_copiers()
{
    Movers movers = copiers();
    std::erase_if(movers, [](const Mover& mover) { return !mover.name.starts_with("cuda"); });
    return movers;
}

/// Only its top rung.
constexpr Ladder just_below(std::size_t top)
{
    return {.bottom = 8 * GiB, .top = top};
}

} // namespace

TABLE(.sources = {reference_section("Memory Management")},
      .remark =
          "Every byte is checked, and 4 KiB of guard bytes on each side. Sizes and offsets lie "
          "at, below and above powers of two, and at primes between.");

ROW("scale.copy.device",
    check_copies(copiers(), Residence::device, Residence::device, small_ladder, 1024),
    .says = "A copy within the device moves just its bytes, at any size, offset and shape up to 12 "
            "MiB, and a thousand times in a row.",
    .about = functions_of(copiers(), Residence::device, Residence::device));
ROW("scale.copy.pinned",
    check_copies(copiers(), Residence::pinned, Residence::device, host_ladder, 1024),
    .says =
        "A copy from or to pinned memory moves just its bytes, at any size, offset and shape up "
        "to 5 MiB, and a thousand times in a row.",
    .about = functions_of(copiers(), Residence::pinned, Residence::device));
ROW("scale.copy.registered",
    check_copies(copiers(), Residence::registered, Residence::device, host_ladder),
    .says =
        "A copy from or to registered memory moves just its bytes, at any size, offset and shape "
        "up to 5 MiB.",
    .about = functions_of(copiers(), Residence::registered, Residence::device));
ROW("scale.copy.pageable",
    check_copies(copiers(), Residence::pageable, Residence::device, host_ladder),
    .says = "A copy from or to pageable memory moves just its bytes, at any size, offset and shape "
            "up to 5 MiB.",
    .about = functions_of(copiers(), Residence::pageable, Residence::device));
ROW("scale.copy.within-host",
    check_copies(runtime_copiers(), Residence::pageable, Residence::pinned, host_ladder),
    .says =
        "A copy within the host moves just its bytes, at any size, offset and shape up to 5 MiB.",
    .about = functions_of(runtime_copiers(), Residence::pageable, Residence::pinned));

ROW("scale.copy.device-large",
    check_copies(copiers(), Residence::device, Residence::device,
                 {.bottom = 16 * MiB, .top = (3 * GiB) - MiB}),
    .says = "A copy within the device moves just its bytes, at sizes up to 3 GiB.",
    .about = functions_of(copiers(), Residence::device, Residence::device),
    .remark = "A claim may hold 6 GiB, and a copy needs two buffers.");
ROW("scale.copy.pinned-large",
    check_copies(linear_of(runtime_copiers()), Residence::pinned, Residence::device,
                 just_below(511 * MiB)),
    .says = "A copy of 511 MiB from or to pinned memory moves just its bytes.",
    .about = functions_of(linear_of(runtime_copiers()), Residence::pinned, Residence::device));
ROW("scale.copy.pageable-large",
    check_copies(linear_of(runtime_copiers()), Residence::pageable, Residence::device,
                 just_below(130 * MiB)),
    .says = "A copy of 130 MiB from or to pageable memory moves just its bytes.",
    .about = functions_of(linear_of(runtime_copiers()), Residence::pageable, Residence::device));

ROW("scale.copy.pinned-past-4-gib",
    check_copies(copiers(), Residence::pinned, Residence::device,
                 just_below((4 * GiB) + (64 * MiB))),
    .says = "A copy of any shape that spans over 4 GiB of pinned memory moves just its bytes.",
    .about = functions_of(copiers(), Residence::pinned, Residence::device), .thorough = true);
ROW("scale.copy.registered-past-4-gib",
    check_copies(linear_of(copiers()), Residence::registered, Residence::device,
                 just_below((4 * GiB) + (64 * MiB))),
    .says = "A copy of over 4 GiB from or to registered memory moves just its bytes.",
    .about = functions_of(linear_of(copiers()), Residence::registered, Residence::device),
    .thorough = true);
ROW("scale.copy.pageable-past-4-gib",
    check_copies(linear_of(runtime_copiers()), Residence::pageable, Residence::device,
                 just_below((4 * GiB) + (64 * MiB))),
    .says = "A copy of over 4 GiB from or to pageable memory moves just its bytes.",
    .about = functions_of(linear_of(runtime_copiers()), Residence::pageable, Residence::device),
    .thorough = true);
