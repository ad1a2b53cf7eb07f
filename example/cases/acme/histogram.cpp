#include "acme/histogram.hpp"

#include "kit/kit.hpp"

CLAIM("acme.histogram-starts-from-zero",
      .says = "A histogram does not depend on what its buffer held before.",
      .sources = {ticket("https://tracker.example.com/GPU-412",
                         "Counts double in a reused buffer")},
      .about = {"cudaMemsetAsync"}, .quick = true)
{
    constexpr unsigned size = 10'000;
    const DeviceArray<unsigned char> sevens(std::vector<unsigned char>(size, 7));
    const DeviceArray<unsigned> counts(std::vector<unsigned>(acme::bins, 99));
    const Stream stream;
    MUST(acme::histogram(sevens, size, counts, stream));
    synchronize();

    std::vector<unsigned> expected(acme::bins);
    expected[7] = size;
    CHECK(counts.read() == expected);
}

CLAIM("acme.empty-input-has-a-grid", .says = "An empty input does not make an empty grid.",
      .sources = {ticket("https://tracker.example.com/GPU-97", "Launch fails for an empty file")},
      .kind = Kind::host)
{
    CHECK(acme::blocks_for(CONTROL(0, 256)) == 1U);
}
