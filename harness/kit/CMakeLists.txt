# The files that stand alone let the tests link the parts that need no worker.
cuconform_add_folder(kit USES model ALONE declarations.cpp math/accuracy.cpp ptx/assembler.cpp
                     LIBRARIES cuconform_os ${CMAKE_DL_LIBS})
target_link_libraries(cuconform_kit PUBLIC CUDA::cudart doctest::doctest Threads::Threads)
target_compile_options(cuconform_kit PRIVATE "$<$<AND:$<COMPILE_LANGUAGE:CXX>,$<CONFIG:Release>>:-O2>")
target_compile_features(cuconform_kit INTERFACE cxx_std_20)

cuconform_write_enum_names("${generated}/enum_names.cpp" "${CMAKE_CURRENT_SOURCE_DIR}/enum_names.hpp")
cuconform_write_driver_bindings("${generated}/driver_bindings.cpp" "${CMAKE_CURRENT_SOURCE_DIR}/gpu/driver_api.hpp")
target_sources(cuconform_kit PRIVATE "${generated}/enum_names.cpp" "${generated}/driver_bindings.cpp")
set_property(SOURCE "${generated}/driver_bindings.cpp" PROPERTY COMPILE_OPTIONS
             -O0 -g0 -fno-sanitize=all -fno-profile-arcs -fno-test-coverage)

set(script "${PROJECT_SOURCE_DIR}/cmake/ReferenceIndex.cmake")
add_custom_command(OUTPUT "${generated}/reference_index.cpp"
    COMMAND "${CMAKE_COMMAND}" "-DINCLUDE=${CUDAToolkit_INCLUDE_DIRS}" "-DTOOLKIT=${CUCONFORM_TOOLKIT}"
            "-DOUTPUT=${generated}/reference_index.cpp" -P "${script}"
    DEPENDS "${script}" "${CMAKE_CUDA_COMPILER}" VERBATIM)
target_sources(cuconform_kit PRIVATE "${generated}/reference_index.cpp")
