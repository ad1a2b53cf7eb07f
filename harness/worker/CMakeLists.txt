cuconform_add_folder(source FOLDER source USES cpp os)
cuconform_add_folder(worker USES kit source WITHOUT mutants source standalone ALONE assertions.cpp
                     LIBRARIES nlohmann_json::nlohmann_json)
target_include_directories(cuconform_worker PRIVATE "${PROJECT_BINARY_DIR}/include/base")
list(JOIN CUCONFORM_SUPPORTED "," supported)
list(JOIN CUCONFORM_WANTED "," wanted)
target_compile_definitions(cuconform_worker PRIVATE
    CUCONFORM_BUILT_ARCHITECTURES=${wanted}
    CUCONFORM_VERSION="${PROJECT_VERSION}"
    CUCONFORM_HARNESS_FOLDER="${PROJECT_SOURCE_DIR}/harness"
    CUCONFORM_NVCC="${CMAKE_CUDA_COMPILER}"
    CUCONFORM_NVCC_HOST="${CMAKE_CUDA_HOST_COMPILER}"
    CUCONFORM_ENUM_NAMES_FILE="${generated}/enum_names.cpp"
    CUCONFORM_DRIVER_BINDINGS_FILE="${generated}/driver_bindings.cpp"
    CUCONFORM_TOOLKIT_ARCHITECTURES=${supported}
    CUCONFORM_NVCC_VERSION="${CMAKE_CUDA_COMPILER_VERSION}"
    CUCONFORM_HOST_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
    CUCONFORM_BUILT_FOR="${CUCONFORM_BUILT_FOR}")

# Reproducers compile these; here they are only checked.
file(GLOB standalone CONFIGURE_DEPENDS standalone/*)
set(CUCONFORM_STANDALONE_SOURCES "${standalone}" CACHE INTERNAL "")
if(CUCONFORM_TESTS)
    cuconform_add_folder(standalone FOLDER standalone USES kit os)
endif()
add_subdirectory(mutants)
