#pragma once

#include <cuda_runtime.h>

#include <chrono>
#include <functional>

namespace cuconform::kit {

/// Of the GPU under test, which is always device 0.
int device_attribute(cudaDeviceAttr which);

/// Opens a context on device 1, and leaves device 0 current. Call it before any other use of that
/// GPU. The variant is unsupported if there is none, and inconclusive if others have filled or
/// taken it.
void open_second_gpu();

/// Waits for the whole device. A failed launch or kernel makes the claim an error.
void synchronize();

/// Queues a kernel that spins for `duration`, at most 400 ms.
void keep_busy(cudaStream_t stream, std::chrono::microseconds duration);

/// Queues a kernel that stores `value` at `address`.
void store_on_device(int* address, int value, cudaStream_t stream = nullptr);

/// An address that faults the kernel that uses it, which leaves the process unable to use CUDA.
/// Only a claim of Kind::fault may ask for it.
int* illegal_address();

/// What cudaPointerGetAttributes says lies at the address.
cudaMemoryType memory_type_of(const void* address);

/// How long the work that `queue` puts into the default stream takes, by the GPU's clock.
double device_milliseconds(const std::function<void()>& queue);

} // namespace cuconform::kit
