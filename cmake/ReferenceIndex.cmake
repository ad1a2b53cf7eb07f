# Run as a script. Writes OUTPUT, which defines what kit/reference_index.hpp declares, from the
# headers of toolkit TOOLKIT in the folders INCLUDE.
#
# NVIDIA makes its references from those headers with Doxygen, which names a page after its group,
# and an anchor after the MD5 of an entry's definition, name and arguments. Where we spell these
# otherwise than Doxygen does, only the anchor is wrong.
cmake_minimum_required(VERSION 3.25)

string(ASCII 1 comment_end)
string(ASCII 2 body_end)
set(word "[A-Za-z_][A-Za-z0-9_]*")

# Sets `code` to the header without comments, and with $ for each semicolon, since that would split
# a list. A line "@NAME" opens a group and "@" closes it, and "documented" marks a struct that has a page.
function(read_header name)
    find_file(path "${name}" PATHS ${INCLUDE} NO_DEFAULT_PATH NO_CACHE REQUIRED)
    file(READ "${path}" code)
    string(REPLACE ";" "$" code "${code}")
    string(REGEX REPLACE "[][]" "" code "${code}")
    string(REPLACE "*/" "${comment_end}" code "${code}")
    string(REGEX REPLACE "/\\*\\* @} ${comment_end} /\\* (END|End)" "\n@\n/*" code "${code}")
    string(REGEX REPLACE "/\\*[ \n][^${comment_end}]*${comment_end}" "" code "${code}") # not for Doxygen
    string(REGEX REPLACE "\\\\(defgroup|addtogroup|ingroup) +(CUDA(RT)?_[A-Z0-9_]+)"
           "${comment_end}\n@\\2\n/*" code "${code}")
    string(REGEX REPLACE "${comment_end} *\n+((typedef )?(__device_builtin__ )?(struct|union) [^$\n]*\n)"
           "${comment_end}\ndocumented \\1" code "${code}")
    string(REGEX REPLACE "/\\*[^${comment_end}]*${comment_end}|//[^\n]*" "" code "${code}")
    string(REGEX REPLACE "__device_builtin__|__cudart_builtin__|__CUDA_DEPRECATED|CUDA(RT)?API" "" code "${code}")
    string(REGEX REPLACE "__dv\\(([^)]*)\\)" "=\\1" code "${code}")
    set(code "${code}" PARENT_SCOPE)
endfunction()

# The first entry for a name stands: a C function comes before its C++ overloads.
function(add_entry name address)
    get_property(is_known GLOBAL PROPERTY "known_${name}" SET)
    if(NOT is_known)
        set_property(GLOBAL PROPERTY "known_${name}" ON)
        set_property(GLOBAL APPEND PROPERTY entries "{\"${name}\", \"${address}\"}")
    endif()
endfunction()

# These add to the caller's `page`.
function(add_member name signature)
    string(MD5 hash "${signature}")
    add_entry(${name} "${page}.html#${page}_1g${hash}")
endfunction()

function(add_enum name body)
    string(MD5 enum_hash "${name}${name}")
    add_entry("${name}" "${page}.html#${page}_1g${enum_hash}")
    string(REGEX REPLACE "#[^\n]*|=[^,]*" "" body "${body}")
    string(REGEX MATCHALL "${word}" enumerators "${body}")
    foreach(enumerator IN LISTS enumerators)
        string(MD5 hash "@ ${enumerator}${enumerator}")
        add_entry(${enumerator} "${page}.html#${page}_1gg${enum_hash}${hash}")
    endforeach()
endfunction()

function(add_function result name arguments)
    string(REGEX REPLACE "^(extern|static) |__inline__ " "" result "${result}")
    string(REGEX REPLACE " ?(\\*+) ?" " \\1" arguments "${arguments}")
    string(REGEX REPLACE " ?([=,]) ?" "\\1" arguments "${arguments}")
    string(REPLACE "," ", " arguments "${arguments}")
    string(STRIP "${arguments}" arguments)
    if(name IN_LIST on_device AND NOT page MATCHES "HIGHLEVEL")
        string(REPLACE "__host__" "__host__ __device__" result "${result}")
    endif()
    add_member(${name} "${result} ${name}${name}(${arguments})")
    if(name STREQUAL "cuGraphInstantiate") # libcuda has it under a longer name, which claims cite
        add_member(${name}WithFlags "${result} ${name}${name}(${arguments})")
    endif()
endfunction()

function(index_api_header name)
    read_header(${name})
    string(REPLACE "\n}" "${body_end}" code "${code}")
    string(JOIN "|" patterns
           "\n@[A-Z0-9_]*"
           "\n#define ${word} "
           "\n(typedef +)?enum[^{$()]*{[^}${body_end}]*[}${body_end}][^$]*"
           "\n(documented )?(typedef +)? *(struct|union)[^{$()]*{[^@${body_end}]*${body_end}[^$]*"
           "\ntypedef [^{$]*"
           "\n *(extern|static|CUresult) [^{$(#]*\\([^{$]*")
    string(REGEX MATCHALL "${patterns}" declarations "${code}")
    set(page "")
    foreach(declaration IN LISTS declarations)
        string(REGEX REPLACE "[ \t\n]+" " " line "${declaration}")
        string(STRIP "${line}" line)
        if(line MATCHES "^@(.+)")
            string(REPLACE "_" "__" page "group_${CMAKE_MATCH_1}")
        elseif(line STREQUAL "@" OR NOT page)
            set(page "")
        elseif(line MATCHES "^#define (${word})")
            set(macro "${CMAKE_MATCH_1}")
            if(page MATCHES "TYPES") # the others rename functions
                add_member(${macro} "${line}${macro}")
            endif()
        elseif(declaration MATCHES "^\n(typedef +)?enum *(${word})?[^{]*{(.*)[}${body_end}] *(${word})?")
            set(body "${CMAKE_MATCH_3}")
            set(names ${CMAKE_MATCH_2} ${CMAKE_MATCH_4}) # a typedef's name hides the tag
            list(POP_BACK names type)
            add_enum("${type}" "${body}")
        elseif(line MATCHES "^(documented )?(typedef )?(struct|union) ([^{]*){.*${body_end}(.*)")
            set(is_documented "${CMAKE_MATCH_1}")
            set(keyword "${CMAKE_MATCH_3}")
            string(REGEX MATCHALL "${word}" names "${CMAKE_MATCH_4} ${CMAKE_MATCH_5}")
            list(POP_BACK names type)
            string(REPLACE "_" "__" own_page "${keyword}${type}")
            if(is_documented)
                add_entry(${type} "${own_page}.html")
            else()
                add_entry(${type} "${page}.html")
            endif()
        elseif(line MATCHES "^(typedef [^(]*[^( ]) ?\\((${word}) ?\\* ?(${word})(\\).*)")
            set(named "${CMAKE_MATCH_3}${CMAKE_MATCH_4}")
            add_member(${CMAKE_MATCH_3} "${CMAKE_MATCH_1}(${CMAKE_MATCH_2} * ${named}${named}")
        elseif(line MATCHES "^(typedef .*[^ *]) ?(\\*+| ) ?(${word})$")
            string(STRIP "${CMAKE_MATCH_1}${CMAKE_MATCH_2}" type)
            add_member(${CMAKE_MATCH_3} "${type} ${CMAKE_MATCH_3}${CMAKE_MATCH_3}")
        elseif(line MATCHES "^([^(]*) (${word}) ?\\((.*)\\)$")
            add_function("${CMAKE_MATCH_1}" ${CMAKE_MATCH_2} "${CMAKE_MATCH_3}")
        endif()
    endforeach()
endfunction()

# The math reference is made with Sphinx, whose anchor is the mangled name.
function(index_math_header name)
    read_header(${name})
    string(REGEX REPLACE "\n *#[^\n]*" "" code "${code}")
    string(REGEX MATCHALL "\n@CUDA_MATH[A-Z0-9_]*\n[^@$()]*\\([^@$()]*\\)" declarations "${code}")
    set(types "unsigned long long" "long long" "unsigned long" long "unsigned short" short
              "unsigned int" int float double char void)
    set(codes y x m l t s j i f d c v)
    foreach(declaration IN LISTS declarations)
        if(NOT declaration MATCHES "@([A-Z0-9_]+).*[ *\n](${word}) *\\((.*)\\)")
            continue()
        endif()
        string(REPLACE "_" "__" page "group_${CMAKE_MATCH_1}")
        set(function "${CMAKE_MATCH_2}")
        string(REPLACE "," ";" parameters "${CMAKE_MATCH_3}")
        string(LENGTH "${function}" length)
        set(mangled "${length}${function}")
        foreach(parameter IN LISTS parameters)
            if(parameter MATCHES "\\*")
                string(APPEND mangled P)
            endif()
            if(parameter MATCHES "const ")
                string(APPEND mangled K)
            endif()
            if(parameter MATCHES "__(half|nv_bfloat16)2?")
                string(LENGTH "${CMAKE_MATCH_0}" length)
                string(APPEND mangled "${length}${CMAKE_MATCH_0}")
            elseif(parameter MATCHES "(unsigned )?(long long|long|short|int)|float|double|char|void")
                list(FIND types "${CMAKE_MATCH_0}" index)
                list(GET codes ${index} code)
                string(APPEND mangled ${code})
            endif()
        endforeach()
        add_entry(${function} "cuda_math_api/${page}.html#_CPPv4${mangled}")
    endforeach()
endfunction()

# Appends to `source` a function that returns the entries so far, and starts afresh.
function(append_index function)
    get_property(entries GLOBAL PROPERTY entries)
    set_property(GLOBAL PROPERTY entries "")
    list(SORT entries)
    list(JOIN entries ",\n" entries)
    string(APPEND source "std::span<const ReferenceEntry> ${function}()\n{\n"
                         "static constexpr ReferenceEntry all[]{\n${entries}};\nreturn all;\n}\n")
    set(source "${source}" PARENT_SCOPE)
endfunction()

if(TOOLKIT VERSION_GREATER 13.2)
    set(TOOLKIT 13.2) # the newest edition that is known to have Doxygen's pages
endif()
string(CONCAT source "#include \"kit/reference_index.hpp\"\nnamespace cuconform::kit::detail {\n"
                     "std::string_view reference_edition() { return \"${TOOLKIT}.0\"; }\n")

# The reference marks a function __device__ if the device runtime has it too.
read_header(cuda_device_runtime_api.h)
string(REGEX MATCHALL "\nextern [^\n]* cuda[A-Za-z0-9]+\\(" on_device "${code}")
list(TRANSFORM on_device REPLACE ".* (cuda[A-Za-z0-9]+)\\($" "\\1")

foreach(header driver_types.h texture_types.h surface_types.h cuda_runtime_api.h driver_functions.h
               cuda_runtime.h cuda.h)
    index_api_header(${header})
endforeach()
append_index(reference_index)

foreach(header crt/math_functions.h crt/device_functions.h crt/device_double_functions.h
               sm_20_intrinsics.h sm_32_intrinsics.h sm_61_intrinsics.h cuda_fp16.h cuda_bf16.h)
    index_math_header(${header})
endforeach()
append_index(math_index)
file(WRITE "${OUTPUT}" "${source}}\n")
