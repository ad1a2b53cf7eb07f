# Makes include/NAME in the build folder, an include path that reaches only `folder`.
function(cuconform_add_view name folder)
    file(REAL_PATH "${PROJECT_SOURCE_DIR}/harness" harness)
    file(REAL_PATH "${folder}" folder)
    file(RELATIVE_PATH path "${harness}" "${folder}")
    set(view "${PROJECT_BINARY_DIR}/include/${name}")
    cmake_path(GET path PARENT_PATH parent)
    file(MAKE_DIRECTORY "${view}/${parent}")
    file(CREATE_LINK "${folder}" "${view}/${path}" SYMBOLIC)
endfunction()

# Makes the current folder of harness/ a library, cuconform_NAME, that can include only itself and
# the folders that it USES. Its include path holds just a link to itself, and theirs to them.
#
#   cuconform_add_folder(NAME [USES name...] [LIBRARIES target...] [ALONE file...]
#                        [FOLDER subfolder] [WITHOUT subfolder-or-file...])
#
# Most of a file's build time goes on the standard headers, so the files of each subfolder are
# compiled as one unit. ALONE names those that are not, since each holds a library of its own.
function(cuconform_add_folder name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FOLDER" "USES;LIBRARIES;ALONE;WITHOUT")
    set(target cuconform_${name})
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}"
         "${CMAKE_CURRENT_SOURCE_DIR}/${arg_FOLDER}/*.cpp" "${CMAKE_CURRENT_SOURCE_DIR}/${arg_FOLDER}/*.cu")
    foreach(part IN LISTS arg_WITHOUT)
        list(FILTER sources EXCLUDE REGEX "^${part}(/|$)")
    endforeach()
    add_library(${target} STATIC ${sources})

    cuconform_add_view(${name} "${CMAKE_CURRENT_SOURCE_DIR}/${arg_FOLDER}")
    target_include_directories(${target} PUBLIC "${PROJECT_BINARY_DIR}/include/${name}")
    list(TRANSFORM arg_USES PREPEND cuconform_)
    target_link_libraries(${target} PUBLIC ${arg_USES} PRIVATE ${arg_LIBRARIES} fmt::fmt-header-only)

    set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
    foreach(source IN LISTS sources)
        cmake_path(GET source PARENT_PATH subfolder)
        string(MAKE_C_IDENTIFIER "${name}_${subfolder}" group)
        if(NOT source IN_LIST arg_ALONE)
            set_property(SOURCE "${source}" PROPERTY UNITY_GROUP "${group}")
        endif()
    endforeach()
endfunction()
