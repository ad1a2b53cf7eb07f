#include "core_dumps.hpp"

#include <unistd.h>

namespace {

constexpr const CoreDumpScope& context = core_dumps_of_context;
constexpr const CoreDumpScope& process = core_dumps_of_process;

void check_keeps_switch(const CoreDumpScope& scope, CUcoredumpSettings which, bool first)
{
    for (const bool value : {first, !first}) {
        const CUresult result = scope.set(which, value);
        unsupported_unless(result != CUDA_ERROR_NOT_SUPPORTED, "core dumps");
        CHECK(result == CUDA_SUCCESS);
        CHECK(scope.is_on(which) == int{value});
    }
}

/// Leaves the report without the host's name.
void check_default_path(const CoreDumpScope& scope, CUcoredumpSettings which, const char* start)
{
    std::array<char, 256> host{};
    REQUIRE(gethostname(host.data(), host.size() - 1) == 0);
    const std::string path = scope.path(which);
    const bool is_the_default = path == text(start, host.data(), ".", getpid());
    CHECK(is_the_default);
    observe("it is empty", path.empty());
}

} // namespace

CLAIM("driver.core-dump.sizes",
      .says =
          "Given no value, each function that gets or sets a core dump attribute gives the size "
          "that the attribute takes.",
      .sources = {reference("cuCoredumpGetAttribute"), reference("cuCoredumpGetAttributeGlobal"),
                  reference("cuCoredumpSetAttribute"), reference("cuCoredumpSetAttributeGlobal")},
      .remark = "A switch is a bool, and a path has up to 1023 characters and a terminator.")
{
    const auto check_sizes = [](CoreDumpScope::Access access) {
        const auto size_of = [&](CUcoredumpSettings which) {
            std::size_t size = 7;
            CHECK_SUCCEEDS(access(which, nullptr, &size));
            return size;
        };
        CHECK(size_of(CU_COREDUMP_LIGHTWEIGHT) == sizeof(bool));
        CHECK(size_of(CU_COREDUMP_FILE) == 1024U);
    };
    with_each_core_dump_scope([&](const CoreDumpScope& scope) {
        variant("getting", [&] { check_sizes(scope.getter); });
        variant("setting", [&] { check_sizes(scope.setter); });
    });
}

CLAIM("driver.core-dump.default-switches",
      .says = "By default cuCoredumpGetAttribute and cuCoredumpGetAttributeGlobal report that no "
              "dump is enabled, and that one would be whole and also dump the host.",
      .sources = {reference("cuCoredumpGetAttribute"), reference("cuCoredumpGetAttributeGlobal")},
      .errata = {{.kind = ErratumKind::documentation,
                  .correction = "cuCoredumpGetAttribute lists CU_COREDUMP_ENABLE_USER_TRIGGER, but "
                                "refuses it. Ask cuCoredumpGetAttributeGlobal.",
                  .seen = {{"the context", "CUDA_ERROR_INVALID_VALUE, 2"}}}})
{
    with_each_core_dump_scope([](const CoreDumpScope& scope) {
        CHECK(scope.is_on(CU_COREDUMP_ENABLE_ON_EXCEPTION) == 0);
        CHECK(scope.is_on(CU_COREDUMP_TRIGGER_HOST) == 1);
        CHECK(scope.is_on(CU_COREDUMP_LIGHTWEIGHT) == 0);
        CHECK(scope.is_on(CU_COREDUMP_ENABLE_USER_TRIGGER) == 0);
    });
}

CLAIM("driver.core-dump.default-paths",
      .says = "By default cuCoredumpGetAttribute and cuCoredumpGetAttributeGlobal give "
              "core.cuda.HOSTNAME.PID as the file, and corepipe.cuda.HOSTNAME.PID as the pipe.",
      .sources = {reference("cuCoredumpGetAttribute"), reference("cuCoredumpGetAttributeGlobal")},
      .errata = {
          {.kind = ErratumKind::documentation,
           .correction = "A path that was never set reads back as an empty string. "
                         "cuCoredumpGetAttribute refuses CU_COREDUMP_PIPE, though it lists it.",
           .seen = {{"the context, the file", "false"},
                    {"the context, the pipe", "CUDA_ERROR_INVALID_VALUE, false"},
                    {"the process, the file", "false"},
                    {"the process, the pipe", "false"}}}})
{
    with_each_core_dump_scope([](const CoreDumpScope& scope) {
        variant("the file", [&] { check_default_path(scope, CU_COREDUMP_FILE, "core.cuda."); });
        variant("the pipe", [&] { check_default_path(scope, CU_COREDUMP_PIPE, "corepipe.cuda."); });
    });
}

CLAIM("driver.core-dump.keeps-switches",
      .says = "A switch that cuCoredumpSetAttribute or cuCoredumpSetAttributeGlobal has set reads "
              "back as it was set.",
      .sources = {reference("cuCoredumpSetAttribute"), reference("cuCoredumpSetAttributeGlobal")},
      .kind = Kind::own_process, .variables = one_queue(), .thorough = true)
{
    with_each_core_dump_scope([](const CoreDumpScope& scope) {
        variant("the host too",
                [&] { check_keeps_switch(scope, CU_COREDUMP_TRIGGER_HOST, false); });
        variant("lightweight", [&] { check_keeps_switch(scope, CU_COREDUMP_LIGHTWEIGHT, true); });
    });
}

CLAIM("driver.core-dump.can-be-enabled",
      .says = "cuCoredumpSetAttribute and cuCoredumpSetAttributeGlobal turn dumps on exceptions on "
              "and off.",
      .sources = {reference("cuCoredumpSetAttribute"), reference("cuCoredumpSetAttributeGlobal")},
      .kind = Kind::own_process, .variables = one_queue(), .thorough = true)
{
    with_each_core_dump_scope([](const CoreDumpScope& scope) {
        check_keeps_switch(scope, CU_COREDUMP_ENABLE_ON_EXCEPTION, true);
    });
}

CLAIM("driver.core-dump.set-before-init",
      .says = "Before cuInit, cuCoredumpSetAttributeGlobal either works or returns "
              "CUDA_ERROR_NOT_INITIALIZED.",
      .sources = {reference("cuCoredumpSetAttributeGlobal"),
                  reference_type("CUDA_ERROR_NOT_INITIALIZED")},
      .remark = "The text of cuInit promises that code of every function. This one does not list "
                "it, and is offered in place of variables that are set before CUDA starts.",
      .errata = {
          {.kind = ErratumKind::fault,
           .correction =
               "cuCoredumpSetAttributeGlobal crashes the process if it is called before cuInit.",
           .seen = {{"default", "SIGSEGV"}}}})
{
    const ChildRun run = run_in_child([] {
        const CUresult result = process.set(CU_COREDUMP_ENABLE_ON_EXCEPTION, true);
        unsupported_unless(result != CUDA_ERROR_NOT_SUPPORTED, "core dumps");
        std::puts(describe(result).c_str());
    });
    CHECK(run.ending == "exit 0");
    for (const std::string& code : run.lines) {
        observe("code", code);
        const bool is_one_of_the_two =
            code == "CUDA_SUCCESS" || code == "CUDA_ERROR_NOT_INITIALIZED";
        CHECK(is_one_of_the_two);
    }
}

CLAIM("driver.core-dump.keeps-file",
      .says = "cuCoredumpSetAttribute and cuCoredumpSetAttributeGlobal keep a file name of up to "
              "1023 characters, and refuse a longer one.",
      .sources = {reference("cuCoredumpSetAttribute"), reference("cuCoredumpSetAttributeGlobal")},
      .kind = Kind::own_process, .variables = one_queue(), .thorough = true)
{
    with_each_core_dump_scope([](const CoreDumpScope& scope) {
        for (const std::size_t length : {1023U, 8U}) {
            variant(text(length, " characters"), [&] {
                const std::string name(length, 'x');
                CHECK_SUCCEEDS(scope.set_path(CU_COREDUMP_FILE, name));
                const bool is_kept = scope.path(CU_COREDUMP_FILE) == name;
                CHECK(is_kept);
            });
        }
        variant("1024 characters",
                [&] { check_any_error(scope.set_path(CU_COREDUMP_FILE, std::string(1024, 'y'))); });
    });
}

CLAIM("driver.core-dump.context-has-its-own",
      .says = "What cuCoredumpSetAttribute sets holds for the current context, and neither for "
              "another nor for the process.",
      .sources = {reference("cuCoredumpSetAttribute"), reference("cuCoredumpGetAttribute")},
      .kind = Kind::own_process, .variables = one_queue(), .thorough = true)
{
    synchronize();
    auto* const spare = spare_context();
    MUST(context.set(CU_COREDUMP_LIGHTWEIGHT, true));
    CHECK(context.is_on(CU_COREDUMP_LIGHTWEIGHT) == 1);
    CHECK(process.is_on(CU_COREDUMP_LIGHTWEIGHT) == 0);
    const InContext other{spare};
    CHECK(context.is_on(CU_COREDUMP_LIGHTWEIGHT) == 0);
}

CLAIM("driver.core-dump.new-context-follows-process",
      .says = "A new context has the switches that cuCoredumpSetAttributeGlobal has set.",
      .sources = {reference("cuCoredumpSetAttributeGlobal"), reference("cuCoredumpGetAttribute")},
      .kind = Kind::own_process, .variables = one_queue(), .thorough = true)
{
    synchronize();
    MUST(process.set(CU_COREDUMP_LIGHTWEIGHT, true));
    MUST(process.set(CU_COREDUMP_TRIGGER_HOST, false));
    observe("an older context follows too", context.is_on(CU_COREDUMP_LIGHTWEIGHT) == 1);
    const InContext fresh{spare_context()};
    CHECK(context.is_on(CU_COREDUMP_LIGHTWEIGHT) == 1);
    CHECK(context.is_on(CU_COREDUMP_TRIGGER_HOST) == 0);
}

CLAIM("driver.core-dump.pipe-is-not-for-a-context",
      .says = "cuCoredumpSetAttribute refuses to set the pipe, or the switch for its trigger.",
      .sources = {reference("cuCoredumpSetAttribute")}, .kind = Kind::own_process,
      .variables = one_queue(), .thorough = true)
{
    const ScratchFolder folder;
    synchronize();
    variant("the pipe",
            [&] { check_any_error(context.set_path(CU_COREDUMP_PIPE, folder.path() + "/pipe")); });
    // Off, so that no pipe is made even if the call is accepted.
    variant("the switch",
            [] { check_any_error(context.set(CU_COREDUMP_ENABLE_USER_TRIGGER, false)); });
}

CLAIM("driver.core-dump.pipe-is-fixed-once-enabled",
      .says =
          "cuCoredumpSetAttributeGlobal changes the pipe's name until the trigger is enabled, and "
          "not afterwards.",
      .sources = {reference("cuCoredumpSetAttributeGlobal")}, .kind = Kind::own_process,
      .variables = one_queue(), .thorough = true)
{
    const ScratchFolder folder;
    const std::string pipe = folder.path() + "/pipe";
    const auto has_that_name = [&] { return process.path(CU_COREDUMP_PIPE) == pipe; };
    synchronize();
    CHECK_SUCCEEDS(process.set_path(CU_COREDUMP_PIPE, pipe + "-before"));
    CHECK_SUCCEEDS(process.set_path(CU_COREDUMP_PIPE, pipe));
    CHECK(has_that_name());
    if (!has_that_name()) {
        return; // the pipe would be made outside the folder
    }
    const CUresult enabling = process.set(CU_COREDUMP_ENABLE_USER_TRIGGER, true);
    unsupported_unless(enabling != CUDA_ERROR_NOT_SUPPORTED, "core dumps");
    CHECK(enabling == CUDA_SUCCESS);
    CHECK(process.is_on(CU_COREDUMP_ENABLE_USER_TRIGGER) == 1);
    check_any_error(process.set_path(CU_COREDUMP_PIPE, pipe + "-after"));
    CHECK(has_that_name());
}

CLAIM("driver.core-dump.variable-wins",
      .says =
          "Neither cuCoredumpSetAttribute nor cuCoredumpSetAttributeGlobal changes an attribute "
          "that an environment variable has set.",
      .sources = {reference("cuCoredumpGetAttribute"), reference("cuCoredumpGetAttributeGlobal"),
                  reference("cuCoredumpSetAttribute"), reference("cuCoredumpSetAttributeGlobal")},
      .kind = Kind::own_process,
      .variables = {{"CUDA_COREDUMP_FILE", "from-the-variable"},
                    {"CUDA_DEVICE_MAX_CONNECTIONS", "1"}},
      .thorough = true)
{
    with_each_core_dump_scope([](const CoreDumpScope& scope) {
        observe("setting it", scope.set_path(CU_COREDUMP_FILE, "from-the-call"));
        CHECK(scope.path(CU_COREDUMP_FILE) == "from-the-variable");
    });
}
