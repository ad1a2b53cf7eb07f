# Sources that are made from other files when CMake configures.

# Writes kit::enumerators for each enum in `declarations`, from the toolkit's own headers.
function(cuconform_write_enum_names output declarations)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${declarations}")
    file(READ "${declarations}" enums)
    string(REGEX MATCHALL "enumerators\\((cuda|CU)[A-Za-z_]+" enums "${enums}")
    list(TRANSFORM enums REPLACE "enumerators\\(" "")
    set(header "")
    foreach(name IN ITEMS driver_types.h cuda.h)
        find_file(path_of_${name} ${name} PATHS ${CUDAToolkit_INCLUDE_DIRS}
                  NO_DEFAULT_PATH NO_CMAKE_FIND_ROOT_PATH NO_CACHE REQUIRED)
        file(READ "${path_of_${name}}" text)
        string(APPEND header "${text}")
    endforeach()
    string(REGEX REPLACE "(/\\*|\n *\\*)[^\n]*" "" header "${header}") # comments
    set(source "#include \"kit/enum_names.hpp\"\nnamespace cuconform::kit {\n")
    foreach(enum IN LISTS enums)
        if(enum MATCHES "^CU") # the driver API names its enums by typedef
            string(REGEX MATCH "{[^{}]*} *${enum};" body "${header}")
        else()
            string(REGEX MATCH "enum[ _a-z]* ${enum}[ \n]*{[^}]*}" body "${header}")
        endif()
        string(REGEX MATCHALL "\n[ ,]*(cuda|CU)[A-Za-z0-9_]+ *=" entries "${body}")
        list(FILTER entries EXCLUDE REGEX "Reserved[0-9]")
        list(TRANSFORM entries REPLACE "\n[ ,]*([A-Za-z0-9_]+) *=" "{\\1, \"\\1\"}")
        list(JOIN entries ",\n" entries)
        string(APPEND source "std::span<const Enumerator<${enum}>> enumerators(${enum})\n{\n"
                             "static constexpr Enumerator<${enum}> all[]{\n${entries}};\n"
                             "return all;\n}\n")
    endforeach()
    file(CONFIGURE OUTPUT "${output}" CONTENT "@source@}\n" @ONLY)
endfunction()

# Writes a line that defines each driver function that `header` declares, in both of its forms for
# the default stream. A reproducer takes the lines that it needs.
function(cuconform_write_driver_bindings output header)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${header}")
    list(TRANSFORM CUDAToolkit_INCLUDE_DIRS PREPEND -I OUTPUT_VARIABLE includes)
    set(text "")
    foreach(stream IN ITEMS -U -D)
        execute_process(COMMAND "${CMAKE_CXX_COMPILER}" -x c++ -E -P -w ${includes}
                                ${stream}CUDA_API_PER_THREAD_DEFAULT_STREAM "${header}"
                        OUTPUT_VARIABLE part COMMAND_ERROR_IS_FATAL ANY)
        string(APPEND text "${part}")
    endforeach()
    string(REGEX REPLACE "[ \t\n]+" " " text "${text}")
    string(REPLACE ";" "@" text "${text}") # it would split the list
    string(REGEX MATCHALL "CUresult cu[A-Za-z0-9_]+ ?\\([^)]*\\) ?@" declarations "${text}")
    list(REMOVE_DUPLICATES declarations)
    set(source "#include \"kit/gpu/binding.hpp\"\n")
    foreach(declaration IN LISTS declarations)
        string(REGEX MATCH "(cu[A-Za-z0-9_]+) ?(\\(.*\\))" _ "${declaration}")
        set(symbol "${CMAKE_MATCH_1}")
        set(parameters "${CMAKE_MATCH_2}")
        string(REGEX MATCHALL "[A-Za-z0-9_]+ ?[,)]" names "${parameters}")
        list(TRANSFORM names REPLACE " ?[,)]" "")
        list(REMOVE_ITEM names void)
        list(JOIN names ", " names)
        string(APPEND source "CUCONFORM_BIND(${symbol}, ${parameters}, ${names})\n")
    endforeach()
    file(CONFIGURE OUTPUT "${output}" CONTENT "@source@" @ONLY)
endfunction()

# Writes a function that returns the text of the files that follow. The header `declared_in` declares it.
function(cuconform_write_text_function output declared_in function)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${ARGN})
    set(text "")
    foreach(input IN LISTS ARGN)
        file(READ "${input}" part)
        string(APPEND text "${part}")
    endforeach()
    file(CONFIGURE OUTPUT "${output}" @ONLY CONTENT
         "#include \"@declared_in@\"\nconst char* @function@() { return R\"text(@text@)text\"; }\n")
endfunction()
