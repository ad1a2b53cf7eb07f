#include "samples.hpp"

#include <cstdlib>
#include <fstream>

namespace {

Compilation library_of_variables()
{
    return library_for_all_gpus(R"(
__device__ int primes[3] = {2, 3, 5};
__constant__ short factor = 10;
__managed__ int shared_with_host[2] = {11, 13};
extern "C" __global__ void scale_prime(int* out) { *out = primes[0] * factor; }
extern "C" __global__ void add_managed(int* out)
{
    *out = shared_with_host[0] += shared_with_host[1];
})");
}

void compile_library_of_variables()
{
    library_of_variables();
}

using VariableGetter = cudaError_t (*)(void**, std::size_t*, cudaLibrary_t, const char*);

struct LibraryVariable {
    void* address = nullptr;
    std::size_t bytes = 0;
};

LibraryVariable variable_in(cudaLibrary_t library, VariableGetter get, const char* name)
{
    LibraryVariable variable;
    MUST(get(&variable.address, &variable.bytes, library, name));
    return variable;
}

void check_no_variable(cudaLibrary_t library, VariableGetter get, const char* name)
{
    LibraryVariable variable;
    CHECK_FAILS(get(&variable.address, &variable.bytes, library, name), cudaErrorSymbolNotFound);
}

void check_optional_outputs(VariableGetter get, const char* name, std::size_t size)
{
    const OwnedLibrary library = loaded_library(library_of_variables());
    LibraryVariable variable;
    variant("only the address", [&] {
        CHECK_SUCCEEDS(get(&variable.address, nullptr, library, name));
        CHECK(variable.address == variable_in(library, get, name).address);
    });
    variant("only the size", [&] {
        CHECK_SUCCEEDS(get(nullptr, &variable.bytes, library, name));
        CHECK(variable.bytes == size);
    });
    variant("neither", [&] { check_any_error(get(nullptr, nullptr, library, name)); });
}

} // namespace

CLAIM("libraries.global-variable",
      .says = "cudaLibraryGetGlobal gives the address and size of a variable that the library's "
              "kernels use.",
      .sources = {reference("cudaLibraryGetGlobal")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrManagedMemory) == 1},
      .compiles = compile_library_of_variables)
{
    const OwnedLibrary library = loaded_library(library_of_variables());
    const LibraryVariable primes = variable_in(library, cudaLibraryGetGlobal, "primes");
    const LibraryVariable factor = variable_in(library, cudaLibraryGetGlobal, "factor");
    CHECK(primes.bytes == 3 * sizeof(int));
    CHECK(factor.bytes == sizeof(short));

    std::array<int, 3> values{};
    MUST(cudaMemcpy(values.data(), primes.address, sizeof values, cudaMemcpyDefault));
    CHECK(values == std::array{2, 3, 5});
    MUST(cudaMemcpy(primes.address, &values[2], sizeof(int), cudaMemcpyDefault));
    CHECK(stored_by_library(library, "scale_prime") == 50);
}

CLAIM(
    "libraries.global-not-found",
    .says =
        "cudaLibraryGetGlobal fails with cudaErrorSymbolNotFound unless a variable has that name.",
    .sources = {reference("cudaLibraryGetGlobal")},
    .needs = {toolkit >= "12.8", attribute(cudaDevAttrManagedMemory) == 1},
    .compiles = compile_library_of_variables,
    .errata = {{.kind = ErratumKind::documentation,
                .cause = "kernel-as-global",
                .correction = "The name of one of the library's kernels fails with "
                              "cudaErrorInvalidValue. An unknown name gives the documented code.",
                .seen = {{"a kernel", "cudaErrorInvalidValue"}}}})
{
    const OwnedLibrary library = loaded_library(library_of_variables());
    variant("an unknown name", [&] { check_no_variable(library, cudaLibraryGetGlobal, "absent"); });
    variant("a kernel", [&] { check_no_variable(library, cudaLibraryGetGlobal, "scale_prime"); });
}

CLAIM("libraries.global-outputs-optional",
      .says = "cudaLibraryGetGlobal can do without its address or its size, but not without both.",
      .sources = {reference("cudaLibraryGetGlobal")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrManagedMemory) == 1},
      .compiles = compile_library_of_variables)
{
    check_optional_outputs(cudaLibraryGetGlobal, "primes", 3 * sizeof(int));
}

CLAIM("libraries.address-is-no-symbol",
      .says = "The address of a library's variable is not accepted as a symbol.",
      .sources = {reference("cudaLibraryGetGlobal"), reference("cudaGetSymbolSize")},
      .kind = Kind::own_process,
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrManagedMemory) == 1},
      .variables = one_queue(), .compiles = compile_library_of_variables,
      .errata =
          {{.when = {toolkit < "13.0"},
            .kind = ErratumKind::fault,
            .cause = "device-pointer-as-symbol",
            .correction =
                "cudaGetSymbolSize crashes the process when given a device pointer. Toolkit 13 "
                "returns cudaErrorInvalidSymbol, as the reference promises for what is no symbol.",
            .seen = {{"default", "SIGSEGV"}}}},
      .shares_gpu = true)
{
    // The call can crash, and a child can read no compilation but from a file.
    const ScratchFolder folder;
    const std::string file = folder.path() + "/library";
    std::ofstream{file, std::ios::binary} << library_of_variables().output;
    const ChildRun run = run_in_child({{"LIBRARY_FILE", file}}, [] {
        const char* const path = std::getenv("LIBRARY_FILE");
        const std::string image = whole_file(path != nullptr ? path : "");
        MUST(cudaSetDevice(0));
        OwnedLibrary library;
        MUST(load_library_into(library, image));
        const void* const address = variable_in(library, cudaLibraryGetGlobal, "primes").address;
        std::size_t bytes = 0;
        std::puts(describe(cleared(cudaGetSymbolSize(&bytes, address))).c_str());
    });
    CHECK(run.ending == "exit 0");
    if (run.ending == "exit 0") {
        REQUIRE(run.lines.size() == 1);
        observe("error", run.lines.front());
        CHECK(run.lines.front() != "cudaSuccess");
    }
}

CLAIM("libraries.managed-variable",
      .says = "cudaLibraryGetManaged gives the address and size of a managed variable, which the "
              "host and the library's kernels share.",
      .sources = {reference("cudaLibraryGetManaged")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrManagedMemory) == 1},
      .compiles = compile_library_of_variables)
{
    const OwnedLibrary library = loaded_library(library_of_variables());
    const LibraryVariable variable =
        variable_in(library, cudaLibraryGetManaged, "shared_with_host");
    CHECK(variable.bytes == 2 * sizeof(int));
    observe("memory type", memory_type_of(variable.address));

    int* const values = static_cast<int*>(variable.address);
    CHECK(values[0] == 11);
    values[1] = 100;
    CHECK(stored_by_library(library, "add_managed") == 111);
    CHECK(values[0] == 111);
}

CLAIM("libraries.managed-not-found",
      .says = "cudaLibraryGetManaged fails with cudaErrorSymbolNotFound unless a managed variable "
              "has that name.",
      .sources = {reference("cudaLibraryGetManaged")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrManagedMemory) == 1},
      .compiles = compile_library_of_variables)
{
    const OwnedLibrary library = loaded_library(library_of_variables());
    variant("an unknown name",
            [&] { check_no_variable(library, cudaLibraryGetManaged, "absent"); });
    variant("a variable that is not managed",
            [&] { check_no_variable(library, cudaLibraryGetManaged, "primes"); });
}

CLAIM("libraries.managed-outputs-optional",
      .says = "cudaLibraryGetManaged can do without its address or its size, but not without both.",
      .sources = {reference("cudaLibraryGetManaged")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrManagedMemory) == 1},
      .compiles = compile_library_of_variables)
{
    check_optional_outputs(cudaLibraryGetManaged, "shared_with_host", 2 * sizeof(int));
}

CLAIM("libraries.unload", .says = "cudaLibraryUnload takes a library's variables off the device.",
      .sources = {reference("cudaLibraryUnload")},
      .needs = {toolkit >= "12.8", attribute(cudaDevAttrManagedMemory) == 1},
      .remark = "The reference says only that the library is unloaded.",
      .compiles = compile_library_of_variables)
{
    OwnedLibrary library = loaded_library(library_of_variables());
    const void* const address = variable_in(library, cudaLibraryGetGlobal, "primes").address;
    REQUIRE(memory_type_of(address) == cudaMemoryTypeDevice);
    CHECK_SUCCEEDS(cudaLibraryUnload(library.release()));
    CHECK(memory_type_of(address) == cudaMemoryTypeUnregistered);
}
