#include "core_dumps.hpp"

namespace {

unsigned flags_of(const CoreDumpScope& scope)
{
    return scope.get(CU_COREDUMP_GENERATION_FLAGS, ~0U);
}

void set_flags(const CoreDumpScope& scope, unsigned flags)
{
    CHECK_SUCCEEDS(scope.set(CU_COREDUMP_GENERATION_FLAGS, flags));
}

} // namespace

CLAIM("driver.core-dump.keeps-flags",
      .says =
          "The generation flags that cuCoredumpSetAttribute or cuCoredumpSetAttributeGlobal has "
          "set read back, and CU_COREDUMP_DEFAULT_FLAGS clears them.",
      .sources = {reference("cuCoredumpSetAttribute"), reference("cuCoredumpSetAttributeGlobal")},
      .kind = Kind::own_process, .needs = {toolkit >= "12.6", driver_cuda >= "12.6"},
      .variables = one_queue(), .thorough = true)
{
    with_each_core_dump_scope([](const CoreDumpScope& scope) {
        constexpr unsigned some = CU_COREDUMP_SKIP_SHARED_MEMORY | CU_COREDUMP_SKIP_ABORT;
        CHECK(flags_of(scope) == unsigned{CU_COREDUMP_DEFAULT_FLAGS});
        set_flags(scope, some);
        CHECK(flags_of(scope) == some);
        observe("CU_COREDUMP_TRIGGER_HOST without the abort",
                scope.is_on(CU_COREDUMP_TRIGGER_HOST));
        set_flags(scope, CU_COREDUMP_DEFAULT_FLAGS);
        CHECK(flags_of(scope) == unsigned{CU_COREDUMP_DEFAULT_FLAGS});
    });
}

CLAIM("driver.core-dump.lightweight-is-flags",
      .says =
          "For cuCoredumpSetAttribute and cuCoredumpSetAttributeGlobal, "
          "CU_COREDUMP_LIGHTWEIGHT_FLAGS and the switch CU_COREDUMP_LIGHTWEIGHT are one setting.",
      .sources = {reference("cuCoredumpSetAttribute"), reference("cuCoredumpSetAttributeGlobal")},
      .kind = Kind::own_process, .needs = {toolkit >= "12.6", driver_cuda >= "12.6"},
      .variables = one_queue(), .thorough = true)
{
    with_each_core_dump_scope([](const CoreDumpScope& scope) {
        constexpr unsigned lightweight = CU_COREDUMP_LIGHTWEIGHT_FLAGS;
        CHECK_SUCCEEDS(scope.set(CU_COREDUMP_LIGHTWEIGHT, true));
        CHECK((flags_of(scope) & lightweight) == lightweight);
        set_flags(scope, CU_COREDUMP_DEFAULT_FLAGS);
        CHECK(scope.is_on(CU_COREDUMP_LIGHTWEIGHT) == 0);
        set_flags(scope, lightweight);
        CHECK(scope.is_on(CU_COREDUMP_LIGHTWEIGHT) == 1);
    });
}
