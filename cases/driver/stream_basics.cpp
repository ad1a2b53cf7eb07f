#include "stream_set_up.hpp"

#include <set>

namespace {

using Create = CUresult (*)(CUstream*, unsigned);

CUresult create_with_priority(CUstream* stream, unsigned flags)
{
    return cuStreamCreateWithPriority(stream, flags, 0);
}

void check_relation_to_stream_0(Create create)
{
    OwnedDriverStream blocking;
    OwnedDriverStream independent;
    MUST(create(blocking.put(), CU_STREAM_DEFAULT));
    MUST(create(independent.put(), CU_STREAM_NON_BLOCKING));
    variant("default, after stream 0",
            [&] { CHECK(order_of_two_streams(nullptr, blocking) == 12); });
    variant("default, before stream 0",
            [&] { CHECK(order_of_two_streams(blocking, nullptr) == 12); });
    variant("non-blocking, after stream 0",
            [&] { CHECK(finishing_work_beside(Gate{nullptr}, independent) == Call::returns); });
    variant("non-blocking, before stream 0",
            [&] { CHECK(finishing_work_beside(Gate{independent}, nullptr) == Call::returns); });
}

/// Gives 1000, which no GPU uses, if the query leaves its output alone.
int priority_when_created_with(int asked)
{
    OwnedDriverStream stream;
    MUST(cuStreamCreateWithPriority(stream.put(), CU_STREAM_DEFAULT, asked));
    int priority = 1000;
    MUST(cuStreamGetPriority(stream, &priority));
    return priority;
}

unsigned long long id_of(CUstream stream)
{
    unsigned long long id = ~0ULL;
    MUST(cuStreamGetId(stream, &id));
    return id;
}

bool belongs_to(CUstream stream, CUcontext expected)
{
    CUcontext context = nullptr;
    return cuStreamGetCtx(stream, &context) == CUDA_SUCCESS && context == expected;
}

void with_each_special_stream(const std::function<void(CUstream)>& check)
{
    variant("stream 0", [&] { check(nullptr); });
    variant("CU_STREAM_LEGACY", [&] { check(CU_STREAM_LEGACY); });
    variant("CU_STREAM_PER_THREAD", [&] { check(CU_STREAM_PER_THREAD); });
}

} // namespace

TABLE(.sources = {reference_type("CU_STREAM_NON_BLOCKING")});
ROW("driver.stream.takes-turns-with-stream-0", check_relation_to_stream_0(cuStreamCreate),
    .says = "A stream from cuStreamCreate takes turns with stream 0, unless it is non-blocking.",
    .sources = {reference("cuStreamCreate")});
ROW("driver.stream.with-priority-takes-turns", check_relation_to_stream_0(create_with_priority),
    .says = "A stream from cuStreamCreateWithPriority takes turns with stream 0, unless it is "
            "non-blocking.",
    .sources = {reference("cuStreamCreateWithPriority")});

CLAIM("driver.stream.unknown-flags-refused",
      .says = "cuStreamCreate and cuStreamCreateWithPriority refuse a flag that is not listed.",
      .sources = {reference("cuStreamCreate"), reference("cuStreamCreateWithPriority")},
      .remark = "The reference implies this: it lists the valid flags.")
{
    const auto check_refused = [](Create create) {
        OwnedDriverStream stream;
        check_any_error(create(stream.put(), 0x10000));
    };
    variant("cuStreamCreate", [&] { check_refused(cuStreamCreate); });
    variant("cuStreamCreateWithPriority", [&] { check_refused(create_with_priority); });
}

CLAIM("driver.stream.keeps-priority",
      .says = "cuStreamGetPriority gives the priority that cuStreamCreateWithPriority was given, "
              "clamped to the context's range, and 0 for a stream made without one.",
      .sources = {reference("cuStreamCreateWithPriority"), reference("cuStreamGetPriority")})
{
    int least = 0;
    int greatest = 0;
    MUST(cuCtxGetStreamPriorityRange(&least, &greatest));
    variant("within the range", [&] {
        for (int asked = greatest; asked <= least; ++asked) {
            CHECK(priority_when_created_with(asked) == asked);
        }
    });
    variant("too urgent", [&] { CHECK(priority_when_created_with(greatest - 100) == greatest); });
    variant("too idle", [&] { CHECK(priority_when_created_with(least + 100) == least); });
    variant("without one", [] {
        int priority = 1000;
        MUST(cuStreamGetPriority(Stream{}, &priority));
        CHECK(priority == 0);
    });
}

CLAIM("driver.stream.ids-are-unique",
      .says = "cuStreamGetId gives each stream an id that no other has, or has had.",
      .sources = {reference("cuStreamGetId")})
{
    std::set ids{id_of(CU_STREAM_LEGACY), id_of(CU_STREAM_PER_THREAD)};
    variant("streams that follow each other", [&] {
        const std::size_t before = ids.size();
        for (int made = 0; made < 8; ++made) {
            const Stream stream;
            ids.insert({id_of(stream), id_of(stream)});
        }
        CHECK(ids.size() - before == 8U);
    });
    variant("another thread's own stream", [&] {
        const bool is_new = ids.insert(in_another_thread([context = current_context()] {
                                   const InContext same{context};
                                   return id_of(CU_STREAM_PER_THREAD);
                               }))
                                .second;
        CHECK(is_new);
    });
    variant("a stream of another context", [&] {
        const bool is_new = ids.insert(id_of(stream_of_spare_context())).second;
        CHECK(is_new);
    });
}

CLAIM("driver.stream.id-is-the-runtimes",
      .says =
          "cuStreamGetId takes the runtime's streams and the special ones, and gives the id that "
          "the runtime gives.",
      .sources = {reference("cuStreamGetId")})
{
    const auto check_same = [](CUstream stream) {
        const bool is_the_same =
            id_of(stream) == OUTPUT_OF(unsigned long long, cudaStreamGetId(stream, &out));
        CHECK(is_the_same);
    };
    variant("a created stream", [&] { check_same(Stream{}); });
    with_each_special_stream(check_same);
}

CLAIM("driver.stream.context-is-its-makers",
      .says = "cuStreamGetCtx gives the context that was current when the stream was made, "
              "whichever is current now.",
      .sources = {reference("cuStreamGetCtx")})
{
    const Stream stream;
    auto* const primary = current_context();
    variant("the current context", [&] { CHECK(belongs_to(stream, primary)); });
    variant("another context",
            [] { CHECK(belongs_to(stream_of_spare_context(), spare_context())); });
    variant("asked by a thread that has none",
            [&] { CHECK(in_another_thread([&] { return belongs_to(stream, primary); })); });
}

CLAIM("driver.stream.special-has-current-context",
      .says = "For a special stream, cuStreamGetCtx gives the current context, or "
              "CUDA_ERROR_INVALID_CONTEXT if there is none.",
      .sources = {reference("cuStreamGetCtx")})
{
    with_each_special_stream([](CUstream stream) {
        CHECK(belongs_to(stream, current_context()));
        CHECK(in_another_thread([&] {
            const InContext other{spare_context()};
            return belongs_to(stream, spare_context());
        }));
        CUcontext context = nullptr;
        CHECK(in_another_thread([&] { return cuStreamGetCtx(stream, &context); }) ==
              CUDA_ERROR_INVALID_CONTEXT);
    });
}

CLAIM("driver.stream.query",
      .says = "cuStreamQuery returns CUDA_ERROR_NOT_READY while the stream has work left, and "
              "success once it has none.",
      .sources = {reference("cuStreamQuery")})
{
    const auto check_follows_work = [](CUstream stream) {
        const Gate gate{stream};
        CHECK(cuStreamQuery(stream) == CUDA_ERROR_NOT_READY);
        gate.open();
        synchronize();
        CHECK(cuStreamQuery(stream) == CUDA_SUCCESS);
    };
    variant("a created stream", [&] { check_follows_work(Stream{}); });
    with_each_special_stream(check_follows_work);
}

CLAIM("driver.stream.synchronize-waits",
      .says = "cuStreamSynchronize returns only when the stream's work is complete.",
      .sources = {reference("cuStreamSynchronize")})
{
    const Stream stream;
    const Gate gate{stream};
    CHECK(gate.while_closed([&] { MUST(cuStreamSynchronize(stream)); }, little_patience) ==
          Call::blocks);
    CHECK_SUCCEEDS(cudaStreamQuery(stream));
}

CLAIM("driver.stream.synchronize-spares-others",
      .says = "cuStreamSynchronize does not wait for the work of another stream.",
      .sources = {reference("cuStreamSynchronize")},
      .remark = "The reference implies this: it names only the stream that is given.")
{
    const Stream held;
    const Stream stream;
    const Gate gate{held};
    keep_busy(stream, 300us);
    CHECK(gate.while_closed([&] {
        MUST(cuStreamSynchronize(stream));
        CHECK_SUCCEEDS(cudaStreamQuery(stream));
    }) == Call::returns);
}

CLAIM("driver.stream.destroy-does-not-wait",
      .says = "cuStreamDestroy returns at once while the stream has work left, and that work still "
              "runs.",
      .sources = {reference("cuStreamDestroy")})
{
    const DeviceValue<int> order;
    Stream stream;
    const Gate gate{stream};
    appending(order, 1).queue(stream);
    appending(order, 2).queue(stream);
    CHECK(gate.while_closed([&] { MUST(cuStreamDestroy(stream.release())); }) == Call::returns);
    CHECK(order.read() == 12);
}
