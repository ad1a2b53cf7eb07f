#pragma once

#include "kit/conditions.hpp"
#include "kit/ptx/choices.hpp"
#include "kit/setting.hpp"
#include "model/claim.hpp"

#include <functional>

namespace cuconform::kit {

using model::ErratumKind;
using model::Kind;

/// The fields of CLAIM, TABLE and ROW, in the order in which they are written.
struct Declaration {
    /// The statement as its source makes it, in our own words.
    std::string says{};
    std::vector<model::Source> sources{};
    /// The runtime functions that it is about, beyond those that `reference` cites.
    std::vector<std::string> about{};
    Kind kind = Kind::shared_context;
    /// Unless all are met the claim is unsupported, and is not run.
    std::vector<model::Condition> needs{};
    /// Environment variables for the experiment, which then gets a process of its own.
    model::Variables variables{};
    /// For the reader: how a vague word was read, or what hardware the author had.
    std::string remark{};
    /// For a GPU claim that calls `compile`: makes the same calls, at build time.
    void (*compiles)() = nullptr;
    std::vector<model::Erratum> errata{};
    /// Part of `run --quick`: a sick node would fail it, and it takes little time.
    bool quick{};
    /// Only for `run --thorough`: it takes seconds, or much of the host's memory.
    bool thorough{};
    /// It may run beside other such claims: nothing that it checks depends on time, or on the GPU's
    /// free memory.
    bool shares_gpu{};
};

struct Case {
    model::Claim claim{};
    Setting setting{};
    std::function<void()> body{};
    void (*at_build_time)(){};
};

const std::vector<Case>& all_cases();

/// The erratum of a family in kit/ptx/families.cpp, for the versions of the compiler that have it.
model::Erratum wrong_code(PtxCompiler compiler, const std::string& family_name,
                          std::string correction);

namespace detail {

bool add_case(const char* id, Declaration declaration, const char* file, int line, void (*body)(),
              void (*kernel)());
bool begin_table(Declaration shared, const char* file);

/// A row's fields, with those of the file's latest table.
Declaration in_table(Declaration row, const char* file);

/// Stands for each experiment of a file that this toolkit cannot compile.
void not_compiled();

} // namespace detail
} // namespace cuconform::kit

#define CUCONFORM_JOIN_(left, right) left##right
#define CUCONFORM_JOIN(left, right) CUCONFORM_JOIN_(left, right)
#define CUCONFORM_CLAIM(body, id, ...)                                                             \
    static void body();                                                                            \
    [[maybe_unused]] static const bool CUCONFORM_JOIN(body, _added) =                              \
        ::cuconform::kit::detail::add_case(id, {__VA_ARGS__}, __FILE__, __LINE__, body,            \
                                           ::cuconform::kit::detail::kernel_of_file);              \
    static void body()

/// Declares a claim: its id, then the fields of Declaration. The experiment follows as a block.
#define CLAIM(id, ...) CUCONFORM_CLAIM(CUCONFORM_JOIN(claim_, __COUNTER__), id, __VA_ARGS__)

/// Begins a table: the fields of Declaration that the rows below it share.
#define TABLE(...)                                                                                 \
    [[maybe_unused]] static const bool CUCONFORM_JOIN(table_, __LINE__) =                          \
        ::cuconform::kit::detail::begin_table({__VA_ARGS__}, __FILE__)

// A device lambda's type is named after the function around it, so that name must be the same in
// each of nvcc's passes. The line is; a counter need not be.
#define CUCONFORM_ROW(body, id, call, ...)                                                         \
    static void body()                                                                             \
    {                                                                                              \
        call;                                                                                      \
    }                                                                                              \
    [[maybe_unused]] static const bool CUCONFORM_JOIN(body, _added) =                              \
        ::cuconform::kit::detail::add_case(                                                        \
            id, ::cuconform::kit::detail::in_table({__VA_ARGS__}, __FILE__), __FILE__, __LINE__,   \
            body, ::cuconform::kit::detail::kernel_of_file)

/// Declares a claim as a row of the table above it: its id, its experiment as one call, then its
/// own fields, from `.says` on.
#define ROW(id, call, ...) CUCONFORM_ROW(CUCONFORM_JOIN(row_, __LINE__), id, (call), __VA_ARGS__)
