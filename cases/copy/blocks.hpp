#pragma once

#include "kit/kit.hpp"

#include <optional>
#include <span>

enum class CopyStorage : std::uint8_t { pageable, pinned, device, array };
constexpr auto names_of(CopyStorage /*tag*/)
{
    return std::to_array<std::string_view>({"pageable", "pinned", "device", "array"});
}

/// Slices of rows of bytes, in linear memory or in a CUDA array.
class CopyBlock {
public:
    using Bytes = std::vector<unsigned char>;

    /// The width of `size` is in bytes, whatever the size of an array's elements.
    CopyBlock(CopyStorage storage, cudaExtent size, int element_bytes, const Bytes& contents)
        : size_{size}, element_bytes_{static_cast<std::size_t>(element_bytes)}, initial_{contents}
    {
        switch (storage) {
        case CopyStorage::pageable:
            data_ = pageable_.emplace(contents).data();
            break;
        case CopyStorage::pinned:
            data_ = pinned_.emplace(contents).data();
            break;
        case CopyStorage::device:
            data_ = device_.emplace(contents).data();
            break;
        case CopyStorage::array:
            make_array(
                cudaCreateChannelDesc(8 * element_bytes, 0, 0, 0, cudaChannelFormatKindUnsigned));
            break;
        }
    }

    /// Null for linear memory.
    [[nodiscard]] cudaArray_t array() const { return array_; }

    [[nodiscard]] void* at(cudaPos position = {}) const { return data_ + index_of(position); }
    [[nodiscard]] std::size_t pitch() const { return size_.width; }
    [[nodiscard]] const Bytes& initial() const { return initial_; }

    /// All zero for a CUDA array.
    [[nodiscard]] cudaPitchedPtr pitched() const
    {
        return data_ == nullptr ? cudaPitchedPtr{} : pitched_over(data_);
    }

    [[nodiscard]] std::size_t index_of(cudaPos position) const
    {
        return (((position.z * size_.height) + position.y) * size_.width) + position.x;
    }

    /// The bytes, once the whole device has finished.
    [[nodiscard]] Bytes read() const
    {
        if (device_) {
            return device_->read();
        }
        synchronize();
        if (data_ != nullptr) {
            return glance();
        }
        Bytes bytes(initial_.size());
        cudaMemcpy3DParms copy{};
        copy.srcArray = array_;
        copy.dstPtr = pitched_over(bytes.data());
        copy_whole_array(copy);
        return bytes;
    }

    /// What host memory holds right now.
    [[nodiscard]] Bytes glance() const { return {data_, data_ + initial_.size()}; }

private:
    [[nodiscard]] cudaPitchedPtr pitched_over(void* memory) const
    {
        return {memory, size_.width, size_.width, size_.height};
    }

    void make_array(const cudaChannelFormatDesc& format)
    {
        const std::size_t depth = size_.depth == 1 ? 0 : size_.depth; // 0 makes a 2D array
        MUST(cudaMalloc3DArray(array_.put(), &format,
                               {size_.width / element_bytes_, size_.height, depth}));
        cudaMemcpy3DParms copy{};
        copy.srcPtr = pitched_over(initial_.data());
        copy.dstArray = array_;
        copy_whole_array(copy);
    }

    void copy_whole_array(cudaMemcpy3DParms copy) const
    {
        const Unbroken set_up;
        copy.extent = {size_.width / element_bytes_, size_.height, size_.depth};
        copy.kind = cudaMemcpyDefault;
        MUST(cudaMemcpy3D(&copy));
        synchronize();
    }

    cudaExtent size_;
    std::size_t element_bytes_;
    Bytes initial_;
    std::optional<Bytes> pageable_;
    std::optional<PinnedArray<unsigned char>> pinned_;
    std::optional<DeviceArray<unsigned char>> device_;
    OwnedCudaArray array_;
    unsigned char* data_ = nullptr;
};

/// 1, 2, … 251, 1, … with a prime period, so that no row or slice repeats its neighbour.
inline CopyBlock::Bytes copy_pattern(std::size_t count)
{
    CopyBlock::Bytes bytes(count);
    for (std::size_t index = 0; index < count; ++index) {
        bytes[index] = static_cast<unsigned char>(1 + (index % 251));
    }
    return bytes;
}

struct CopyRoute {
    CopyStorage from;
    CopyStorage to;
};

/// The two ends differ in width and height, so that mixing up their pitches shows.
struct CopyShapes {
    std::size_t slices = 1;
    int element_bytes = 1;
    std::size_t source_width = 52;
    std::size_t source_height = 9;
    std::size_t target_width = 44;
    std::size_t target_height = 11;
};

/// What a copy should move, in bytes, rows and slices. A width beyond the row runs on in the next.
struct CopyBox {
    cudaPos to{};
    cudaPos from{};
    cudaExtent extent{};
};

inline cudaMemcpyKind copy_kind_of(CopyRoute route)
{
    const bool is_to_device = route.to >= CopyStorage::device;
    if (route.from >= CopyStorage::device) {
        return is_to_device ? cudaMemcpyDeviceToDevice : cudaMemcpyDeviceToHost;
    }
    return is_to_device ? cudaMemcpyHostToDevice : cudaMemcpyHostToHost;
}

/// A patterned source, a target full of a byte that the pattern lacks, and their direction.
struct CopyEnds {
    CopyBlock source;
    CopyBlock target;
    cudaMemcpyKind kind;
};

inline CopyEnds copy_ends(CopyRoute route, const CopyShapes& shapes = {})
{
    const cudaExtent from{shapes.source_width, shapes.source_height, shapes.slices};
    const cudaExtent to{shapes.target_width, shapes.target_height, shapes.slices};
    return {{route.from, from, shapes.element_bytes,
             copy_pattern(from.width * from.height * from.depth)},
            {route.to, to, shapes.element_bytes,
             CopyBlock::Bytes(to.width * to.height * to.depth, 0xFF)},
            copy_kind_of(route)};
}

/// What the target holds if just these boxes were copied.
inline CopyBlock::Bytes after_copying(const CopyEnds& ends, const std::vector<CopyBox>& boxes)
{
    CopyBlock::Bytes bytes = ends.target.initial();
    for (const auto& [to, from, extent] : boxes) {
        for (std::size_t z = 0; z < extent.depth; ++z) {
            for (std::size_t y = 0; y < extent.height; ++y) {
                std::copy_n(&ends.source.initial().at(
                                ends.source.index_of({from.x, from.y + y, from.z + z})),
                            extent.width,
                            &bytes.at(ends.target.index_of({to.x, to.y + y, to.z + z})));
            }
        }
    }
    return bytes;
}

/// The call must have succeeded, filled the box and left the rest of the target alone.
inline void check_box_copied(cudaError_t result, const CopyEnds& ends, const CopyBox& box)
{
    CHECK_SUCCEEDS(result);
    if (result == cudaSuccess) {
        CHECK(mismatches(ends.target.read(), after_copying(ends, {box})) == 0);
    }
}

/// Makes each route a variant, with fresh ends.
inline void on_copy_routes(std::span<const CopyRoute> routes, const CopyShapes& shapes,
                           const std::function<void(const CopyEnds&)>& check)
{
    for (const CopyRoute route : routes) {
        variant(text(route.from, " to ", route.to), [&] { check(copy_ends(route, shapes)); });
    }
}

inline constexpr CopyRoute copy_within_device{CopyStorage::device, CopyStorage::device};

inline constexpr CopyRoute copy_device_to_array{CopyStorage::device, CopyStorage::array};

inline constexpr CopyRoute copy_array_to_device{CopyStorage::array, CopyStorage::device};

inline constexpr CopyRoute copy_between_arrays{CopyStorage::array, CopyStorage::array};

inline constexpr std::array<CopyRoute, 6> linear_copy_routes{{
    {CopyStorage::pageable, CopyStorage::pinned},
    {CopyStorage::pageable, CopyStorage::device},
    {CopyStorage::pinned, CopyStorage::device},
    {CopyStorage::device, CopyStorage::pageable},
    {CopyStorage::device, CopyStorage::pinned},
    copy_within_device,
}};

inline constexpr std::array<CopyRoute, 3> copy_routes_to_array{{
    {CopyStorage::pageable, CopyStorage::array},
    {CopyStorage::pinned, CopyStorage::array},
    copy_device_to_array,
}};

inline constexpr std::array<CopyRoute, 3> copy_routes_from_array{{
    {CopyStorage::array, CopyStorage::pageable},
    {CopyStorage::array, CopyStorage::pinned},
    copy_array_to_device,
}};

inline constexpr std::array copy_routes_with_arrays{copy_device_to_array, copy_array_to_device,
                                                    copy_between_arrays};

/// The parameters of a 3D copy, for cudaMemcpy3DParms and cudaMemcpy3DPeerParms alike. The box is
/// passed on as it stands, so an array's part of it is in elements.
template <class Parameters = cudaMemcpy3DParms>
Parameters copy_parameters(const CopyEnds& ends, const CopyBox& box)
{
    Parameters parameters{};
    parameters.srcArray = ends.source.array();
    parameters.srcPtr = ends.source.pitched();
    parameters.srcPos = box.from;
    parameters.dstArray = ends.target.array();
    parameters.dstPtr = ends.target.pitched();
    parameters.dstPos = box.to;
    parameters.extent = box.extent;
    if constexpr (std::same_as<Parameters, cudaMemcpy3DParms>) {
        parameters.kind = ends.kind;
    }
    return parameters;
}
