#include "driver.hpp"

CLAIM("driver.alloc-of-nothing",
      .says = "cuMemAlloc returns CUDA_ERROR_INVALID_VALUE for a size of 0.",
      .sources = {reference("cuMemAlloc")})
{
    OwnedDriverMemory memory;
    CHECK(cuMemAlloc(memory.put(), 0) == CUDA_ERROR_INVALID_VALUE);
}

CLAIM("driver.address-range",
      .says = "For any address in an allocation by cuMemAlloc, cuMemGetAddressRange gives the "
              "allocation's base and size.",
      .sources = {reference("cuMemGetAddressRange")})
{
    OwnedDriverMemory memory;
    MUST(cuMemAlloc(memory.put(), 2 * MiB));
    const auto check_at = [&](std::size_t offset) {
        CUdeviceptr base = 0;
        std::size_t size = 0;
        CHECK(cuMemGetAddressRange(&base, &size, memory.get() + offset) == CUDA_SUCCESS);
        const bool is_the_base = base == memory.get();
        CHECK(is_the_base);
        CHECK(size == 2 * MiB);
    };
    variant("the first byte", [&] { check_at(0); });
    variant("the last byte", [&] { check_at((2 * MiB) - 1); });
}

CLAIM(
    "driver.memset-counts-elements",
    .says = "cuMemsetD16 sets as many 16-bit values as it is told to, from any two-byte boundary.",
    .sources = {reference("cuMemsetD16")}, .quick = true)
{
    const DeviceArray<std::uint16_t> memory(6);
    CHECK(cuMemsetD16(driver_address(memory.data() + 1), 0x1234, 4) == CUDA_SUCCESS);
    CHECK(memory.read() == std::vector<std::uint16_t>{0, 0x1234, 0x1234, 0x1234, 0x1234, 0});
}

CLAIM("driver.copies-count-bytes",
      .says = "cuMemcpyHtoD and cuMemcpyDtoH copy as many bytes as they are told to.",
      .sources = {reference("cuMemcpyHtoD"), reference("cuMemcpyDtoH")})
{
    const std::vector<std::uint8_t> source{1, 2, 3, 4};
    const std::vector<std::uint8_t> three_of_them{1, 2, 3, 0};
    variant("to the device", [&] {
        const DeviceArray<std::uint8_t> to(source.size());
        CHECK(cuMemcpyHtoD(driver_address(to), source.data(), 3) == CUDA_SUCCESS);
        CHECK(to.read() == three_of_them);
    });
    variant("to the host", [&] {
        const DeviceArray<std::uint8_t> from{source};
        std::vector<std::uint8_t> to(source.size());
        CHECK(cuMemcpyDtoH(to.data(), driver_address(from), 3) == CUDA_SUCCESS);
        CHECK(to == three_of_them);
    });
}
