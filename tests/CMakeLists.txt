# Real workers, whose cases misbehave on purpose. None of them touches a GPU.
cuconform_build_suite(test_suite CASES suite FOLDER "${CMAKE_CURRENT_BINARY_DIR}/suite")
cuconform_hasten_build(test_suite)

find_file(stub_libcuda stubs/libcuda.so PATHS "${CUDAToolkit_LIBRARY_DIR}" NO_DEFAULT_PATH NO_CACHE)
find_library(MPFR_LIBRARY mpfr REQUIRED) # 4.2 or later
find_path(MPFR_INCLUDE_DIR mpfr.h REQUIRED)

file(GLOB sources CONFIGURE_DEPENDS support/*.cpp base/*.cpp model/*.cpp kit/*.cpp worker/*.cpp commands/*/*.cpp)
add_executable(harness_tests ${sources})
set_target_properties(harness_tests PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 16)
set_property(SOURCE support/main.cpp kit/true_values_test.cpp PROPERTY SKIP_UNITY_BUILD_INCLUSION ON)
add_dependencies(harness_tests cuconform test_suite)
target_include_directories(harness_tests PRIVATE .)
target_include_directories(harness_tests SYSTEM PRIVATE "${MPFR_INCLUDE_DIR}")
target_link_libraries(harness_tests PRIVATE cuconform_audit cuconform_diff cuconform_fleet cuconform_kit cuconform_prove cuconform_repro doctest::doctest
                      fmt::fmt-header-only nlohmann_json::nlohmann_json "${MPFR_LIBRARY}")
target_compile_options(harness_tests PRIVATE -O0)
target_compile_definitions(harness_tests PRIVATE
    DOCTEST_CONFIG_SUPER_FAST_ASSERTS DOCTEST_CONFIG_USE_STD_HEADERS
    CUCONFORM_PROGRAM="$<TARGET_FILE:cuconform>"
    CUCONFORM_TEST_SUITE="${CMAKE_CURRENT_BINARY_DIR}/suite"
    CUCONFORM_HOST_COMPILER="${CMAKE_CXX_COMPILER}"
    CUCONFORM_STUB_LIBCUDA="${stub_libcuda}"
    CUCONFORM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")

add_library(page_fuzzer OBJECT EXCLUDE_FROM_ALL fuzz/page_fuzzer.cpp) # gives clang-tidy its flags
target_include_directories(page_fuzzer PRIVATE .)
target_link_libraries(page_fuzzer PRIVATE cuconform_audit)

add_library(bench_load OBJECT ../bench/load.cu) # ci/bench compiles it; here it is only checked

include("${doctest_DIR}/doctest.cmake")
doctest_discover_tests(harness_tests PROPERTIES LABELS harness SKIP_REGULAR_EXPRESSION "SKIPPED:")

add_test(NAME "the set-up scripts decide rightly" COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/setup-test")
add_test(NAME "an older toolkit gets only the declarations"
         COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/declarations-test" "${CMAKE_COMMAND}")

find_package(Python3 3.10 QUIET) # only ci/bench needs it
if(Python3_FOUND)
    add_test(NAME "the benchmarks judge rightly" WORKING_DIRECTORY "${PROJECT_SOURCE_DIR}"
             COMMAND Python3::Interpreter -B -m unittest tests/bench_test.py)
endif()

function(test_with_tool name script)
    add_test(NAME "${name}" COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/${script}" "$<TARGET_FILE:cuconform>"
                                    "${CMAKE_CURRENT_BINARY_DIR}/suite")
    set_tests_properties("${name}" PROPERTIES SKIP_RETURN_CODE 77 COST 60)
endfunction()
test_with_tool("fleet run works on a real Slurm" slurm-test)
test_with_tool("fleet run works on a real Kubernetes API" kubernetes-test)
test_with_tool("promtool accepts the metrics" promtool-test)

function(test_reproducer id exit_code line)
    add_test(NAME "the reproducer of ${id} builds"
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/repro-test" "$<TARGET_FILE:cuconform>"
                     "${CMAKE_CUDA_COMPILER}" "${CMAKE_CUDA_HOST_COMPILER}" ${id} ${exit_code} "${line}" ${ARGN})
endfunction()

if(CUCONFORM_CASES)
    # Recording the compile claims keeps one core busy for minutes. The tests build meanwhile.
    add_custom_target(claims_linked DEPENDS claims_worker)
    add_dependencies(harness_tests claims_linked)
    add_dependencies(test_suite_worker claims_linked)

    # One of each kind. Those that need a GPU must say that they have none.
    test_reproducer(good.known-wrong 1 "^    saw      4$" --suite "${CMAKE_CURRENT_BINARY_DIR}/suite")
    test_reproducer(tables.twice.two 1 "^    saw      4$" --suite "${CMAKE_CURRENT_BINARY_DIR}/suite")
    test_reproducer(intrinsics.reduce.add 3 "set-up failed: cudaSetDevice")
    test_reproducer(kit.shorthands 3 "cudaDriverGetVersion.NULL. == cudaSuccess.  FAILED" --suite "${CMAKE_CURRENT_BINARY_DIR}/suite")
    test_reproducer(qualifiers.global-returns-void 0 "^    saw      rejected$")
    test_reproducer(launch.too-many-threads 3 "set-up failed: cudaSetDevice")
    test_reproducer(streams.32-hardware-queues 3 "in the child process: set-up failed")
    test_reproducer(memory.speed-ranking 3 "set-up failed: cudaSetDevice")
    test_reproducer(pools.max-size-caps 3 "set-up failed: cudaSetDevice")
    test_reproducer(streams.independent 3 "set-up failed: cudaSetDevice")
    test_reproducer(driver.address-range 3 "set-up failed: cudaSetDevice")
    test_reproducer(leaks.driver.streams 3 "set-up failed: cudaSetDevice")
    test_reproducer(scale.copy.pinned 3 "set-up failed: cudaSetDevice")
    test_reproducer(ptx.ptxas.borrow 3 "set-up failed: cudaSetDevice")
    test_reproducer(math.float.sinf 3 "set-up failed: cudaSetDevice")
    test_reproducer(groups.member.sync 3 "set-up failed: cudaSetDevice")
    test_reproducer(errors.fault-stops-kernel 3 "Pass --allow-faults")

    add_test(NAME "a gate is inconclusive under compute-sanitizer"
             COMMAND claims_worker --run printf.may-be-lost-without-synchronize)
    set_tests_properties("a gate is inconclusive under compute-sanitizer" PROPERTIES
                         ENVIRONMENT NV_SANITIZER_INJECTION_PORT_BASE=49152
                         PASS_REGULAR_EXPRESSION "verdict: inconclusive.*compute-sanitizer")
    add_test(NAME "every erratum has a kind" COMMAND cuconform list --json)
    set_tests_properties("every erratum has a kind" PROPERTIES
                         PASS_REGULAR_EXPRESSION "\"kind\": \"implied\"" FAIL_REGULAR_EXPRESSION "\"kind\": null")
    add_test(NAME "the quick check touches every area"
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/quick-test" "$<TARGET_FILE:cuconform>")
    add_test(NAME "the installed tree runs anywhere"
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/install-test" "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}")
    add_test(NAME "the example builds against the installed package, and from a git URL"
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/example-test" "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}"
                     "${CMAKE_CUDA_COMPILER}" "${CMAKE_CXX_COMPILER}")
    set_tests_properties("the example builds against the installed package, and from a git URL"
                         PROPERTIES COST 200 TIMEOUT 1200)
    add_test(NAME "the image runs on a read-only root"
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/image-test" "${CMAKE_COMMAND}" "${PROJECT_BINARY_DIR}")
    set_tests_properties("the image runs on a read-only root" PROPERTIES SKIP_RETURN_CODE 77 COST 60)
    get_target_property(doctest_headers doctest::doctest INTERFACE_INCLUDE_DIRECTORIES)
    list(REMOVE_ITEM doctest_headers ${CMAKE_CXX_IMPLICIT_INCLUDE_DIRECTORIES})
    add_test(NAME "the compiler keeps the timed chains"
             COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/latency-ptx-test" "${CMAKE_CUDA_COMPILER}"
                     "${CMAKE_CUDA_HOST_COMPILER}" "${PROJECT_SOURCE_DIR}" ${doctest_headers})
endif()
