# A worker needs os/ and cpp/ alone, and none of the libraries that the rest brings.
cuconform_add_folder(os FOLDER os LIBRARIES Threads::Threads)
cuconform_add_folder(cpp FOLDER cpp)
if(NOT CUCONFORM_PROGRAM)
    cuconform_add_view(base "${CMAKE_CURRENT_SOURCE_DIR}") # for its errors and exit codes
    return()
endif()

cuconform_add_folder(base USES cpp os WITHOUT cpp os ALONE command_line.cpp
                     LIBRARIES CLI11::CLI11 "${UCHARDET_LIBRARY}" "${UTF8PROC_LIBRARY}")
target_link_libraries(cuconform_base PUBLIC ${pugixml})
target_include_directories(cuconform_base SYSTEM PRIVATE "${UCHARDET_INCLUDE_DIR}" "${UTF8PROC_INCLUDE_DIR}")
if(ICONV_LIBRARY) # conda's libxml2 brings GNU libiconv, whose header hides glibc's
    target_link_libraries(cuconform_base PRIVATE "${ICONV_LIBRARY}")
endif()

cuconform_write_text_function("${generated}/style_sheet.cpp" base/view/assets.hpp
    cuconform::style_sheet view/page.css view/lists.css view/views.css)
cuconform_write_text_function("${generated}/script.cpp" base/view/assets.hpp
    cuconform::script view/entries.js view/search.js view/place.js view/page.js)
target_sources(cuconform_base PRIVATE "${generated}/style_sheet.cpp" "${generated}/script.cpp")
