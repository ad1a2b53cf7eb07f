#include "kit/declarations.hpp"

#include <doctest/doctest.h>

namespace cuconform::tests {
namespace {

using Declarations = std::map<std::string, std::string>;

TEST_CASE("a function is recorded with its types, under its macro's name too")
{
    const Declarations found = kit::declarations_in(R"(#define cuFill __WRAPPED(cuFill_v2)
static inline int swapped(int a) { return a; }
CUresult cuFill_v2(const void *to, unsigned int,
                   enum CUkind kind, int sizes[3]);
extern __attribute__((deprecated("old"))) const char* cudaName(void);
typedef void (*cudaCallback)(void* data);
int other(int a);)");
    CHECK(found == Declarations{{"cuFill", "(const void*, unsigned int, CUkind, int[3])"},
                                {"cuFill_v2", "(const void*, unsigned int, CUkind, int[3])"},
                                {"cudaName", "const char* (void)"}});
}

TEST_CASE("a struct is recorded field by field, without what is reserved")
{
    const Declarations found = kit::declarations_in(R"(enum cudaKind { cudaOne = 1 };
struct cudaBox { int x, y; union { struct { void *at; } linear; char reserved[8]; }; };
typedef struct CUpair_st { size_t size; } CUpair_v1;
typedef CUpair_v1 CUpair;
struct tm { int tm_sec; };)");
    CHECK(found == Declarations{{"CUpair.size", "size_t"},
                                {"cudaBox.linear.at", "void*"},
                                {"cudaBox.x", "int"},
                                {"cudaBox.y", "int"}});
}

} // namespace
} // namespace cuconform::tests
