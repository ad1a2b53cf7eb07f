# find_package(cuconform) gives cuconform_add_suite(), and the program as cuconform::cuconform.
file(REAL_PATH "${CMAKE_CURRENT_LIST_DIR}/../../.." cuconform_PREFIX)

if(NOT TARGET cuconform::cuconform)
    add_executable(cuconform::cuconform IMPORTED GLOBAL)
    set_target_properties(cuconform::cuconform PROPERTIES
                          IMPORTED_LOCATION "${cuconform_PREFIX}/bin/cuconform")
    block()
        set(CUCONFORM_PROGRAM OFF)
        add_subdirectory("${cuconform_PREFIX}/share/cuconform/source" "${CMAKE_BINARY_DIR}/cuconform")
    endblock()
endif()
