#pragma once

#include "kit/gpu/handles.hpp"

#include <initializer_list>
#include <memory>
#include <vector>

// Zero-filled arrays that own their memory and convert to a pointer. Making or destroying one
// waits for the device, so declare them before any Gate.
namespace cuconform::kit {

enum class Space : std::uint8_t { device, pinned, managed };

namespace detail {

/// Refuses to go past what a shared GPU can spare: 1 GiB of device or pinned memory, or 16 MiB of
/// managed memory, at a time.
std::shared_ptr<void> allocate(Space space, std::size_t bytes, unsigned pinned_flags);

void copy_and_wait(void* to, const void* from, std::size_t bytes);

} // namespace detail

template <class Element, Space space>
class Array {
public:
    explicit Array(std::size_t count) : Array{count, cudaHostAllocDefault, Allocate{}} {}

    Array(std::size_t count, unsigned flags)
        requires(space == Space::pinned)
        : Array{count, flags, Allocate{}}
    {
    }

    explicit Array(const std::vector<Element>& values) : Array(values.size())
    {
        detail::copy_and_wait(data(), values.data(), bytes());
    }

    Array(Array&&) noexcept = default;
    Array& operator=(Array&&) = delete;
    Array(const Array&) = delete;
    Array& operator=(const Array&) = delete;
    ~Array() = default;

    operator Element*() const { return data(); }
    [[nodiscard]] Element* data() const { return static_cast<Element*>(memory_.get()); }
    [[nodiscard]] std::size_t size() const { return count_; }
    [[nodiscard]] std::size_t bytes() const { return count_ * sizeof(Element); }

    /// The elements, once the whole device has finished.
    [[nodiscard]] std::vector<Element> read() const
    {
        std::vector<Element> values(count_);
        detail::copy_and_wait(static_cast<void*>(values.data()), static_cast<const void*>(data()),
                              bytes());
        return values;
    }

private:
    struct Allocate {};

    Array(std::size_t count, unsigned flags, Allocate /*tag*/)
        : count_{count}, memory_{detail::allocate(space, bytes(), flags)}
    {
    }

    std::size_t count_;
    std::shared_ptr<void> memory_;
};

template <class Element>
using DeviceArray = Array<Element, Space::device>;
template <class Element>
using PinnedArray = Array<Element, Space::pinned>;
template <class Element>
using ManagedArray = Array<Element, Space::managed>;

/// One value in device memory, for a kernel's answer.
template <class Value>
class DeviceValue {
public:
    operator Value*() const { return data(); }
    [[nodiscard]] Value* data() const { return memory_.data(); }

    /// The value, once the whole device has finished.
    [[nodiscard]] Value read() const
    {
        Value value{};
        detail::copy_and_wait(&value, data(), sizeof value);
        return value;
    }

private:
    DeviceArray<Value> memory_ = DeviceArray<Value>(1);
};

/// An address as the driver API takes it.
inline CUdeviceptr driver_address(const void* address)
{
    return reinterpret_cast<CUdeviceptr>(address);
}

/// `count` values: first, first + step, …
template <class Element = int>
std::vector<Element> ramp(std::size_t count, Element first = 1, Element step = 1)
{
    std::vector<Element> values(count);
    for (Element& value : values) {
        value = std::exchange(first, first + step);
    }
    return values;
}

/// In how many places two sequences differ, counting those that only one has.
template <class Seen, class Expected>
std::size_t mismatches(const Seen& seen, const Expected& expected)
{
    const std::size_t common = std::min(std::size(seen), std::size(expected));
    std::size_t count = std::max(std::size(seen), std::size(expected)) - common;
    for (std::size_t index = 0; index < common; ++index) {
        count += std::data(seen)[index] == std::data(expected)[index] ? 0 : 1;
    }
    return count;
}

} // namespace cuconform::kit
