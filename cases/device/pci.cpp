#include "contexts.hpp"

namespace {

/// A buffer of 32 stars, after the call was told that it has `length` characters.
std::string pci_buffer_after(int length)
{
    std::string buffer(32, '*');
    observe("the answer", cleared(cudaDeviceGetPCIBusId(buffer.data(), length, 0)));
    return buffer;
}

} // namespace

CLAIM("device.pci-id-format",
      .says = "cudaDeviceGetPCIBusId writes domain:bus:device.function in hexadecimal, and 13 "
              "characters hold it with its terminator.",
      .sources = {reference("cudaDeviceGetPCIBusId")},
      .needs = {attribute(cudaDevAttrPciDomainId) <= 0xffff})
{
    const std::string buffer = pci_buffer_after(13);
    CHECK(buffer.find('\0') <= 12);
    const auto number_in = [&](const char* pattern) {
        const std::string digits = find_in(buffer, pattern);
        return digits.empty() ? -1 : std::stoi(digits, nullptr, 16);
    };
    CHECK(number_in(R"(^(\w+):\w+:\w+\.\w)") == device_attribute(cudaDevAttrPciDomainId));
    CHECK(number_in(R"(^\w+:(\w+):\w+\.\w)") == device_attribute(cudaDevAttrPciBusId));
    CHECK(number_in(R"(^\w+:\w+:(\w+)\.\w)") == device_attribute(cudaDevAttrPciDeviceId));
}

CLAIM("device.pci-id-short-buffer",
      .says =
          "Given too short a buffer, cudaDeviceGetPCIBusId leaves a terminated string in it and "
          "writes nothing past its length.",
      .sources = {reference("cudaDeviceGetPCIBusId")})
{
    for (const int length : {1, 5, 12}) {
        variant(text(length, " characters"), [&] {
            const std::string buffer = pci_buffer_after(length);
            const auto end = static_cast<std::size_t>(length);
            const bool is_terminated = buffer.find('\0') < end;
            CHECK(is_terminated);
            CHECK(buffer.substr(end) == std::string(buffer.size() - end, '*'));
        });
    }
}

CLAIM("device.pci-id-bad-ordinal",
      .says = "cudaDeviceGetPCIBusId refuses the ordinal of a missing GPU with "
              "cudaErrorInvalidDevice.",
      .sources = {reference("cudaDeviceGetPCIBusId")})
{
    check_refuses_bad_ordinals([](int ordinal) {
        std::array<char, 32> address{};
        return cudaDeviceGetPCIBusId(address.data(), int{address.size()}, ordinal);
    });
}

CLAIM("device.pci-lookup",
      .says = "cudaDeviceGetByPCIBusId finds a GPU by its address, which may leave out either the "
              "domain or the function.",
      .sources = {reference("cudaDeviceGetByPCIBusId")})
{
    const auto check_finds = [](const std::string& address) {
        int found = -1;
        CHECK(cleared(cudaDeviceGetByPCIBusId(&found, address.c_str())) == cudaSuccess);
        CHECK(found == 0);
    };
    std::array<char, 32> by_driver{};
    MUST(cuDeviceGetPCIBusId(by_driver.data(), int{by_driver.size()}, 0));
    const std::string address = by_driver.data();
    variant("in full", [&] { check_finds(address); });
    variant("without the function", [&] {
        unsupported_unless(address.ends_with(".0"), "a GPU that is PCI function 0");
        check_finds(find_in(address, "[^.]+"));
    });
    variant("without the domain", [&] {
        unsupported_unless(address.starts_with("0000:"), "a GPU in PCI domain 0");
        check_finds(find_in(address, ":(.+)"));
    });
}

CLAIM("device.pci-lookup-fails",
      .says = "cudaDeviceGetByPCIBusId returns cudaErrorInvalidDevice for an address with no GPU, "
              "and cudaErrorInvalidValue for text that is no address.",
      .sources = {reference("cudaDeviceGetByPCIBusId")},
      .remark = "The reference lists both codes, and only implies which is for what.")
{
    const auto look_up = [](const char* address) {
        int found = -1;
        return cleared(cudaDeviceGetByPCIBusId(&found, address));
    };
    variant("no GPU there", [&] { CHECK(look_up("fffe:fe:1e.0") == cudaErrorInvalidDevice); });
    variant("a word", [&] { CHECK(look_up("somewhere") == cudaErrorInvalidValue); });
    variant("an empty string", [&] { CHECK(look_up("") == cudaErrorInvalidValue); });
}
