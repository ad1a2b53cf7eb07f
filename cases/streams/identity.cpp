#include "kit/kit.hpp"

#include <set>

namespace {

unsigned long long id_of(cudaStream_t stream)
{
    unsigned long long id = 0;
    MUST(cudaStreamGetId(stream, &id));
    return id;
}

} // namespace

CLAIM("streams.ids-differ", .says = "Each live stream has an id of its own, which does not change.",
      .sources = {reference("cudaStreamGetId")})
{
    const std::vector<Stream> streams(4);
    std::set<unsigned long long> ids;
    for (const Stream& stream : streams) {
        ids.insert(id_of(stream));
        keep_busy(stream, 1us);
        ids.insert(id_of(stream));
    }
    CHECK(ids.size() == streams.size());
}

CLAIM("streams.ids-never-reused",
      .says = "The id of a destroyed stream is not given to a later one.",
      .sources = {reference("cudaStreamGetId")})
{
    constexpr std::size_t count = 32;
    std::set<unsigned long long> ids;
    for (std::size_t made = 0; made < count; ++made) {
        ids.insert(id_of(Stream{}));
    }
    CHECK(ids.size() == count);
}

CLAIM("streams.ids-of-default-streams",
      .says = "cudaStreamGetId takes the default streams too: stream 0 shares the id of "
              "cudaStreamLegacy, and cudaStreamPerThread has another.",
      .sources = {reference("cudaStreamGetId")})
{
    const std::set<unsigned long long> legacy{id_of(nullptr), id_of(cudaStreamLegacy)};
    const std::set<unsigned long long> all{id_of(cudaStreamLegacy), id_of(cudaStreamPerThread),
                                           id_of(Stream{})};
    CHECK(legacy.size() == 1U);
    CHECK(all.size() == 3U);
}

CLAIM("streams.id-of-driver-stream",
      .says = "cudaStreamGetId takes a stream that the driver API created, and gives the driver's "
              "id for it.",
      .sources = {reference("cudaStreamGetId")})
{
    synchronize(); // gives this thread the context that the driver needs
    OwnedStream stream;
    MUST(cuStreamCreate(stream.put(), 0));
    unsigned long long from_driver = 0;
    MUST(cuStreamGetId(stream, &from_driver));
    const bool ids_agree = id_of(stream) == from_driver;
    CHECK(ids_agree);
}
