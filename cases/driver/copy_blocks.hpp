#pragma once

#include "array_shapes.hpp"

/// Rows in `device` memory have the pitch of cuMemAllocPitch, and in `packed` device memory none.
enum class DriverStorage : std::uint8_t { pageable, pinned, device, packed, array };
constexpr auto names_of(DriverStorage /*tag*/)
{
    return std::to_array<std::string_view>({"pageable", "pinned", "device", "packed", "array"});
}

constexpr CUmemorytype memory_type_for(DriverStorage storage)
{
    if (storage == DriverStorage::array) {
        return CU_MEMORYTYPE_ARRAY;
    }
    return storage <= DriverStorage::pinned ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE;
}

/// One end of a copy: slices of rows of bytes, in the context that is current when it is made.
/// A source holds a pattern, and a target a byte that the pattern lacks. They differ in width and
/// height, so that mixing up their pitches shows. An array's elements are four bytes each.
class DriverBlock {
public:
    using Bytes = std::vector<unsigned char>;
    enum class Role : std::uint8_t { source, target };

    DriverBlock(Role role, DriverStorage storage, int dimensions)
        : type_{memory_type_for(storage)},
          pitch_{role == Role::source ? 520U : 48U},
          height_{dimensions < 2 ? 1 : rows_for(role)}
    {
        const Unbroken set_up;
        const std::size_t depth = dimensions < 3 ? 1 : 5;
        if (storage == DriverStorage::device && dimensions > 1) {
            MUST(cuMemAllocPitch(device_.put(), &pitch_, pitch_, height_ * depth, 4));
        } else if (type_ == CU_MEMORYTYPE_DEVICE) {
            MUST(cuMemAlloc(device_.put(), pitch_ * height_ * depth));
        } else if (storage == DriverStorage::pinned) {
            MUST(cuMemAllocHost(pinned_.put(), pitch_ * height_ * depth));
        } else if (storage == DriverStorage::array) {
            const CUDA_ARRAY3D_DESCRIPTOR shape{pitch_ / 4,
                                                dimensions < 2 ? 0 : height_,
                                                dimensions < 3 ? 0 : depth,
                                                CU_AD_FORMAT_UNSIGNED_INT32,
                                                1,
                                                0};
            MUST(cuArray3DCreate(array_.put(), &shape));
        }
        initial_.assign(pitch_ * height_ * depth, 0xFF);
        if (role == Role::source) { // a prime period, so that no row repeats its neighbour
            std::ranges::generate(initial_, [index = 0U]() mutable {
                return static_cast<unsigned char>(1 + (index++ % 251));
            });
        }
        pageable_.resize(storage == DriverStorage::pageable ? initial_.size() : 0);
        host_ = pageable_.empty() ? static_cast<unsigned char*>(pinned_.get()) : pageable_.data();
        CUDA_MEMCPY3D copy = whole();
        copy.srcMemoryType = CU_MEMORYTYPE_HOST;
        copy.srcHost = initial_.data();
        become_target(copy);
        MUST(cuMemcpy3D(&copy));
        MUST(cuCtxSynchronize());
    }

    [[nodiscard]] CUcontext context() const { return context_; }
    [[nodiscard]] const Bytes& initial() const { return initial_; }

    /// Null unless the block is of that kind.
    [[nodiscard]] CUarray array() const { return array_; }
    [[nodiscard]] unsigned char* host() const { return host_; }

    /// Of linear memory, on the host or the device.
    [[nodiscard]] CUdeviceptr address() const
    {
        return host_ == nullptr ? device_.get() : driver_address(host_);
    }

    [[nodiscard]] std::size_t index_of(std::size_t x, std::size_t y, std::size_t z) const
    {
        return (((z * height_) + y) * pitch_) + x;
    }

    void become_source(CUDA_MEMCPY3D& copy) const
    {
        copy.srcMemoryType = type_;
        copy.srcHost = host_;
        copy.srcDevice = device_;
        copy.srcArray = array_;
        copy.srcPitch = type_ == CU_MEMORYTYPE_ARRAY ? 0 : pitch_;
        copy.srcHeight = type_ == CU_MEMORYTYPE_ARRAY ? 0 : height_;
    }

    void become_target(CUDA_MEMCPY3D& copy) const
    {
        copy.dstMemoryType = type_;
        copy.dstHost = host_;
        copy.dstDevice = device_;
        copy.dstArray = array_;
        copy.dstPitch = type_ == CU_MEMORYTYPE_ARRAY ? 0 : pitch_;
        copy.dstHeight = type_ == CU_MEMORYTYPE_ARRAY ? 0 : height_;
    }

    /// Queues a change of every byte to those in device memory.
    void queue_overwrite(const void* bytes, CUstream stream) const
    {
        const Unbroken set_up;
        CUDA_MEMCPY3D copy = whole();
        copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
        copy.srcDevice = driver_address(bytes);
        become_target(copy);
        MUST(cuMemcpy3DAsync(&copy, stream));
    }

    /// The bytes, once the current context and the block's own have finished.
    [[nodiscard]] Bytes read() const
    {
        const Unbroken set_up;
        MUST(cuCtxSynchronize());
        const InContext own{context_};
        MUST(cuCtxSynchronize());
        Bytes bytes(initial_.size());
        CUDA_MEMCPY3D copy = whole();
        copy.dstMemoryType = CU_MEMORYTYPE_HOST;
        copy.dstHost = bytes.data();
        become_source(copy);
        MUST(cuMemcpy3D(&copy));
        return bytes;
    }

private:
    static std::size_t rows_for(Role role) { return role == Role::source ? 9 : 11; }

    [[nodiscard]] CUDA_MEMCPY3D whole() const
    {
        CUDA_MEMCPY3D copy = blank_3d_copy();
        copy.srcPitch = copy.dstPitch = copy.WidthInBytes = pitch_;
        copy.srcHeight = copy.dstHeight = copy.Height = height_;
        copy.Depth = initial_.size() / (pitch_ * height_);
        return copy;
    }

    CUcontext context_ = current_context();
    CUmemorytype type_;
    std::size_t pitch_;
    std::size_t height_;
    Bytes initial_;
    Bytes pageable_;
    OwnedDriverHostMemory pinned_;
    OwnedDriverMemory device_;
    OwnedDriverArray array_;
    unsigned char* host_ = nullptr;
};

/// A box to be copied, in the most general form. Each copy function takes from it what it needs.
struct DriverCopy {
    const DriverBlock& from;
    const DriverBlock& to;
    CUDA_MEMCPY3D box;
    CUstream stream;
};

/// A box that touches no edge of either block, at odd bytes unless an array takes part.
inline DriverCopy inner_copy(const DriverBlock& from, const DriverBlock& to, int dimensions,
                             CUstream stream)
{
    const bool in_elements = from.array() != nullptr || to.array() != nullptr;
    CUDA_MEMCPY3D box = blank_3d_copy();
    from.become_source(box);
    to.become_target(box);
    box.srcXInBytes = in_elements ? 8 : 5;
    box.dstXInBytes = in_elements ? 4 : 3;
    box.WidthInBytes = in_elements ? 24 : 21;
    box.Height = box.Depth = 1;
    if (dimensions > 1) {
        box.srcY = 1;
        box.dstY = 2;
        box.Height = 4;
    }
    if (dimensions > 2) {
        box.srcZ = 2;
        box.dstZ = 1;
        box.Depth = 2;
    }
    return {from, to, box, stream};
}

inline std::size_t source_index(const DriverCopy& copy, std::size_t y = 0, std::size_t z = 0)
{
    return copy.from.index_of(copy.box.srcXInBytes, copy.box.srcY + y, copy.box.srcZ + z);
}

inline std::size_t target_index(const DriverCopy& copy, std::size_t y = 0, std::size_t z = 0)
{
    return copy.to.index_of(copy.box.dstXInBytes, copy.box.dstY + y, copy.box.dstZ + z);
}

inline CUdeviceptr source_address(const DriverCopy& copy)
{
    return copy.from.address() + source_index(copy);
}

inline CUdeviceptr target_address(const DriverCopy& copy)
{
    return copy.to.address() + target_index(copy);
}

/// What their common target holds if just these boxes were copied.
inline DriverBlock::Bytes after_driver_copies(const std::vector<DriverCopy>& copies)
{
    DriverBlock::Bytes bytes = copies.front().to.initial();
    for (const DriverCopy& copy : copies) {
        for (std::size_t z = 0; z < copy.box.Depth; ++z) {
            for (std::size_t y = 0; y < copy.box.Height; ++y) {
                std::copy_n(&copy.from.initial().at(source_index(copy, y, z)),
                            copy.box.WidthInBytes, &bytes.at(target_index(copy, y, z)));
            }
        }
    }
    return bytes;
}

/// The call must have succeeded, filled the box and left the rest of the target alone.
inline void check_driver_copied(CUresult result, const DriverCopy& copy)
{
    CHECK(result == CUDA_SUCCESS);
    if (result == CUDA_SUCCESS) {
        CHECK(mismatches(copy.to.read(), after_driver_copies({copy})) == 0);
    }
}
