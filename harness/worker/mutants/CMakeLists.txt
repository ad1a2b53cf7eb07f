# libmutants.so, which `prove` preloads, and api.json. Both are made from the toolkit's own header.

file(GLOB ways CONFIGURE_DEPENDS *.cpp gpu/*.cpp)
add_library(cuconform_ways STATIC ${ways})
set_target_properties(cuconform_ways PROPERTIES POSITION_INDEPENDENT_CODE ON
                      UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
foreach(folder IN ITEMS worker kit model base) # headers only: a worker has the code
    target_include_directories(cuconform_ways PUBLIC "${PROJECT_BINARY_DIR}/include/${folder}")
endforeach()
target_include_directories(cuconform_ways SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})

add_executable(cuconform_generator generator/main.cpp)
target_link_libraries(cuconform_generator PRIVATE cuconform_ways cuconform_model cuconform_os
                      CUDA::cudart fmt::fmt-header-only)

find_file(api_header cuda_runtime_api.h PATHS ${CUDAToolkit_INCLUDE_DIRS}
          NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
# As C, so that no default arguments are left; with comments, which list the return codes.
set(preprocess "${CMAKE_CXX_COMPILER}" -x c -E -C -P "${api_header}")
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
add_custom_command(OUTPUT wrappers.cpp api.json
    COMMAND ${preprocess} ${includes} -o plain.i
    COMMAND ${preprocess} ${includes} -DCUDA_API_PER_THREAD_DEFAULT_STREAM -o per_thread.i
    COMMAND cuconform_generator "${CMAKE_CURRENT_BINARY_DIR}/wrappers.cpp"
            "${CMAKE_CURRENT_BINARY_DIR}/api.json" plain.i per_thread.i
    DEPENDS cuconform_generator "${api_header}" VERBATIM)
set_property(SOURCE "${CMAKE_CURRENT_BINARY_DIR}/wrappers.cpp" PROPERTY COMPILE_OPTIONS
             -O0 -g0 -fno-sanitize=all -fno-profile-arcs -fno-test-coverage)

add_library(mutants MODULE layer/dispatch.cpp "${CMAKE_CURRENT_BINARY_DIR}/wrappers.cpp")
target_link_libraries(mutants PRIVATE cuconform_ways ${CMAKE_DL_LIBS})
target_link_options(mutants PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/layer/exports.map")
set_target_properties(mutants PROPERTIES SKIP_BUILD_RPATH ON)
