#include "managed_spans.hpp"

namespace {

/// Those whose answer is one value of four bytes.
constexpr std::array of_one_value{CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY,
                                  CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION,
                                  CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE,
                                  CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_ID,
                                  CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION,
                                  CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE,
                                  CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_ID};

CUresult ask_with_room(DriverSpan span, CUmem_range_attribute which, std::size_t bytes)
{
    std::array<int, 4> answer{};
    return cuMemRangeGetAttribute(answer.data(), bytes, which, span.start, span.bytes);
}

struct SpanAnswers {
    CUresult result{};
    std::vector<int> values{};
};

/// One call for all the attributes. The last of them is said to have `last_size` bytes of room.
SpanAnswers ask_all(DriverSpan span, std::vector<CUmem_range_attribute> attributes,
                    std::size_t last_size = sizeof(int))
{
    std::vector<int> values(attributes.size(), id_of_nothing);
    std::vector<void*> places;
    std::ranges::transform(values, std::back_inserter(places), [](int& value) { return &value; });
    std::vector<std::size_t> sizes(attributes.size(), sizeof(int));
    sizes.back() = last_size;
    const CUresult result = cuMemRangeGetAttributes(places.data(), sizes.data(), attributes.data(),
                                                    attributes.size(), span.start, span.bytes);
    return {result, values};
}

void check_every_page_counts()
{
    const DriverManagedPages memory;
    const DriverSpan most = memory.pages(0, 3);
    MUST(advise_span(most, CU_MEM_ADVISE_SET_READ_MOSTLY));
    MUST(advise_span(most, CU_MEM_ADVISE_SET_PREFERRED_LOCATION));
    MUST(advise_span(most, CU_MEM_ADVISE_SET_ACCESSED_BY));
    MUST(prefetch_span(most, on_gpu));
    synchronize();
    const auto check = [&](CUmem_range_attribute which, int if_all, int if_not) {
        CHECK(span_attribute(most, which) == if_all);
        CHECK(span_attribute(memory, which) == if_not);
    };
    variant("read-mostly", [&] { check(CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, 1, 0); });
    variant("accessed by",
            [&] { check(CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY, gpu, CU_DEVICE_INVALID); });
    variant("preferred location", [&] {
        check(CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION, gpu, CU_DEVICE_INVALID);
        check(CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE, CU_MEM_LOCATION_TYPE_DEVICE,
              CU_MEM_LOCATION_TYPE_INVALID);
    });
    variant("last prefetch", [&] {
        check(CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION, gpu, CU_DEVICE_INVALID);
        check(CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE, CU_MEM_LOCATION_TYPE_DEVICE,
              CU_MEM_LOCATION_TYPE_INVALID);
    });
}

void check_pages_must_agree()
{
    const DriverManagedPages memory;
    variant("preferred location", [&] {
        MUST(advise_span(memory.pages(0, 3), CU_MEM_ADVISE_SET_PREFERRED_LOCATION, on_gpu));
        MUST(advise_span(memory.pages(3), CU_MEM_ADVISE_SET_PREFERRED_LOCATION,
                         on_host_whatever_the_id));
        CHECK(span_preference(memory) == CU_DEVICE_INVALID);
        CHECK(span_location_type(memory, CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION_TYPE) ==
              CU_MEM_LOCATION_TYPE_INVALID);
    });
    variant("last prefetch", [&] {
        MUST(prefetch_span(memory.pages(0, 3), on_gpu));
        MUST(prefetch_span(memory.pages(3), on_host_whatever_the_id));
        CHECK(span_last_prefetch(memory) == CU_DEVICE_INVALID);
        CHECK(span_location_type(memory, CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION_TYPE) ==
              CU_MEM_LOCATION_TYPE_INVALID);
    });
}

void check_prefetch_is_the_request()
{
    const DriverManagedPages memory;
    const Stream stream;
    const Gate gate{stream};
    MUST(prefetch_span(memory, on_gpu, stream));
    variant("before the prefetch begins", [&] {
        CHECK(span_attribute(memory, CU_MEM_RANGE_ATTRIBUTE_LAST_PREFETCH_LOCATION) == gpu);
    });
    gate.open();
    synchronize();
    std::memset(memory.ints(), 'x', host_page_bytes(4));
    variant("after the host has written", [&] { CHECK(span_last_prefetch(memory) == gpu); });
}

void check_accessors_fit_the_room()
{
    const DriverManagedPages memory;
    MUST(advise_span(memory, CU_MEM_ADVISE_SET_ACCESSED_BY, on_gpu));
    variant("room to spare", [&] {
        CHECK(span_accessors(memory, 3) == std::vector{gpu, CU_DEVICE_INVALID, CU_DEVICE_INVALID});
    });
    MUST(advise_span(memory, CU_MEM_ADVISE_SET_ACCESSED_BY, on_host_whatever_the_id));
    variant("too little room", [&] {
        const DriverSpan span = memory;
        std::array users{id_of_nothing, id_of_nothing};
        CHECK_SUCCEEDS(cuMemRangeGetAttribute(
            users.data(), sizeof(int), CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY, span.start, span.bytes));
        const bool is_a_user = users[0] == gpu || users[0] == CU_DEVICE_CPU;
        CHECK(is_a_user);
        CHECK(users[1] == id_of_nothing);
    });
}

void check_sizes()
{
    const DriverManagedPages memory;
    for (const CUmem_range_attribute which : of_one_value) {
        variant(text("attribute ", static_cast<int>(which)), [&] {
            check_any_error(ask_with_room(memory, which, 2));
            check_any_error(ask_with_room(memory, which, 8));
        });
    }
    for (const unsigned bytes : {0U, 3U, 6U}) {
        variant(text("users in ", bytes, " bytes"), [&] {
            check_any_error(ask_with_room(memory, CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY, bytes));
        });
    }
}

void check_range_of_other_memory()
{
    with_each_unmanaged_span([](DriverSpan span) {
        variant("alone", [&] {
            check_any_error(ask_with_room(span, CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, 4));
        });
        variant("in a list", [&] {
            check_any_error(ask_all(span, {CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY}).result);
        });
    });
}

void check_all_at_once()
{
    const DriverManagedPages memory;
    MUST(advise_span(memory, CU_MEM_ADVISE_SET_READ_MOSTLY));
    MUST(advise_span(memory, CU_MEM_ADVISE_SET_PREFERRED_LOCATION, on_gpu));
    MUST(advise_span(memory, CU_MEM_ADVISE_SET_ACCESSED_BY, on_host_whatever_the_id));
    MUST(prefetch_span(memory, on_gpu));
    synchronize();
    std::vector<CUmem_range_attribute> all{of_one_value.begin(), of_one_value.end()};
    all.push_back(CU_MEM_RANGE_ATTRIBUTE_ACCESSED_BY);
    const auto [result, values] = ask_all(memory, all);
    CHECK(result == CUDA_SUCCESS);
    constexpr int device = CU_MEM_LOCATION_TYPE_DEVICE;
    CHECK(values == std::vector{1, gpu, device, gpu, gpu, device, gpu, CU_DEVICE_CPU});
}

void check_each_size_in_a_list()
{
    const DriverManagedPages memory;
    check_any_error(
        ask_all(memory,
                {CU_MEM_RANGE_ATTRIBUTE_READ_MOSTLY, CU_MEM_RANGE_ATTRIBUTE_PREFERRED_LOCATION}, 2)
            .result);
}

} // namespace

TABLE(.sources = {reference("cuMemRangeGetAttribute")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1});
ROW("driver.managed.range-needs-every-page", check_every_page_counts(),
    .says = "cuMemRangeGetAttribute reports advice or a prefetch only if every page of the range "
            "has had it.");
ROW("driver.managed.range-pages-must-agree", check_pages_must_agree(),
    .says = "cuMemRangeGetAttribute reports a location as invalid if the pages of the range have "
            "different ones.");
ROW("driver.managed.range-prefetch-is-the-request", check_prefetch_is_the_request(),
    .says = "cuMemRangeGetAttribute gives where the program last asked a range to go, wherever the "
            "data is.");
ROW("driver.managed.range-accessors-fit-the-room", check_accessors_fit_the_room(),
    .says = "cuMemRangeGetAttribute lists as many users of a range as fit, and fills spare room "
            "with CU_DEVICE_INVALID.");
ROW("driver.managed.range-answer-size", check_sizes(),
    .says = "cuMemRangeGetAttribute refuses any room but 4 bytes for one value, or a positive "
            "multiple of 4 for the users.");
ROW("driver.managed.range-of-other-memory", check_range_of_other_memory(),
    .says = "cuMemRangeGetAttribute and cuMemRangeGetAttributes refuse memory that is not managed.",
    .sources = {reference("cuMemRangeGetAttributes")});

TABLE(.sources = {reference("cuMemRangeGetAttributes")},
      .needs = {attribute(cudaDevAttrConcurrentManagedAccess) == 1});
ROW("driver.managed.range-attributes-together", check_all_at_once(),
    .says = "cuMemRangeGetAttributes answers for all eight attributes in one call.");
ROW("driver.managed.range-attributes-check-each-size", check_each_size_in_a_list(),
    .says = "cuMemRangeGetAttributes fails if any one attribute has the wrong size.");
