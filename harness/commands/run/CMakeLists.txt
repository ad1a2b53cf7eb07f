cuconform_add_folder(run USES report ALONE waiver.cpp LIBRARIES "${ELF_LIBRARY}")
target_include_directories(cuconform_run SYSTEM PRIVATE "${TOML_INCLUDE_DIR}" "${ELF_INCLUDE_DIR}")

add_custom_target(cuconform_version
    COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}" "-DVERSION=${PROJECT_VERSION}"
            "-DOUTPUT=${generated}/version.cpp" -P "${PROJECT_SOURCE_DIR}/cmake/WriteVersion.cmake"
    BYPRODUCTS "${generated}/version.cpp" VERBATIM)
target_sources(cuconform_run PRIVATE "${generated}/version.cpp")
