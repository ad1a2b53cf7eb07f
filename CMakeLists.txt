cmake_minimum_required(VERSION 3.25)
project(cuconform VERSION 0.2.0 LANGUAGES CXX)

set(CUCONFORM_ARCHITECTURES "local" CACHE STRING
    "GPUs to build for: local (all if there is no GPU here), all, or a list such as 80;90")
option(CUCONFORM_PROGRAM "Build the program, and not only what a suite of one's own needs"
       ${PROJECT_IS_TOP_LEVEL})
option(CUCONFORM_CASES "With the program, build the worker with cases/" ON)
option(CUCONFORM_TESTS "With the program, build the harness's own tests" ${PROJECT_IS_TOP_LEVEL})
option(CUCONFORM_WERROR "Treat compiler warnings as errors" OFF)
option(CUCONFORM_INSTRUMENT "Build with ASan, UBSan and coverage counters" OFF)
option(CUCONFORM_CTEST_FAULTS "Let CTest run the claims that fault a kernel" OFF)

list(PREPEND CMAKE_MODULE_PATH "${PROJECT_SOURCE_DIR}/cmake")
include(Cuda)
include(Flags)
include(Suite)

find_package(doctest 2.4.9 REQUIRED)
find_package(fmt 9 REQUIRED)
find_package(nlohmann_json 3.10 REQUIRED)
find_package(Threads REQUIRED)
if(NOT CUCONFORM_PROGRAM)
    add_subdirectory(harness EXCLUDE_FROM_ALL)
    return()
endif()

find_package(CLI11 2.1 REQUIRED)
find_package(LibXml2 2.9 REQUIRED)
find_package(pugixml 1.12 REQUIRED)
find_package(simdjson REQUIRED) # 3.0 or later; its package takes only an exact minor version
find_path(CMARK_INCLUDE_DIR cmark-gfm.h REQUIRED)
find_library(CMARK_LIBRARY NAMES libcmark-gfm.a cmark-gfm REQUIRED)
find_path(UCHARDET_INCLUDE_DIR uchardet.h PATH_SUFFIXES uchardet REQUIRED)
find_library(UCHARDET_LIBRARY NAMES libuchardet.a uchardet REQUIRED)
find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY NAMES libutf8proc.a utf8proc REQUIRED)
find_path(ELF_INCLUDE_DIR gelf.h REQUIRED)
find_library(ELF_LIBRARY elf REQUIRED)
find_library(ICONV_LIBRARY iconv) # glibc needs none
find_path(TOML_INCLUDE_DIR toml++/toml.h REQUIRED) # as headers: its package may name a shared library

enable_testing()
add_subdirectory(harness)

if(CUCONFORM_CASES)
    set(suite_folder "libexec/cuconform/cuda-${CUCONFORM_TOOLKIT}")
    cuconform_build_suite(claims CASES cases FOLDER "${PROJECT_BINARY_DIR}/${suite_folder}")
    cuconform_hasten_build(claims copy managed pinned scale)
    cuconform_install_suite(claims "${suite_folder}")
    if(CUCONFORM_TESTS)
        cuconform_test_each_claim(claims)
    endif()
endif()

if(CUCONFORM_TESTS)
    add_subdirectory(tests)
endif()

include(Package)
install(FILES docs/report.schema.json DESTINATION share/cuconform COMPONENT program)

# The reference runs go with the program, so that `diff 12.4 13.0` needs no GPU.
file(GLOB runs CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" reports/sm_*/*/report.json reports/sm_*/*/baseline.json)
file(REMOVE_RECURSE "${PROJECT_BINARY_DIR}/share/cuconform")
foreach(run IN LISTS runs)
    configure_file("${run}" "share/cuconform/${run}" COPYONLY)
endforeach()

# So does the Helm chart, from which `fleet run` makes its Jobs.
file(GLOB_RECURSE chart CONFIGURE_DEPENDS RELATIVE "${PROJECT_SOURCE_DIR}" chart/*)
foreach(file IN LISTS chart)
    configure_file("${file}" "share/cuconform/${file}" COPYONLY)
endforeach()

configure_file(completion/cuconform.bash share/bash-completion/completions/cuconform COPYONLY)
configure_file(completion/cuconform.zsh share/zsh/site-functions/_cuconform COPYONLY)
configure_file(completion/cuconform.fish share/fish/vendor_completions.d/cuconform.fish COPYONLY)
install(DIRECTORY "${PROJECT_BINARY_DIR}/share/" DESTINATION share OPTIONAL COMPONENT program)
