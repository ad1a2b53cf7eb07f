#include "kit/kit.hpp"

namespace {

/// Puts __managed__ where `@` stands; the control puts nothing there. Where the qualifier makes no
/// sense nvcc may only warn that it ignores it, so warnings count as rejections.
Nvcc as_managed(const std::string& code, const std::string& diagnostic)
{
    return try_compiling({.code = code,
                          .construct = "__managed__",
                          .control = "",
                          .diagnostic = diagnostic,
                          .flags = {"-c", "-std=c++14", "--Werror=all-warnings"}});
}

} // namespace

CLAIM("managed.default-attach-global", .says = "cudaMallocManaged attaches globally by default.",
      .sources = {tutorial::basics("cudaMallocManaged()")}, .kind = Kind::compile,
      .remark = "The default is a default argument, so it is read from the preprocessed header.")
{
    const std::string header =
        compile("#include <cuda_runtime_api.h>\nglobal is cudaMemAttachGlobal",
                {"-E", "-Xcompiler=-P"}, "snippet.cpp")
            .output;
    const std::string global = find_in(header, R"(global is (\w+))");
    REQUIRE(global.starts_with("0x"));
    const std::string function = CONTROL("cudaMallocManaged", "cudaStreamAttachMemAsync");
    CHECK(find_in(header, function + R"(\([^)]*flags = (\w+)\))") == global);
}

CLAIM("managed.address-not-constant",
      .says = "The address of a __managed__ variable is not a constant expression.",
      .sources = {tutorial::basics("变量类型限定符")}, .kind = Kind::compile)
{
    CHECK(as_managed("@ int x;\nvoid host() { constexpr int* address = &x; *address = 1; }",
                     "must have a constant value") == Nvcc::rejects);
}

CLAIM("managed.not-const", .says = "A __managed__ variable cannot be const.",
      .sources = {tutorial::basics("变量类型限定符")}, .kind = Kind::compile)
{
    CHECK(as_managed("@ const int x = 1;\nint host() { return x; }", "const qualified type") ==
          Nvcc::rejects);
}

CLAIM("managed.not-reference", .says = "A __managed__ variable cannot be a reference.",
      .sources = {tutorial::basics("变量类型限定符")}, .kind = Kind::compile)
{
    CHECK(as_managed("int target;\n@ int& x = target;", "reference type") == Nvcc::rejects);
}

CLAIM("managed.not-local", .says = "A statically allocated local variable cannot be __managed__.",
      .sources = {tutorial::basics("统一内存机制下的__managed__变量")}, .kind = Kind::compile,
      .remark = "The tutorial sets statically allocated against allocated by cudaMallocManaged, so "
                "it covers automatic and static locals alike.",
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "A static local variable of a kernel or a __device__ function may "
                                "be __managed__.",
                  .seen = {{"static, in a kernel", "accepted"}}}})
{
    const auto check_local = [](const std::string& opening) {
        CHECK(as_managed(opening + " @ int x = 1; *out = ++x; }", "not allowed inside") ==
              Nvcc::rejects);
    };
    variant("automatic, in a host function", [&] { check_local("void host(int* out) {"); });
    variant("static, in a host function", [&] { check_local("void host(int* out) { static"); });
    variant("automatic, in a kernel", [&] { check_local("__global__ void kernel(int* out) {"); });
    variant("static, in a kernel",
            [&] { check_local("__global__ void kernel(int* out) { static"); });
}

CLAIM("managed.not-parameter", .says = "A function parameter cannot be __managed__.",
      .sources = {tutorial::basics("统一内存机制下的__managed__变量")}, .kind = Kind::compile,
      .remark = "By default nvcc only warns, and ignores the qualifier.")
{
    CHECK(as_managed("__global__ void kernel(@ int x, int* out) { *out = x; }",
                     "does not apply here") == Nvcc::rejects);
}

CLAIM("managed.not-register", .says = "A register variable cannot be __managed__.",
      .sources = {tutorial::basics("统一内存机制下的__managed__变量")}, .kind = Kind::compile)
{
    CHECK(as_managed("__global__ void kernel(int* out) { register @ int x = 1; *out = x; }",
                     "not allowed inside") == Nvcc::rejects);
}

CLAIM("managed.not-malloc", .says = "Memory from malloc or new cannot be cast to __managed__.",
      .sources = {tutorial::basics("统一内存机制下的__managed__变量")}, .kind = Kind::compile,
      .remark = "By default nvcc only warns, and ignores the qualifier.")
{
    for (const char* allocation : {"malloc(4)", "new int"}) {
        variant(allocation, [&] {
            CHECK(as_managed(text("int* host() { return (@ int*)", allocation, "; }"),
                             "does not apply here") == Nvcc::rejects);
        });
    }
}
