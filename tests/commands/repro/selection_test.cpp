#include "commands/repro/generated.hpp"
#include "commands/repro/listing.hpp"
#include "support/records.hpp"

namespace cuconform::tests {
namespace {

using KitFiles = std::map<std::string, std::string>;

/// What is left of the files for code that includes a.hpp.
std::string left_for(const std::string& code, const KitFiles& files)
{
    repro::Selection selection{files};
    selection.reach_from(repro::mentions_in(repro::tokens_of(code)), {"a.hpp"});
    if (files.contains("kit/enum_names.cpp")) {
        repro::keep_enum_names(selection, code);
    }
    return repro::listing_of(selection, selection.files_in_use());
}

TEST_CASE("a declaration's name is found behind whatever leads it")
{
    const std::map<std::string, std::string> names{
        {"std::function<void(int)> made();", "made"},
        {"[[nodiscard]] const int* Gate::slot() const {}", "slot"},
        {"Gate::~Gate() {}", "Gate"},
        {"Gate& Gate::operator=(Gate&&) {}", "operator"},
        {"template <class A = B<int>> requires x::y<A> && (z(1) || w) A run(A);", "run"},
        {"__global__ void __launch_bounds__(32) kernel() {}", "kernel"},
        {"inline constexpr void (*pointer)() = nullptr;", "pointer"},
        {"constexpr std::array sizes{1, 2};", "sizes"},
        {"enum class Space : char { device };", "Space"},
        {"using model::Kind;", "Kind"},
        {"#define MUST(call) call", "MUST"},
        {"enum Unscoped { one };", ""},
        {"using namespace std;", ""},
        {"static_assert(fits(1));", ""}};
    for (const auto& each : names) {
        CHECK(repro::declarator_of(repro::tokens_of(each.first)).name == each.second);
    }
}

TEST_CASE("a reproducer keeps what a name can mean where it stands")
{
    const KitFiles files{{"a.hpp", "namespace kit {\n"
                                   "int used(); // NOLINT\n"
                                   "int count();\n"
                                   "int field();\n"
                                   "} // namespace kit\n"},
                         {"a.cpp", "#include \"a.hpp\"\n"
                                   "namespace kit {\n"
                                   "namespace {\n"
                                   "int helper() { return std::count(x.field, \"// }\"); }\n"
                                   "} // namespace\n"
                                   "int used() { return helper(); }\n"
                                   "int count() { return 1; }\n"
                                   "} // namespace kit\n"},
                         {"b.cpp", "namespace kit {\nnamespace {\nint helper();\n}\n}\n"}};
    CHECK(left_for("used(); // count()", files) ==
          "namespace kit {\nint used();\n\nnamespace {\n"
          "int helper() { return std::count(x.field, \"// }\"); }\n}\n"
          "int used() { return helper(); }\n}\n");
    CHECK(left_for("helper();", files).empty());
    CHECK(left_for("CLAIM(\"a.b\", .says = \"\", .compiles = used)\n{\n}\n", files).empty());
    CHECK(left_for("ROW(\"a.b\", other(), .says = \"\", .compiles = used);", files).empty());
    CHECK_HAS(left_for("ROW(\"a.b\", used(), .says = \"\");", files), "helper");
    CHECK_HAS(left_for("auto mine() -> field;", files), "field");
}

TEST_CASE("a reproducer's class loses only the functions that nothing can call")
{
    const KitFiles files{{"a.hpp", "class Box {\n"
                                   "public:\n"
                                   "    Box()\n"
                                   "        : size_{1}\n"
                                   "    {\n"
                                   "    }\n"
                                   "    ~Box();\n"
                                   "    operator int() const;\n"
                                   "    virtual void hook();\n"
                                   "    int* begin();\n"
                                   "    void open();\n"
                                   "    void shake();\n"
                                   "private:\n"
                                   "    int size_;\n"
                                   "    void (*unread_)();\n"
                                   "};\n"},
                         {"a.cpp", "#include \"a.hpp\"\n"
                                   "Box::~Box() {}\n"
                                   "void Box::hook() {}\n"
                                   "void Box::open() {}\n"
                                   "void Box::shake() {}\n"}};
    const std::string left = left_for("Box{}.open();", files);
    for (const char* kept : {"size_{1}\n    {\n    }\n", "operator int", "begin", "unread_)();\n};",
                             "Box::~Box", "Box::hook", "Box::open"}) {
        CHECK_HAS(left, kept);
    }
    CHECK_LACKS(left, "shake");
    CHECK(left_for("other.open();", files).empty());
}

TEST_CASE("a reproducer keeps the overloads that a template finds by type")
{
    const KitFiles files{{"a.hpp", "struct Near {};\n"
                                   "struct Far {};\n"
                                   "Text to_string(Near);\n"
                                   "Text to_string(Far);\n"
                                   "bool operator==(int, Near);\n"},
                         {"a.cpp", "#include \"a.hpp\"\n"
                                   "Text to_string(Near value) {}\n"
                                   "Text to_string(Far value) {}\n"}};
    CHECK(left_for("Near value;", files) == "struct Near {};\nText to_string(Near);\n"
                                            "bool operator==(int, Near);\n"
                                            "Text to_string(Near value) {}\n");
}

TEST_CASE("a reproducer keeps the conditions and macros around what it keeps")
{
    const KitFiles files{{"a.hpp", "#if OLD\nint one();\nint two();\n#else\nint one(int);\n"
                                   "int three();\n#endif\n"
                                   "#define TWO() \\\n    two()\n"}};
    CHECK(left_for("one();", files) == "#if OLD\nint one();\n#else\nint one(int);\n#endif\n");
    CHECK(left_for("three();", files) == "#if OLD\n#else\nint three();\n#endif\n");
    CHECK(left_for("TWO();", files) ==
          "#if OLD\nint two();\n#endif\n\n#define TWO() \\\n    two()\n");
}

TEST_CASE("a reproducer has the names of the enums that it can meet")
{
    const KitFiles files{
        {"a.hpp", "Names enumerators(cudaA);\nNames enumerators(cudaError);\ncudaA kind_of();\n"},
        {"kit/enum_names.cpp", "Names enumerators(cudaA) { return {cudaAOne}; }\n"
                               "Names enumerators(cudaError) { return {cudaSuccess}; }\n"}};
    CHECK(left_for("x == cudaSuccess", files).empty());
    CHECK_HAS(left_for("enumerators(cudaSuccess)", files), "{cudaSuccess}");
    for (const char* code : {"x == cudaAOne", "text(x) == \"is cudaAOne\"", "kind_of()"}) {
        CHECK_HAS(left_for(code, files), "enumerators(cudaA);");
        CHECK_HAS(left_for(code, files), "{cudaAOne}");
        CHECK_LACKS(left_for(code, files), "cudaError");
    }
}

} // namespace
} // namespace cuconform::tests
