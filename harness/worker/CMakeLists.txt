cuconform_add_folder(source FOLDER source USES cpp os)
cuconform_add_folder(worker OBJECT USES kit source WITHOUT mutants source standalone ALONE assertions.cpp
                     LIBRARIES nlohmann_json::nlohmann_json)
target_include_directories(cuconform_worker PRIVATE "${PROJECT_BINARY_DIR}/include/base")
list(JOIN CUCONFORM_SUPPORTED "," supported)
list(JOIN CUCONFORM_WANTED "," wanted)
target_compile_definitions(cuconform_worker PRIVATE
    CUCONFORM_BUILT_ARCHITECTURES=${wanted}
    CUCONFORM_ENUM_NAMES_FILE="${generated}/enum_names.cpp"
    CUCONFORM_DRIVER_BINDINGS_FILE="${generated}/driver_bindings.cpp"
    CUCONFORM_TOOLKIT_ARCHITECTURES=${supported}
    CUCONFORM_NVCC_VERSION="${CMAKE_CUDA_COMPILER_VERSION}"
    CUCONFORM_HOST_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
    CUCONFORM_BUILT_FOR="${CUCONFORM_BUILT_FOR}")

cuconform_add_folder(standalone FOLDER standalone USES kit os) # reproducers compile it; here it is only checked
add_subdirectory(mutants)
