# Run at every build. OUTPUT changes, and is compiled again, only when the commit does.
set(commit unknown)
if(EXISTS "${SOURCE_DIR}/.git")
    execute_process(COMMAND git describe --always --dirty --abbrev=12 --exclude=*
                    WORKING_DIRECTORY "${SOURCE_DIR}" OUTPUT_VARIABLE described
                    RESULT_VARIABLE failed OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
    if(NOT failed)
        set(commit "${described}")
    endif()
endif()
file(CONFIGURE OUTPUT "${OUTPUT}" CONTENT [[
#include "commands/run/version.hpp"
std::string_view cuconform::run::version() { return "@VERSION@"; }
std::string_view cuconform::run::commit() { return "@commit@"; }
]])
