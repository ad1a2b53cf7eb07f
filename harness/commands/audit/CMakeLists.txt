cuconform_add_folder(audit USES run WITHOUT watcher ALONE json.cpp page/notebook_file.cpp
                     LIBRARIES nlohmann_json::nlohmann_json "${CMARK_LIBRARY}" ${CMAKE_DL_LIBS})
target_include_directories(cuconform_audit SYSTEM PRIVATE "${CMARK_INCLUDE_DIR}" ${LIBXML2_INCLUDE_DIRS})

# libxml2 is loaded only to read HTML, so that a node needs none.
file(REAL_PATH "${LIBXML2_LIBRARY}" libxml2_file)
string(REGEX MATCH "^(.*/)(libxml2\\.so\\.[0-9]+)" libxml2_file "${libxml2_file}")
target_compile_definitions(cuconform_audit PRIVATE
    CUCONFORM_LIBXML2="${libxml2_file}" CUCONFORM_LIBXML2_NAME="${CMAKE_MATCH_2}"
    CUCONFORM_OWN_NVCC="${CMAKE_CUDA_COMPILER}" CUCONFORM_OWN_CXX="${CMAKE_CUDA_HOST_COMPILER}"
    CUCONFORM_OWN_TOOLKITS="${PROJECT_SOURCE_DIR}/.deps")

# Audited programs compile the watcher; here it is only checked.
cuconform_add_folder(watcher FOLDER watcher LIBRARIES CUDA::cudart)
cuconform_write_text_function("${generated}/watcher_header.cpp" commands/audit/watcher_text.hpp
    cuconform::audit::watcher_header "${CMAKE_CURRENT_SOURCE_DIR}/watcher/watch.hpp")
cuconform_write_text_function("${generated}/watcher_source.cpp" commands/audit/watcher_text.hpp
    cuconform::audit::watcher_source "${CMAKE_CURRENT_SOURCE_DIR}/watcher/watcher.cpp")
target_sources(cuconform_audit PRIVATE "${generated}/watcher_header.cpp" "${generated}/watcher_source.cpp")
