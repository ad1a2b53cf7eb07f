#include "memory_samples.hpp"

namespace {

/// Those that cuPointerGetAttributes lists in every toolkit.
constexpr std::array listed{CU_POINTER_ATTRIBUTE_CONTEXT,
                            CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                            CU_POINTER_ATTRIBUTE_DEVICE_POINTER,
                            CU_POINTER_ATTRIBUTE_HOST_POINTER,
                            CU_POINTER_ATTRIBUTE_SYNC_MEMOPS,
                            CU_POINTER_ATTRIBUTE_BUFFER_ID,
                            CU_POINTER_ATTRIBUTE_IS_MANAGED,
                            CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL,
                            CU_POINTER_ATTRIBUTE_RANGE_START_ADDR,
                            CU_POINTER_ATTRIBUTE_RANGE_SIZE,
                            CU_POINTER_ATTRIBUTE_MAPPED,
                            CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE,
                            CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES,
                            CU_POINTER_ATTRIBUTE_MEMPOOL_HANDLE};

constexpr auto no_attribute = static_cast<CUpointer_attribute>(0);

struct ListedAnswers {
    CUresult result{};
    std::vector<PointerAnswer> answers{};
};

ListedAnswers ask_at_once(CUdeviceptr address, std::vector<CUpointer_attribute> attributes)
{
    std::vector<PointerAnswer> answers(attributes.size());
    std::vector<void*> rooms;
    std::ranges::transform(answers, std::back_inserter(rooms), &PointerAnswer::room);
    const CUresult result = cuPointerGetAttributes(static_cast<unsigned>(attributes.size()),
                                                   attributes.data(), rooms.data(), address);
    return {result, answers};
}

void with_each_unknown_pointer(const std::function<void(CUdeviceptr)>& check)
{
    variant("pageable", [&] { check(driver_address(PagesToRegister{}.ints())); });
    variant("null", [&] { check(0); });
    variant("freed", [&] {
        const CUdeviceptr freed = MemorySample{SampleKind::device}.start();
        check(freed);
    });
}

std::string in_a_word(const PointerAnswer& answer)
{
    if (answer.width() == 0) {
        return "unwritten";
    }
    return answer.value() == 0 ? "null" : "not null";
}

} // namespace

CLAIM("driver.pointer.unknown",
      .says = "cuPointerGetAttribute returns CUDA_ERROR_INVALID_VALUE when asked the context or "
              "type of a pointer that CUDA does not know, or whether it is managed.",
      .sources = {reference("cuPointerGetAttribute")})
{
    with_each_unknown_pointer([](CUdeviceptr address) {
        for (const auto which : {CU_POINTER_ATTRIBUTE_CONTEXT, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                                 CU_POINTER_ATTRIBUTE_IS_MANAGED}) {
            CHECK_FAILS(result_of_pointer_query(address, which), CUDA_ERROR_INVALID_VALUE);
        }
    });
}

CLAIM("driver.pointer.buffer-id-needs-an-allocation",
      .says = "cuPointerGetAttribute gives no buffer id for a pointer that CUDA does not know.",
      .sources = {reference("cuPointerGetAttribute")})
{
    with_each_unknown_pointer([](CUdeviceptr address) {
        check_any_error(result_of_pointer_query(address, CU_POINTER_ATTRIBUTE_BUFFER_ID));
    });
}

CLAIM("driver.pointer.unknown-attribute",
      .says = "cuPointerGetAttribute and cuPointerGetAttributes refuse an attribute that they do "
              "not define.",
      .sources = {reference("cuPointerGetAttribute"), reference("cuPointerGetAttributes")})
{
    const MemorySample memory{SampleKind::device};
    variant("alone",
            [&] { check_any_error(result_of_pointer_query(memory.start(), no_attribute)); });
    variant("in a list", [&] {
        check_any_error(
            ask_at_once(memory.start(), {CU_POINTER_ATTRIBUTE_CONTEXT, no_attribute}).result);
    });
}

CLAIM(
    "driver.pointer.answer-widths",
    .says = "cuPointerGetAttribute fills the type that is stated for an attribute, and writes "
            "nothing beyond it.",
    .sources = {reference("cuPointerGetAttribute")},
    .remark =
        "Where the text speaks only of a boolean, an integer or a bitmask, the width is observed.")
{
    const MemorySample memory{SampleKind::pinned};
    const auto width_of = [&](CUpointer_attribute which) {
        PointerAnswer answer;
        cuPointerGetAttribute(answer.room(), which, memory.start());
        return answer.width();
    };
    CHECK(width_of(CU_POINTER_ATTRIBUTE_CONTEXT) == sizeof(CUcontext));
    CHECK(width_of(CU_POINTER_ATTRIBUTE_MEMORY_TYPE) == sizeof(unsigned));
    CHECK(width_of(CU_POINTER_ATTRIBUTE_DEVICE_POINTER) == sizeof(CUdeviceptr));
    CHECK(width_of(CU_POINTER_ATTRIBUTE_HOST_POINTER) == sizeof(void*));
    CHECK(width_of(CU_POINTER_ATTRIBUTE_BUFFER_ID) == sizeof(unsigned long long));
    for (const auto which : {CU_POINTER_ATTRIBUTE_SYNC_MEMOPS, CU_POINTER_ATTRIBUTE_IS_MANAGED,
                             CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL, CU_POINTER_ATTRIBUTE_MAPPED,
                             CU_POINTER_ATTRIBUTE_IS_LEGACY_CUDA_IPC_CAPABLE,
                             CU_POINTER_ATTRIBUTE_ALLOWED_HANDLE_TYPES}) {
        observe(text("bytes of ", which), width_of(which));
    }
}

CLAIM("driver.pointer.list-agrees",
      .says =
          "In one call, cuPointerGetAttributes gives each answer that cuPointerGetAttribute gives.",
      .sources = {reference("cuPointerGetAttributes")})
{
    with_each_sample([](const MemorySample& sample) {
        std::vector<CUpointer_attribute> answerable;
        std::ranges::copy_if(listed, std::back_inserter(answerable), [&](auto which) {
            return result_of_pointer_query(sample.last(), which) == CUDA_SUCCESS;
        });
        const auto [result, answers] = ask_at_once(sample.last(), answerable);
        CHECK(result == CUDA_SUCCESS);
        std::vector<CUpointer_attribute> differing;
        for (std::size_t index = 0; index < answerable.size(); ++index) {
            if (!pointer_attribute_is(sample.last(), answerable[index], answers[index].value())) {
                differing.push_back(answerable[index]);
            }
        }
        CHECK(differing == std::vector<CUpointer_attribute>{});
    });
}

CLAIM("driver.pointer.list-keeps-its-order",
      .says = "cuPointerGetAttributes answers each attribute in the place of the same index, "
              "whatever their order and though one is repeated.",
      .sources = {reference("cuPointerGetAttributes")})
{
    const MemorySample memory{SampleKind::device};
    const auto [result, answers] = ask_at_once(
        memory.start(), {CU_POINTER_ATTRIBUTE_RANGE_SIZE, CU_POINTER_ATTRIBUTE_MEMORY_TYPE,
                         CU_POINTER_ATTRIBUTE_IS_MANAGED, CU_POINTER_ATTRIBUTE_MEMORY_TYPE});
    CHECK(result == CUDA_SUCCESS);
    std::vector<std::uint64_t> values;
    std::ranges::transform(answers, std::back_inserter(values), &PointerAnswer::value);
    CHECK(values == std::vector<std::uint64_t>{memory.bytes(), CU_MEMORYTYPE_DEVICE, 0,
                                               CU_MEMORYTYPE_DEVICE});
    const ListedAnswers on_host = ask_at_once(memory.start(), {CU_POINTER_ATTRIBUTE_HOST_POINTER});
    observe("asking the host pointer of device memory", on_host.result);
    observe("that pointer", in_a_word(on_host.answers.front()));
}

CLAIM("driver.pointer.list-takes-any-pointer",
      .says = "cuPointerGetAttributes succeeds for a pointer that CUDA does not know, and gives it "
              "no context and no type.",
      .sources = {reference("cuPointerGetAttributes")},
      .remark =
          "The next sentence of the text promises CUDA_ERROR_INVALID_CONTEXT for a pointer of no "
          "context with unified addressing. That is read as a pointer of some other context.")
{
    with_each_unknown_pointer([](CUdeviceptr address) {
        const auto [result, answers] =
            ask_at_once(address, {CU_POINTER_ATTRIBUTE_CONTEXT, CU_POINTER_ATTRIBUTE_MEMORY_TYPE});
        CHECK(result == CUDA_SUCCESS);
        CHECK(in_a_word(answers[0]) == "null");
        CHECK(in_a_word(answers[1]) == "null");
    });
}

CLAIM("driver.pointer.list-defaults-are-null",
      .says = "For a pointer that CUDA does not know, cuPointerGetAttributes sets every attribute "
              "to null.",
      .sources = {reference("cuPointerGetAttributes")},
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "The host pointer and the ordinal are not null. The start and the "
                                "size of the range are left unwritten, though the call succeeds.",
                  .seen = {{"CU_POINTER_ATTRIBUTE_HOST_POINTER", "not null"},
                           {"CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL", "not null"},
                           {"CU_POINTER_ATTRIBUTE_RANGE_START_ADDR", "unwritten"},
                           {"CU_POINTER_ATTRIBUTE_RANGE_SIZE", "unwritten"}}}})
{
    const CUdeviceptr freed = MemorySample{SampleKind::device}.start();
    for (const CUpointer_attribute which : listed) {
        variant(text(which), [&] {
            const auto [result, answers] = ask_at_once(freed, {which});
            CHECK(result == CUDA_SUCCESS);
            CHECK(in_a_word(answers.front()) == "null");
        });
    }
}
