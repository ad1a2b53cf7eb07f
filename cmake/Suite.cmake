# A suite is a folder with a worker, its cudart, its catalog, its compile records, the
# sources of reproducers, and the layer of mutants.

# Sets `result` to the file to compile for a case file, whose name may say what it needs: a toolkit,
# as in logs_since_13_0.cpp, an architecture, as in reductions_sm_80.cu, or both in the order
# _sm_90a_since_13_0. A toolkit that lacks either gets only the claims' declarations.
function(cuconform_source_for_toolkit result source)
    set(can_compile ON)
    if(source MATCHES "_since_([0-9]+)_([0-9]+)\\.(cpp|cu)$")
        if(CUCONFORM_TOOLKIT VERSION_LESS "${CMAKE_MATCH_1}.${CMAKE_MATCH_2}")
            set(can_compile OFF)
        endif()
    endif()
    set(gencode "${CUCONFORM_GENCODE}")
    list(GET CUCONFORM_SUPPORTED 0 oldest)
    if(source MATCHES "_sm_(([0-9]+)a?)(_since_[0-9_]+)?\\.cu$")
        if(CMAKE_MATCH_2 IN_LIST CUCONFORM_SUPPORTED)
            cuconform_gencode(gencode ${CMAKE_MATCH_1})
        elseif(CMAKE_MATCH_2 GREATER oldest)
            set(can_compile OFF)
        endif()
    endif()

    if(NOT can_compile)
        string(REGEX MATCH "[^/]+/[^/]+$" name "${source}")
        set(script "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/Declarations.cmake")
        set(declarations "${CMAKE_CURRENT_BINARY_DIR}/declarations/${name}.cpp")
        add_custom_command(OUTPUT "${declarations}"
            COMMAND "${CMAKE_COMMAND}" "-DINPUT=${source}" "-DOUTPUT=${declarations}" -P "${script}"
            DEPENDS "${source}" "${script}" VERBATIM)
        set(source "${declarations}")
    elseif(source MATCHES "\\.cu$")
        # The threads share out the architectures, when one edited file is all there is to build.
        set_property(SOURCE "${source}" PROPERTY COMPILE_OPTIONS ${gencode} --extended-lambda --threads=4)
    endif()
    set(${result} "${source}" PARENT_SCOPE)
endfunction()

# Builds every source below CASES into a suite in FOLDER. A user's suite has a LABEL.
function(cuconform_build_suite name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "CASES;FOLDER;LABEL" "LIBRARIES")
    set(folder "${arg_FOLDER}")
    cmake_path(ABSOLUTE_PATH arg_CASES)
    set(patterns *.cpp *.cc *.cxx *.cu)
    list(TRANSFORM patterns PREPEND "${arg_CASES}/")
    file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${patterns})
    if(NOT sources)
        message(FATAL_ERROR "The suite ${name} has no .cpp or .cu file below ${arg_CASES}")
    endif()

    add_executable(${name}_worker)
    foreach(source IN LISTS sources)
        cuconform_source_for_toolkit(compiled "${source}")
        target_sources(${name}_worker PRIVATE "${compiled}")
    endforeach()
    # What is deprecated is still promised.
    target_compile_definitions(${name}_worker PRIVATE CUDA_ENABLE_DEPRECATED)
    # A case can include only the kit, and the libraries that its suite names.
    target_link_libraries(${name}_worker PRIVATE
                          "$<LINK_ONLY:$<LINK_LIBRARY:WHOLE_ARCHIVE,cuconform_worker>>" cuconform_kit ${arg_LIBRARIES})
    # An RPATH, unlike a RUNPATH, beats LD_LIBRARY_PATH, which could swap in another cudart.
    target_link_options(${name}_worker PRIVATE "$<HOST_LINK:LINKER:--disable-new-dtags>")
    target_link_options(${name}_worker PRIVATE "$<HOST_LINK:LINKER:--as-needed>")
    set_target_properties(${name}_worker PROPERTIES
        OUTPUT_NAME worker RUNTIME_OUTPUT_DIRECTORY "${folder}" LINKER_LANGUAGE CXX
        GENCODE_BY_FILE ON CUDA_ARCHITECTURES OFF CUDA_RUNTIME_LIBRARY None BUILD_RPATH "$ORIGIN")

    set(libraries "")
    foreach(library IN LISTS arg_LIBRARIES)
        if(TARGET "${library}")
            get_target_property(type "${library}" TYPE)
            if(type MATCHES "^(STATIC|SHARED|UNKNOWN)_LIBRARY$")
                list(APPEND libraries "$<TARGET_LINKER_FILE_NAME:${library}>")
            endif()
        elseif(NOT library MATCHES "^[-$]")
            list(APPEND libraries "${library}")
        endif()
    endforeach()
    if(NOT arg_LABEL)
        set(arg_LABEL -)
    endif()
    set(cudart "${folder}/${CUCONFORM_CUDART_NAME}")
    add_custom_command(
        OUTPUT "${folder}/catalog.json" "${folder}/reproducer-sources.json" "${cudart}"
        COMMAND "${CMAKE_COMMAND}" -E copy "${CUCONFORM_CUDART}" "${cudart}"
        COMMAND ${name}_worker --prepare "${PROJECT_SOURCE_DIR}" ${arg_LABEL} ${libraries}
        DEPENDS ${name}_worker ${sources} ${CUCONFORM_STANDALONE_SOURCES}
        COMMENT "Recording the catalog and compile claims of ${name}"
        USES_TERMINAL # so that a log names this long step when it starts
        VERBATIM)
    add_custom_command(
        OUTPUT "${folder}/libmutants.so" "${folder}/api.json"
        COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
        COMMAND "${CMAKE_COMMAND}" -E copy "$<TARGET_FILE:cuconform_mutants>"
                "$<TARGET_FILE_DIR:cuconform_mutants>/api.json" "${folder}"
        DEPENDS cuconform_mutants VERBATIM)
    add_custom_target(${name} ALL DEPENDS "${folder}/catalog.json" "${folder}/libmutants.so")
endfunction()

# Most of a case file's build time goes on the kit's headers, and on optimizing code that only calls
# CUDA. The areas that follow the name have loops on the host whose speed matters.
function(cuconform_hasten_build name)
    target_precompile_headers(${name}_worker PRIVATE
        "$<$<COMPILE_LANGUAGE:CXX>:${PROJECT_SOURCE_DIR}/harness/kit/kit.hpp>") # nvcc has nothing like it
    set(pass_on "$<$<COMPILE_LANGUAGE:CUDA>:-Xcompiler=>")
    target_compile_options(${name}_worker PRIVATE "$<$<CONFIG:Release>:${pass_on}-Og>")
    get_target_property(sources ${name}_worker SOURCES)
    foreach(area IN LISTS ARGN)
        set(hot "${sources}")
        list(FILTER hot INCLUDE REGEX "/${area}/[^/]+$")
        set_property(SOURCE ${hot} APPEND PROPERTY COMPILE_OPTIONS "$<$<CONFIG:Release>:${pass_on}-O1>")
    endforeach()
endfunction()

# A user's suite, as docs/your-own-claims.md tells.
#
#   cuconform_add_suite(NAME CASES folder [LIBRARIES library...])
function(cuconform_add_suite name)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "CASES" "LIBRARIES")
    if(NOT arg_CASES OR arg_UNPARSED_ARGUMENTS)
        message(FATAL_ERROR "usage: cuconform_add_suite(NAME CASES folder [LIBRARIES library...])")
    endif()
    unset(CMAKE_CUDA_STANDARD)
    cuconform_build_suite(${name} CASES "${arg_CASES}" FOLDER "${CMAKE_BINARY_DIR}/suites/${name}"
                          LABEL ${name} LIBRARIES ${arg_LIBRARIES})
    target_compile_options(${name}_worker PRIVATE
                           "$<$<COMPILE_LANGUAGE:CUDA>:-std=c++20;-Wno-deprecated-gpu-targets>")

    set(folder "libexec/cuconform/${name}-cuda-${CUCONFORM_TOOLKIT}")
    cuconform_install_suite(${name} "${folder}")
    install(CODE "set(INPUT [[$<TARGET_FILE:${name}_worker>]])
                  set(FOLDER \"\${CMAKE_INSTALL_PREFIX}/${folder}\")
                  set(DIRECTORIES [[${CMAKE_CUDA_IMPLICIT_LINK_DIRECTORIES}]])
                  include([[${CMAKE_CURRENT_FUNCTION_LIST_DIR}/InstallLibraries.cmake]])"
            COMPONENT suite)
endfunction()

# conda's compiler adds its own folder to every RPATH, and a node must not search that.
function(cuconform_install_rpath file rpath component)
    install(CODE "file(RPATH_SET FILE \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${file}\"
                       NEW_RPATH [[${rpath}]])" COMPONENT ${component})
endfunction()

function(cuconform_install_suite name folder)
    get_target_property(built ${name}_worker RUNTIME_OUTPUT_DIRECTORY)
    install(DIRECTORY "${built}/" DESTINATION "${folder}"
            USE_SOURCE_PERMISSIONS COMPONENT suite)
    cuconform_install_rpath("${folder}/worker" "$ORIGIN" suite)
    cuconform_install_rpath("${folder}/libmutants.so" "" suite)

    # Some builds of cudart 13.2 name the C++ libraries, which a node need not have.
    execute_process(COMMAND "${CMAKE_OBJDUMP}" -p "${CUCONFORM_CUDART}" OUTPUT_VARIABLE headers)
    string(REGEX MATCHALL "lib(stdc\\+\\+|gcc_s)\\.so\\.[0-9]+" needed "${headers}")
    foreach(library IN LISTS needed)
        execute_process(COMMAND "${CMAKE_CXX_COMPILER}" "-print-file-name=${library}"
                        OUTPUT_VARIABLE file OUTPUT_STRIP_TRAILING_WHITESPACE)
        file(REAL_PATH "${file}" file)
        install(FILES "${file}" DESTINATION "${folder}" RENAME "${library}" COMPONENT suite)
    endforeach()
endfunction()

# Makes each claim of the suite a CTest test. The list is read when ctest starts.
function(cuconform_test_each_claim name)
    get_target_property(suite ${name}_worker RUNTIME_OUTPUT_DIRECTORY)
    configure_file("${CMAKE_CURRENT_FUNCTION_LIST_DIR}/ClaimTests.cmake.in" ClaimTests.cmake @ONLY)
    set_property(DIRECTORY APPEND PROPERTY
                 TEST_INCLUDE_FILES "${CMAKE_CURRENT_BINARY_DIR}/ClaimTests.cmake")
    add_test(NAME lint-claims COMMAND cuconform lint --suite "${suite}")
endfunction()
