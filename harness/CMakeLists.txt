include(Generate)
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")

# One library per folder. What each links to is the one-way flow of docs/design.md.
function(add_layer folder type)
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS "${folder}/*.cpp" "${folder}/*.cu")
    add_library(cuconform_${folder} ${type} ${sources})
    target_include_directories(cuconform_${folder} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
    target_link_libraries(cuconform_${folder} PUBLIC ${ARGN} PRIVATE fmt::fmt-header-only)
    # Most of a file's build time goes on the standard headers, so a folder's files share them.
    set_target_properties(cuconform_${folder} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

set_property(SOURCE model/json.cpp model/json_reading.cpp model/waiver.cpp cli/arguments.cpp
             worker/assertions.cpp
             PROPERTY SKIP_UNITY_BUILD_INCLUSION ON) # each holds a library of its own

if(TARGET pugixml::static)
    set(pugixml pugixml::static)
else()
    set(pugixml pugixml::shared)
endif()

add_layer(model STATIC)
add_layer(os STATIC Threads::Threads)
add_layer(judge STATIC cuconform_model)
add_layer(run STATIC cuconform_judge cuconform_os)
add_layer(render STATIC cuconform_model ${pugixml})
add_layer(source STATIC cuconform_os)
add_layer(repro STATIC cuconform_source cuconform_render)
add_layer(prove STATIC cuconform_run)
add_layer(text STATIC)
add_layer(fleet STATIC cuconform_run cuconform_text)
add_layer(page STATIC cuconform_model cuconform_os cuconform_text)
add_layer(audit STATIC cuconform_page cuconform_run)
add_layer(watcher STATIC CUDA::cudart) # audited programs compile it; here it is only checked
add_layer(cli OBJECT cuconform_audit cuconform_fleet cuconform_prove cuconform_render
          cuconform_repro CLI11::CLI11)
add_layer(kit STATIC cuconform_model cuconform_os CUDA::cudart doctest::doctest Threads::Threads
          ${CMAKE_DL_LIBS})
add_layer(worker OBJECT cuconform_kit cuconform_source)
add_layer(standalone STATIC cuconform_kit) # reproducers compile it; here it is only checked
add_subdirectory(mutants)
target_include_directories(cuconform_text SYSTEM PRIVATE "${UCHARDET_INCLUDE_DIR}")
target_link_libraries(cuconform_text PRIVATE "${UCHARDET_LIBRARY}")
if(ICONV_LIBRARY) # conda's libxml2 brings GNU libiconv, whose header hides glibc's
    target_link_libraries(cuconform_text PRIVATE "${ICONV_LIBRARY}")
endif()
target_link_libraries(cuconform_model PRIVATE nlohmann_json::nlohmann_json simdjson::simdjson)
target_include_directories(cuconform_model SYSTEM PRIVATE "${TOML_INCLUDE_DIR}")
target_link_libraries(cuconform_worker PRIVATE nlohmann_json::nlohmann_json)

add_custom_target(cuconform_version
    COMMAND "${CMAKE_COMMAND}" "-DSOURCE_DIR=${PROJECT_SOURCE_DIR}" "-DVERSION=${PROJECT_VERSION}"
            "-DOUTPUT=${generated}/version.cpp" -P "${PROJECT_SOURCE_DIR}/cmake/WriteVersion.cmake"
    BYPRODUCTS "${generated}/version.cpp" VERBATIM)
target_sources(cuconform_run PRIVATE "${generated}/version.cpp")
set_property(SOURCE "${generated}/version.cpp" PROPERTY SKIP_UNITY_BUILD_INCLUSION ON) # each commit changes it

cuconform_write_text_function("${generated}/style_sheet.cpp" render/html/assets.hpp
    cuconform::render::html::style_sheet "${CMAKE_CURRENT_SOURCE_DIR}/render/html/page.css")
cuconform_write_text_function("${generated}/script.cpp" render/html/assets.hpp
    cuconform::render::html::script "${CMAKE_CURRENT_SOURCE_DIR}/render/html/page.js")
target_sources(cuconform_render PRIVATE "${generated}/style_sheet.cpp" "${generated}/script.cpp")

# libxml2 is loaded only to read HTML, so that a node needs none.
file(REAL_PATH "${LIBXML2_LIBRARY}" libxml2_file)
string(REGEX MATCH "^(.*/)(libxml2\\.so\\.[0-9]+)" libxml2_file "${libxml2_file}")
target_compile_definitions(cuconform_page PRIVATE
    CUCONFORM_LIBXML2="${libxml2_file}" CUCONFORM_LIBXML2_NAME="${CMAKE_MATCH_2}")
target_include_directories(cuconform_page SYSTEM PRIVATE "${CMARK_INCLUDE_DIR}" ${LIBXML2_INCLUDE_DIRS})
target_link_libraries(cuconform_page PRIVATE "${CMARK_LIBRARY}" ${CMAKE_DL_LIBS})

cuconform_write_text_function("${generated}/watcher_header.cpp" audit/watcher_text.hpp
    cuconform::audit::watcher_header "${CMAKE_CURRENT_SOURCE_DIR}/watcher/watch.hpp")
cuconform_write_text_function("${generated}/watcher_source.cpp" audit/watcher_text.hpp
    cuconform::audit::watcher_source "${CMAKE_CURRENT_SOURCE_DIR}/watcher/watcher.cpp")
target_sources(cuconform_audit PRIVATE "${generated}/watcher_header.cpp" "${generated}/watcher_source.cpp")
target_compile_definitions(cuconform_audit PRIVATE
    CUCONFORM_OWN_NVCC="${CMAKE_CUDA_COMPILER}" CUCONFORM_OWN_CXX="${CMAKE_CUDA_HOST_COMPILER}"
    CUCONFORM_OWN_TOOLKITS="${PROJECT_SOURCE_DIR}/.deps")

cuconform_write_enum_names("${generated}/enum_names.cpp" "${CMAKE_CURRENT_SOURCE_DIR}/kit/enum_names.hpp")
target_sources(cuconform_kit PRIVATE "${generated}/enum_names.cpp")

list(JOIN CUCONFORM_SUPPORTED "," supported)
target_compile_definitions(cuconform_worker PRIVATE
    CUCONFORM_ENUM_NAMES_FILE="${generated}/enum_names.cpp"
    CUCONFORM_TOOLKIT_ARCHITECTURES=${supported}
    CUCONFORM_NVCC_VERSION="${CMAKE_CUDA_COMPILER_VERSION}"
    CUCONFORM_HOST_COMPILER="${CMAKE_CXX_COMPILER_ID} ${CMAKE_CXX_COMPILER_VERSION}"
    CUCONFORM_BUILT_FOR="${CUCONFORM_BUILT_FOR}")

add_executable(cuconform)
target_link_libraries(cuconform PRIVATE cuconform_cli)
target_link_options(cuconform PRIVATE LINKER:--disable-new-dtags) # so that its libraries use the RPATH too
set_target_properties(cuconform PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin" INSTALL_RPATH "$ORIGIN/../lib/cuconform")
install(TARGETS cuconform RUNTIME_DEPENDENCY_SET libraries DESTINATION bin COMPONENT program)
cuconform_install_rpath(bin/cuconform "$ORIGIN/../lib/cuconform" program)
# A node has only glibc. Where simdjson, pugixml, cmark, uchardet or libiconv is shared, it goes with the program.
get_target_property(pugixml_file ${pugixml} LOCATION)
cmake_path(GET pugixml_file PARENT_PATH pugixml_folder)
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib/cuconform COMPONENT program
        DIRECTORIES "${pugixml_folder}" PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so")
