# Run by an install. Copies into FOLDER the shared libraries that the worker INPUT needs and a
# node may lack.
if(POLICY CMP0207)
    cmake_policy(SET CMP0207 NEW)
endif()
file(GET_RUNTIME_DEPENDENCIES EXECUTABLES "${INPUT}" RESOLVED_DEPENDENCIES_VAR libraries
     DIRECTORIES ${DIRECTORIES}
     PRE_EXCLUDE_REGEXES "^ld-linux" "^lib(c|m|dl|rt|pthread|cuda|cudart|nvidia-.*)\\.so")
foreach(library IN LISTS libraries)
    cmake_path(GET library FILENAME name)
    file(REAL_PATH "${library}" library)
    file(INSTALL "${library}" DESTINATION "${FOLDER}" TYPE FILE RENAME "${name}")
    file(RPATH_REMOVE FILE "$ENV{DESTDIR}${FOLDER}/${name}") # or the worker's would not serve what it needs
endforeach()
