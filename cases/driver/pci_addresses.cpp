#include "driver.hpp"

#include <cctype>

namespace {

/// A buffer of 32 stars, after the call was told that it has `length` characters.
std::string stars_after_bus_id(int length)
{
    std::string buffer(32, '*');
    observe("the answer", cuDeviceGetPCIBusId(buffer.data(), length, gpu));
    return buffer;
}

std::string bus_id_by_runtime()
{
    std::array<char, 32> address{};
    MUST(cudaDeviceGetPCIBusId(address.data(), int{address.size()}, gpu));
    return address.data();
}

} // namespace

CLAIM("driver.pci.id-format",
      .says = "cuDeviceGetPCIBusId writes domain:bus:device.function in hexadecimal, and 13 "
              "characters hold it with its terminator.",
      .sources = {reference("cuDeviceGetPCIBusId")},
      .needs = {attribute(cudaDevAttrPciDomainId) <= 0xffff})
{
    const std::string buffer = stars_after_bus_id(13);
    CHECK(buffer.find('\0') <= 12);
    const auto number_in = [&](const char* pattern) {
        const std::string digits = find_in(buffer, pattern);
        return digits.empty() ? -1 : std::stoi(digits, nullptr, 16);
    };
    CHECK(number_in(R"(^(\w+):\w+:\w+\.\w)") ==
          driver_attribute(CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID));
    CHECK(number_in(R"(^\w+:(\w+):\w+\.\w)") == driver_attribute(CU_DEVICE_ATTRIBUTE_PCI_BUS_ID));
    CHECK(number_in(R"(^\w+:\w+:(\w+)\.\w)") ==
          driver_attribute(CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID));
}

CLAIM("driver.pci.id-short-buffer",
      .says = "Given too short a buffer, cuDeviceGetPCIBusId leaves a terminated string in it and "
              "writes nothing past its length.",
      .sources = {reference("cuDeviceGetPCIBusId")})
{
    for (const int length : {1, 5, 12}) {
        variant(text(length, " characters"), [&] {
            const std::string buffer = stars_after_bus_id(length);
            const auto end = static_cast<std::size_t>(length);
            const bool is_terminated = buffer.find('\0') < end;
            CHECK(is_terminated);
            CHECK(buffer.substr(end) == std::string(buffer.size() - end, '*'));
        });
    }
}

CLAIM("driver.pci.id-of-missing-gpu",
      .says =
          "cuDeviceGetPCIBusId returns CUDA_ERROR_INVALID_DEVICE for a device that does not exist.",
      .sources = {reference("cuDeviceGetPCIBusId"), reference_type("CUDA_ERROR_INVALID_DEVICE")})
{
    const auto check_refused = [](CUdevice device) {
        std::array<char, 32> address{};
        CHECK_FAILS(cuDeviceGetPCIBusId(address.data(), int{address.size()}, device),
                    CUDA_ERROR_INVALID_DEVICE);
    };
    variant("-1", [&] { check_refused(-1); });
    variant("the device count", [&] { check_refused(OUTPUT_OF(int, cuDeviceGetCount(&out))); });
}

CLAIM("driver.pci.lookup",
      .says = "cuDeviceGetByPCIBusId finds a GPU by its address in hexadecimal, which may leave "
              "out either the domain or the function.",
      .sources = {reference("cuDeviceGetByPCIBusId")})
{
    const auto check_finds = [](const std::string& address) {
        CUdevice found = -1;
        CHECK_SUCCEEDS(cuDeviceGetByPCIBusId(&found, address.c_str()));
        CHECK(found == gpu);
    };
    const std::string address = bus_id_by_runtime();
    variant("in full", [&] { check_finds(address); });
    variant("in lower case", [&] {
        std::string lower = address;
        std::ranges::transform(lower, lower.begin(), [](unsigned char letter) {
            return static_cast<char>(std::tolower(letter));
        });
        check_finds(lower);
    });
    variant("without the function", [&] {
        unsupported_unless(address.ends_with(".0"), "a GPU that is PCI function 0");
        check_finds(find_in(address, "[^.]+"));
    });
    variant("without the domain", [&] {
        unsupported_unless(address.starts_with("0000:"), "a GPU in PCI domain 0");
        check_finds(find_in(address, ":(.+)"));
    });
}

CLAIM(
    "driver.pci.lookup-fails",
    .says =
        "cuDeviceGetByPCIBusId fails for an address with no GPU, and for text that is no address.",
    .sources = {reference("cuDeviceGetByPCIBusId")})
{
    const auto check_fails = [](const char* address) {
        CUdevice found = -1;
        check_any_error(cuDeviceGetByPCIBusId(&found, address));
    };
    variant("no GPU there", [&] { check_fails("fffe:fe:1e.0"); });
    variant("a word", [&] { check_fails("somewhere"); });
    variant("an empty string", [&] { check_fails(""); });
}
