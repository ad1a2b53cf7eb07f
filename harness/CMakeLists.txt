include(Folders)
include(Generate)
set(generated "${CMAKE_CURRENT_BINARY_DIR}/generated")

if(TARGET pugixml::static)
    set(pugixml pugixml::static)
else()
    set(pugixml pugixml::shared)
endif()

# What each folder uses is the one-way flow of docs/design.md.
add_subdirectory(base)
add_subdirectory(model)
add_subdirectory(kit)
add_subdirectory(worker)
if(NOT CUCONFORM_PROGRAM)
    return()
endif()

file(GLOB commands CONFIGURE_DEPENDS LIST_DIRECTORIES true commands/*)
add_executable(cuconform main.cpp)
add_executable(cuconform::cuconform ALIAS cuconform)
foreach(command IN LISTS commands)
    add_subdirectory("${command}")
    cmake_path(GET command FILENAME name)
    target_link_libraries(cuconform PRIVATE cuconform_${name})
endforeach()

target_link_options(cuconform PRIVATE LINKER:--disable-new-dtags) # so that its libraries use the RPATH too
set_target_properties(cuconform PROPERTIES
    RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/bin" INSTALL_RPATH "$ORIGIN/../lib/cuconform")
install(TARGETS cuconform RUNTIME_DEPENDENCY_SET libraries DESTINATION bin COMPONENT program)
cuconform_install_rpath(bin/cuconform "$ORIGIN/../lib/cuconform" program)
# A node has only glibc, so the libraries that are shared go with the program.
get_target_property(pugixml_file ${pugixml} LOCATION)
cmake_path(GET pugixml_file PARENT_PATH pugixml_folder)
install(CODE "if(POLICY CMP0207)\n  cmake_policy(SET CMP0207 NEW)\nendif()" COMPONENT program) # or it warns of each
install(RUNTIME_DEPENDENCY_SET libraries DESTINATION lib/cuconform COMPONENT program
        DIRECTORIES "${pugixml_folder}" PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread)\\.so")
