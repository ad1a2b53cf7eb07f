#include "jit_samples.hpp"

namespace {

struct Log {
    CUjit_option buffer{};
    CUjit_option size{};
    std::string ptx{};
    std::string mentions{};
};

Log of_errors()
{
    return {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
            ptx_with_unknown_instruction(), "no_such_instruction"};
}

Log of_information()
{
    return {CU_JIT_INFO_LOG_BUFFER, CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES, store_7_as_ptx(), "store_7"};
}

/// Returns the size that the driver reports.
unsigned compile_with_log(const Log& log, char* buffer, std::size_t size, bool is_verbose = true)
{
    const JitCompiled compiled{log.ptx,
                               {{log.buffer, DriverJitOptions::at(buffer)},
                                {log.size, size},
                                {CU_JIT_LOG_VERBOSE, is_verbose ? 1U : 0U}}};
    evidence("the log", buffer);
    return compiled.options().output(log.size);
}

void check_is_written(const Log& log)
{
    std::array<char, 4000> buffer{};
    const unsigned filled = compile_with_log(log, buffer.data(), buffer.size());
    variant("the message", [&] { CHECK(find_in(buffer.data(), log.mentions) == log.mentions); });
    variant("its size", [&] {
        CHECK(filled >= std::strlen(buffer.data()));
        CHECK(filled <= std::strlen(buffer.data()) + 1);
    });
}

void check_is_capped(const Log& log)
{
    constexpr std::size_t size = 10;
    std::string buffer(100, '#');
    CHECK(compile_with_log(log, buffer.data(), size) <= size);
    CHECK(std::strlen(buffer.c_str()) == size - 1);
    CHECK(buffer.substr(size) == std::string(100 - size, '#'));
}

} // namespace

TABLE(.sources = {reference("cuModuleLoadDataEx"), reference_type("CUjit_option")});
ROW("driver.jit.error-log", check_is_written(of_errors()),
    .says = "cuModuleLoadDataEx writes the compiler's errors into CU_JIT_ERROR_LOG_BUFFER, and "
            "reports how much it wrote.",
    .remark = "The size may or may not count the terminator.");
ROW("driver.jit.error-log-is-capped", check_is_capped(of_errors()),
    .says = "cuModuleLoadDataEx cuts the log of errors to the size of its buffer, terminator "
            "included.");
ROW("driver.jit.information-log", check_is_written(of_information()),
    .says = "cuModuleLoadDataEx writes what a verbose compiler says into CU_JIT_INFO_LOG_BUFFER, "
            "and reports how much it wrote.",
    .variables = without_jit_cache(), .remark = "The size may or may not count the terminator.",
    .thorough = true);
ROW("driver.jit.information-log-is-capped", check_is_capped(of_information()),
    .says = "cuModuleLoadDataEx cuts the log of information to the size of its buffer, terminator "
            "included.",
    .variables = without_jit_cache(), .thorough = true);

CLAIM("driver.jit.verbose-log",
      .says = "With CU_JIT_LOG_VERBOSE, cuModuleLoadDataEx logs more than without it.",
      .sources = {reference("cuModuleLoadDataEx"), reference_type("CU_JIT_LOG_VERBOSE")},
      .variables = without_jit_cache(), .thorough = true)
{
    std::array<char, 4000> quiet{};
    std::array<char, 4000> verbose{};
    compile_with_log(of_information(), quiet.data(), quiet.size(), false);
    compile_with_log(of_information(), verbose.data(), verbose.size(), true);
    const bool says_more = std::strlen(verbose.data()) > std::strlen(quiet.data());
    CHECK(says_more);
    CHECK(find_in(verbose.data(), "store_7") == "store_7");
}

CLAIM("driver.jit.wall-time",
      .says = "cuModuleLoadDataEx replaces the value of CU_JIT_WALL_TIME with the milliseconds "
              "that it spent compiling, as a float.",
      .sources = {reference("cuModuleLoadDataEx"), reference_type("CU_JIT_WALL_TIME")},
      .variables = without_jit_cache(),
      .remark =
          "The time must lie between a hundredth of the whole call's, and that plus a millisecond.",
      .thorough = true)
{
    require_ptx_compiler_in_driver();
    const auto start = std::chrono::steady_clock::now();
    const JitCompiled compiled{ptx_with_many_registers(), {{CU_JIT_WALL_TIME, 0}}};
    const std::chrono::duration<float, std::milli> whole = std::chrono::steady_clock::now() - start;
    const auto reported = compiled.options().output<float>(CU_JIT_WALL_TIME);
    evidence("milliseconds", text(reported, " of ", whole.count()));
    CHECK(compiled.stored() == 7);
    const bool is_plausible = reported > whole.count() / 100 && reported <= whole.count() + 1;
    CHECK(is_plausible);
}
