# libmutants.so, which `prove` preloads, and api.json. Both are made from the toolkit's own headers.

file(GLOB mutations CONFIGURE_DEPENDS *.cpp gpu/*.cpp)
add_library(cuconform_mutations STATIC ${mutations})
set_target_properties(cuconform_mutations PROPERTIES POSITION_INDEPENDENT_CODE ON
                      UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
foreach(folder IN ITEMS worker kit model base) # headers only: a worker has the code
    target_include_directories(cuconform_mutations PUBLIC "${PROJECT_BINARY_DIR}/include/${folder}")
endforeach()
target_include_directories(cuconform_mutations SYSTEM PUBLIC ${CUDAToolkit_INCLUDE_DIRS})

add_executable(cuconform_generator generator/main.cpp)
target_link_libraries(cuconform_generator PRIVATE cuconform_mutations cuconform_model cuconform_os
                      CUDA::cudart fmt::fmt-header-only)

# As C, so that no default arguments are left; with comments, which list the return codes.
list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
set(preprocess "${CMAKE_CXX_COMPILER}" -x c -E -C -P -DCUDA_ENABLE_DEPRECATED ${includes})
set(apis runtime driver)
set(header_names cuda_runtime_api.h cuda.h)
foreach(api name IN ZIP_LISTS apis header_names)
    find_file(${api}_header ${name} PATHS ${CUDAToolkit_INCLUDE_DIRS}
              NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
    add_custom_command(OUTPUT ${api}.i ${api}_per_thread.i
        COMMAND ${preprocess} "${${api}_header}" -o ${api}.i
        COMMAND ${preprocess} "${${api}_header}" -DCUDA_API_PER_THREAD_DEFAULT_STREAM -o ${api}_per_thread.i
        DEPENDS "${${api}_header}" VERBATIM)
    list(APPEND preprocessed ${api}.i ${api}_per_thread.i)
    list(APPEND scans ${api} ${api}.i ${api} ${api}_per_thread.i)
endforeach()
add_custom_command(OUTPUT wrappers.cpp api.json
    COMMAND cuconform_generator "${CMAKE_CURRENT_BINARY_DIR}/wrappers.cpp"
            "${CMAKE_CURRENT_BINARY_DIR}/api.json" ${scans}
    DEPENDS cuconform_generator ${preprocessed} VERBATIM)
set_property(SOURCE "${CMAKE_CURRENT_BINARY_DIR}/wrappers.cpp" PROPERTY COMPILE_OPTIONS
             -O0 -g0 -fno-sanitize=all -fno-profile-arcs -fno-test-coverage)

add_library(cuconform_mutants MODULE layer/dispatch.cpp "${CMAKE_CURRENT_BINARY_DIR}/wrappers.cpp"
            "${generated}/enum_names.cpp")
target_link_libraries(cuconform_mutants PRIVATE cuconform_mutations ${CMAKE_DL_LIBS})
target_link_options(cuconform_mutants PRIVATE
    "LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/layer/exports.map")
set_target_properties(cuconform_mutants PROPERTIES SKIP_BUILD_RPATH ON OUTPUT_NAME mutants
                      LIBRARY_OUTPUT_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}")
