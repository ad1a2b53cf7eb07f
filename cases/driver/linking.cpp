#include "link_samples.hpp"

#include <elf.h>

namespace {

const char* const caller_source = R"(extern "C" __device__ int seven();
extern "C" __global__ void store_7(int* out) { *out = seven(); })";
const char* const callee_source = R"(extern "C" __device__ int seven() { return 7; })";

std::string relocatable(const char* source)
{
    return library_for_all_gpus(source, {"-rdc=true"}).output;
}

std::string callee_for_sm_90(const char* kind_of_output)
{
    return compile(callee_source, {kind_of_output, "-rdc=true", "-arch=sm_90"}).output;
}

/// With no PTX for the linker to fall back on.
std::string caller_for_sm_80(const char* kind_of_output)
{
    return compile(caller_source,
                   {kind_of_output, "-rdc=true", "-gencode=arch=compute_80,code=sm_80"})
        .output;
}

void build_caller_for_sm_80()
{
    caller_for_sm_80("-fatbin");
    caller_for_sm_80("-cubin");
}

void build_inputs()
{
    relocatable(caller_source);
    relocatable(callee_source);
    for (const char* const kind : {"-cubin", "-c", "-lib"}) {
        callee_for_sm_90(kind);
    }
}

/// The linker takes only machine code for the very GPU, from a toolkit that is not newer than it.
void require_linkable_machine_code()
{
    unsupported_unless(std::ranges::count(toolkit_architectures(), gpu_architecture()) > 0,
                       "a toolkit that knows this GPU");
    unsupported_unless(OUTPUT_OF(int, cuDriverGetVersion(&out)) >= CUDA_VERSION,
                       "a driver as new as the toolkit");
}

void check_links_ptx(LinkInputIn from)
{
    PendingLink link;
    CHECK_SUCCEEDS(link.add(CU_JIT_INPUT_PTX, ptx_that_calls_seven(), from));
    CHECK_SUCCEEDS(link.add(CU_JIT_INPUT_PTX, ptx_that_defines_seven(), from));
    link.wipe_inputs();
    CHECK(link.stored() == 7);
}

void check_links_machine_code(LinkInputIn from)
{
    require_linkable_machine_code();
    const auto check_with = [&](CUjitInputType type, const std::string& callee) {
        PendingLink link;
        CHECK_SUCCEEDS(link.add(CU_JIT_INPUT_FATBINARY, relocatable(caller_source), from));
        CHECK_SUCCEEDS(link.add(type, callee, from));
        CHECK(link.stored() == 7);
    };
    const auto check_for_sm_90 = [&](CUjitInputType type, const char* kind_of_output) {
        unsupported_unless(gpu_architecture() == 90, "compute capability 9.0");
        check_with(type, callee_for_sm_90(kind_of_output));
    };
    variant("a fat binary",
            [&] { check_with(CU_JIT_INPUT_FATBINARY, relocatable(callee_source)); });
    variant("PTX", [&] { check_with(CU_JIT_INPUT_PTX, ptx_that_defines_seven()); });
    variant("a cubin", [&] { check_for_sm_90(CU_JIT_INPUT_CUBIN, "-cubin"); });
    variant("a host object", [&] { check_for_sm_90(CU_JIT_INPUT_OBJECT, "-c"); });
    variant("an archive", [&] { check_for_sm_90(CU_JIT_INPUT_LIBRARY, "-lib"); });
}

} // namespace

TABLE(.sources = {reference("cuLinkAddData")});
ROW("driver.link.ptx-from-memory", check_links_ptx(LinkInputIn::memory),
    .says = "PTX given to cuLinkAddData, which may then be overwritten, can call a function in "
            "another input once cuLinkComplete has linked them.",
    .sources = {reference("cuLinkCreate"), reference("cuLinkComplete")});
ROW("driver.link.machine-code-from-memory", check_links_machine_code(LinkInputIn::memory),
    .says = "cuLinkAddData takes relocatable code as a fat binary, PTX, a cubin, a host object or "
            "an archive.",
    .sources = {reference_type("CUjitInputType")}, .compiles = build_inputs, .thorough = true);

TABLE(.sources = {reference("cuLinkAddFile")});
ROW("driver.link.ptx-from-files", check_links_ptx(LinkInputIn::file),
    .says = "PTX in a file given to cuLinkAddFile, which may then be removed, is linked with the "
            "other inputs.");
ROW("driver.link.machine-code-from-files", check_links_machine_code(LinkInputIn::file),
    .says = "cuLinkAddFile takes relocatable code as a fat binary, PTX, a cubin, a host object or "
            "an archive, and has no more need of the file.",
    .sources = {reference_type("CUjitInputType")}, .compiles = build_inputs, .thorough = true);

CLAIM("driver.link.machine-code-is-copied",
      .says = "Machine code may be overwritten once cuLinkAddData has returned, and the link still "
              "gives the same cubin.",
      .sources = {reference("cuLinkAddData")}, .variables = one_queue(),
      .remark = "The cubin is not run, since wiped code could fault the GPU.",
      .compiles = build_inputs, .thorough = true)
{
    require_linkable_machine_code();
    const auto check_with = [](CUjitInputType type, const std::string& callee) {
        const auto linked = [&](bool wipes) {
            PendingLink link;
            CHECK_SUCCEEDS(link.add(CU_JIT_INPUT_FATBINARY, relocatable(caller_source)));
            CHECK_SUCCEEDS(link.add(type, callee));
            if (wipes) {
                link.wipe_inputs();
            }
            CHECK_SUCCEEDS(link.complete());
            return std::string{link.cubin()};
        };
        const std::string unwiped = linked(false);
        const bool has_kernel = unwiped.find("store_7") != std::string::npos;
        CHECK(has_kernel);
        CHECK(mismatches(linked(true), unwiped) == 0);
    };
    variant("a fat binary",
            [&] { check_with(CU_JIT_INPUT_FATBINARY, relocatable(callee_source)); });
    variant("a cubin", [&] {
        unsupported_unless(gpu_architecture() == 90, "compute capability 9.0");
        check_with(CU_JIT_INPUT_CUBIN, callee_for_sm_90("-cubin"));
    });
}

CLAIM("driver.link.missing-file",
      .says = "cuLinkAddFile returns CUDA_ERROR_FILE_NOT_FOUND for a file that does not exist.",
      .sources = {reference("cuLinkAddFile"), reference_type("CUDA_ERROR_FILE_NOT_FOUND")})
{
    const PendingLink link;
    CHECK_FAILS(cuLinkAddFile(link.state(), CU_JIT_INPUT_PTX, "/proc/self/no-such-input.ptx", 0,
                              nullptr, nullptr),
                CUDA_ERROR_FILE_NOT_FOUND);
}

CLAIM("driver.link.unusable-input",
      .says = "cuLinkAddData tells invalid PTX, PTX that is too new, and machine code for another "
              "GPU apart by its error.",
      .sources = {reference("cuLinkAddData"), reference_type("CUresult")},
      .compiles = build_caller_for_sm_80,
      .errata = {{.kind = ErratumKind::implied,
                  .correction = "The reference only lists the code. A cubin for another GPU gets "
                                "it, but a fat binary with nothing for this GPU is accepted.",
                  .seen = {{"a fat binary for another GPU", "CUDA_SUCCESS"}}}},
      .thorough = true)
{
    variant("invalid PTX", [] {
        CHECK_FAILS(PendingLink{}.add(CU_JIT_INPUT_PTX, ptx_with_unknown_instruction()),
                    CUDA_ERROR_INVALID_PTX);
    });
    variant("too new", [] {
        CHECK_FAILS(PendingLink{}.add(CU_JIT_INPUT_PTX, ptx_from_the_future()),
                    CUDA_ERROR_UNSUPPORTED_PTX_VERSION);
    });
    variant("a fat binary for another GPU", [] {
        unsupported_unless(gpu_architecture() / 10 != 8, "a GPU that cannot run code for sm_80");
        CHECK_FAILS(PendingLink{}.add(CU_JIT_INPUT_FATBINARY, caller_for_sm_80("-fatbin")),
                    CUDA_ERROR_NO_BINARY_FOR_GPU);
    });
    variant("a cubin for another GPU", [] {
        unsupported_unless(gpu_architecture() / 10 != 8, "a GPU that cannot run code for sm_80");
        CHECK_FAILS(PendingLink{}.add(CU_JIT_INPUT_CUBIN, caller_for_sm_80("-cubin")),
                    CUDA_ERROR_NO_BINARY_FOR_GPU);
    });
}

CLAIM("driver.link.undefined-function",
      .says = "cuLinkComplete fails if no input defines a function that is called, and the log "
              "names the input as cuLinkAddData did.",
      .sources = {reference("cuLinkComplete"), reference("cuLinkAddData")},
      .kind = Kind::own_process, .variables = one_queue(),
      .remark = "It has its own process, since libcuda 580 returned success after other links in a "
                "shared one. Which of them causes that is not known.",
      .thorough = true)
{
    std::array<char, 2000> log{};
    PendingLink link{{{CU_JIT_ERROR_LOG_BUFFER, DriverJitOptions::at(log.data())},
                      {CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, log.size()}}};
    CHECK_SUCCEEDS(link.add(CU_JIT_INPUT_PTX, ptx_that_calls_seven()));
    check_any_error(link.complete());
    evidence("the log", log.data());
    variant("the function", [&] { CHECK(find_in(log.data(), "seven") == "seven"); });
    variant("the input", [&] { CHECK(find_in(log.data(), "my_input") == "my_input"); });
}

CLAIM("driver.link.cubin-and-size",
      .says = "cuLinkComplete gives a 64-bit cubin, and a size that covers it.",
      .sources = {reference("cuLinkComplete")},
      .remark = "A cubin is an ELF file, whose header says where its tables end.", .thorough = true)
{
    PendingLink link;
    MUST(link.add(CU_JIT_INPUT_PTX, store_7_as_ptx()));
    CHECK_SUCCEEDS(link.complete());
    const std::string_view cubin = link.cubin();
    Elf64_Ehdr header{};
    std::memcpy(&header, std::string{cubin}.c_str(), std::min(sizeof header, cubin.size()));
    CHECK(cubin.starts_with(ELFMAG));
    CHECK(int{header.e_ident[EI_CLASS]} == ELFCLASS64);
    CHECK(cubin.size() >= header.e_shoff + (std::size_t{header.e_shnum} * header.e_shentsize));
    CHECK(cubin.size() >= header.e_phoff + (std::size_t{header.e_phnum} * header.e_phentsize));
}

CLAIM("driver.link.size-is-optional",
      .says = "cuLinkComplete gives the cubin also when it has nowhere to put its size.",
      .sources = {reference("cuLinkComplete")}, .variables = one_queue(), .thorough = true)
{
    PendingLink link;
    MUST(link.add(CU_JIT_INPUT_PTX, store_7_as_ptx()));
    void* cubin = nullptr;
    CHECK_SUCCEEDS(cuLinkComplete(link.state(), &cubin, nullptr));
    CHECK(cubin != nullptr);
    if (cubin != nullptr) {
        OwnedModule module;
        CHECK_SUCCEEDS(cuModuleLoadData(module.put(), cubin));
        CHECK(stored_by_sample(sample_entry(module)) == 7);
    }
}

CLAIM("driver.link.destroy",
      .says = "cuLinkDestroy frees the link's memory, and a module that was loaded from its cubin "
              "still works.",
      .sources = {reference("cuLinkDestroy")},
      .remark = "Judged by the heap in use, which must fall.")
{
    PendingLink link;
    MUST(link.add(CU_JIT_INPUT_PTX, store_7_as_ptx()));
    const OwnedModule module = link.loaded();
    const double before = host_heap_in_use();
    const CUresult result = link.destroy();
    const bool has_fallen = host_heap_in_use() < before;
    CHECK(result == CUDA_SUCCESS);
    CHECK(has_fallen);
    CHECK(stored_by_sample(sample_entry(module)) == 7);
}
