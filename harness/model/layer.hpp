#pragma once

#include <string>
#include <string_view>
#include <vector>

// What `prove` and the layer of mutants say to each other. They use files, so that a claim's child
// processes hear the order too, and so that the trace outlives a crash.
namespace cuconform::model::layer {

// In a suite's folder.
inline constexpr const char* library_file = "libmutants.so";
inline constexpr const char* api_file = "api.json";

/// Names the folder that holds the next two files.
inline constexpr const char* folder_variable = "CUCONFORM_PROVE";

/// Two lines: a function and its mutation, or an empty line and a control to change. Each further
/// line names a variant to skip.
inline constexpr const char* order_file = "order";

/// A line per event, each beginning with one of the words below.
inline constexpr const char* trace_file = "trace";
inline constexpr const char* ready_word = "ready";
inline constexpr const char* call_word = "call";       ///< then the function, and any code
inline constexpr const char* control_word = "control"; ///< then its text
inline constexpr const char* fault_word = "fault";

/// The driver API's functions are named like cuMemAlloc, and the runtime's like cudaMalloc.
constexpr bool is_driver_function(std::string_view name)
{
    return name.starts_with("cu") && !name.starts_with("cuda");
}

struct Mutation {
    std::string name{};
    bool needs_error{}; ///< it leaves a call that succeeds as it is
    std::string area{}; ///< if it is tried against only this area's claims, which get no other
};

struct Function {
    std::string name{};
    std::vector<std::string> codes{};
    std::vector<Mutation> mutations{};
};

/// The functions that a toolkit's headers document, of both APIs.
struct Api {
    std::vector<Function> functions{};
};

} // namespace cuconform::model::layer
