#include "kit/kit.hpp"

#include <cassert>

namespace {

template <class... Values>
__global__ void print(int* result, const char* format, Values... values)
{
    *result = printf(format, values...);
}

__global__ void print_no_values(int* result)
{
    *result = printf("no values\n");
}

DeviceArray<char> on_device(const std::string& words)
{
    return DeviceArray<char>(std::vector<char>(words.c_str(), words.c_str() + words.size() + 1));
}

struct Printed {
    int result{};
    std::string line{};
};

template <class... Values>
Printed print_on_device(const std::string& format, Values... values)
{
    const DeviceArray<char> device_format = on_device(format + "\n");
    const DeviceValue<int> result;
    const Lines lines = printed_by([&] {
        print<<<1, 1>>>(result, device_format, values...);
        synchronize();
    });
    return {result.read(), lines.empty() ? "" : lines.front()};
}

template <class... Values>
void check_like_host(const char* format, Values... values)
{
    variant(format, [&] {
        std::array<char, 256> on_host{};
        std::snprintf(on_host.data(), on_host.size(), format, values...);
        CHECK(print_on_device(CONTROL(format, "%%"), values...).line == on_host.data());
    });
}

/// Prints 0, 1, 2 and so on, each with a specifier of its own.
template <int... numbers>
std::string print_numbers(const char* specifier, std::integer_sequence<int, numbers...> /*all*/)
{
    std::string format;
    for (std::size_t count = 0; count < sizeof...(numbers); ++count) {
        format += specifier;
    }
    return print_on_device(format, numbers...).line;
}

std::string numbers_below(int end)
{
    std::string line;
    for (int number = 0; number < end; ++number) {
        line += text(number, ",");
    }
    return line;
}

__global__ void flood(int rounds)
{
    for (int round = 0; round < rounds; ++round) {
        printf("round %d\n", round);
        __syncthreads();
    }
    if (threadIdx.x == 0) {
        printf("last\n");
    }
}

__global__ void assert_below(unsigned limit)
{
    assert(threadIdx.x < limit);
}

} // namespace

CLAIM("printf.returns-the-argument-count",
      .says = "In a kernel, printf returns how many values it took, not how many characters it "
              "wrote.",
      .sources = {guide("Formatted Output")})
{
    variant("three", [] {
        CHECK(print_on_device(CONTROL("%d and %f and %c", "%d"), 1000, 2.5, 'x').result == 3);
    });
    variant("none", [] {
        const DeviceArray<int> result(std::vector{-99});
        printed_by([&] {
            print_no_values<<<1, 1>>>(result);
            synchronize();
        });
        CHECK(result.read().front() == 0);
    });
}

CLAIM("printf.null-format", .says = "In a kernel, printf returns -1 for a null format.",
      .sources = {guide("Formatted Output")})
{
    const DeviceArray<char> empty = on_device("");
    const DeviceValue<int> result;
    const char* const format = CONTROL(nullptr, empty.data());
    print<<<1, 1>>>(result, format, 0);
    CHECK(result.read() == -1);
}

CLAIM("printf.integer-formats",
      .says = "A kernel prints integers, characters and pointers of each size as the host does.",
      .sources = {guide("Format Specifiers")})
{
    check_like_host("%d %i %u", -1, -2, -3);
    check_like_host("%o %x %X", 255, 255, 255);
    check_like_host("%c%%%c%c", 97, 98, 99);
    check_like_host("%hd %ld %lld", -3, -(1L << 40U), -(1LL << 60U));
    check_like_host("%hu %lx %llu", 65535, 1L << 40U, 1LL << 60U);
    check_like_host("%p", static_cast<void*>(nullptr));
}

CLAIM("printf.real-formats", .says = "A kernel prints reals in each notation as the host does.",
      .sources = {guide("Format Specifiers")})
{
    check_like_host("%f %e %E", 1234.5678, 1e-300, -0.0);
    check_like_host("%g %G %g", 1e-5, 1e20, 0.1);
    check_like_host("%a %A %f", 0.1, 1024.0, std::numeric_limits<double>::infinity());
}

CLAIM("printf.flags-width-and-precision",
      .says = "A kernel's printf honours the flags, a width and a precision as the host does.",
      .sources = {guide("Format Specifiers")})
{
    check_like_host("[%#x] [% d] [%+d]", 255, 7, 7);
    check_like_host("[%05d] [%-5d] [%.3d]", 7, 7, 7);
    check_like_host("[%10.2f] [%-+12.1e] [%#.0f]", 6.54321, 6.54321, 3.0);
}

CLAIM("printf.width-from-an-argument",
      .says = "A kernel's printf takes a width written as * from its arguments, as the host does.",
      .sources = {guide("Format Specifiers")})
{
    check_like_host("[%*d] [%d]", 5, 7, 8);
    check_like_host("[%*.1f]", 8, 2.5);
}

CLAIM("printf.strings", .says = "A kernel prints a string that lies in device memory with %s.",
      .sources = {guide("Format Specifiers")})
{
    const DeviceArray<char> word = on_device(CONTROL("kernel", "host"));
    const char* const address = word;
    CHECK(print_on_device("[%s] [%8s] [%.3s]", address, address, address).line ==
          "[kernel] [  kernel] [ker]");
}

CLAIM("printf.at-most-32-values",
      .says = "A kernel's printf takes 32 values, and prints any further specifier as it "
              "is written.",
      .sources = {guide("Formatted Output")},
      .errata = {
          {.kind = ErratumKind::fault,
           .correction = "A kernel's printf prints a value that was never passed for a 33rd "
                         "specifier. The guide says that the specifier is left as it is written.",
           .seen = {{"33 values", "false"}}}})
{
    const char* const specifier = CONTROL("%d,", "%x,");
    variant("32 values", [&] {
        CHECK(print_numbers(specifier, std::make_integer_sequence<int, 32>{}) == numbers_below(32));
    });
    variant("33 values", [&] {
        const std::string line = print_numbers(specifier, std::make_integer_sequence<int, 33>{});
        evidence("the line", line);
        const bool ends_with_specifier = line == numbers_below(32) + "%d,";
        CHECK(ends_with_specifier);
    });
}

CLAIM("printf.full-buffer-keeps-the-newest",
      .says =
          "When a kernel prints more than the buffer holds, older lines are lost and the newest "
          "are kept.",
      .sources = {guide("Formatted Output")}, .kind = Kind::own_process, .variables = one_queue(),
      .shares_gpu = true)
{
    constexpr int rounds = 32;
    MUST(cudaDeviceSetLimit(cudaLimitPrintfFifoSize, CONTROL(4 * KiB, 64 * MiB)));
    const Lines lines = printed_by([] {
        flood<<<1, 1024>>>(rounds);
        synchronize();
    });
    REQUIRE(lines.empty() == false);
    evidence("what was kept",
             text(lines.size(), " lines, from ", lines.front(), " to ", lines.back()));
    CHECK(std::ssize(lines) < rounds * 1024);
    CHECK(std::ranges::count(lines, "last") == 1);
}

CLAIM("printf.assert-reports-each-thread",
      .says =
          "Each thread that fails an assert is named on stderr, and every synchronize from then "
          "on returns cudaErrorAssert.",
      .sources = {guide("Assertion"), reference_type("cudaErrorAssert")}, .kind = Kind::fault)
{
    const auto program = [](unsigned limit) {
        const Stream stream;
        assert_below<<<1, 4>>>(4);
        synchronize();
        assert_below<<<1, 4>>>(limit);
        std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
        std::puts(cudaGetErrorName(cudaStreamSynchronize(stream)));
        std::puts(cudaGetErrorName(cudaDeviceSynchronize()));
    };
    const ChildRun run = run_in_child(program, CONTROL(2U, 4U));
    CHECK(run.lines == Lines(3, "cudaErrorAssert"));
    Lines threads;
    for (const std::string& line : lines_of(run.errors)) {
        const std::string thread = find_in(
            line,
            R"(block: \[0,0,0\], thread: \[(\d),0,0\] Assertion `threadIdx.x < limit` failed)");
        if (!thread.empty()) {
            threads.push_back(thread);
        }
    }
    std::ranges::sort(threads);
    CHECK(threads == Lines{"2", "3"});
}
