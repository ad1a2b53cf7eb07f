# Installs the CMake package. A user's toolkit may be any, so it holds the sources of the kit and the
# worker, which their project builds just as FetchContent would.
include(CMakePackageConfigHelpers)

set(source share/cuconform/source)
install(FILES CMakeLists.txt DESTINATION ${source} COMPONENT package)
install(DIRECTORY cmake DESTINATION ${source} COMPONENT package)
install(DIRECTORY harness DESTINATION ${source} COMPONENT package
        REGEX "/harness/(commands|base/text|base/view)$" EXCLUDE)

write_basic_package_version_file(cuconformConfigVersion.cmake COMPATIBILITY SameMinorVersion
                                 ARCH_INDEPENDENT)
install(FILES cmake/cuconformConfig.cmake "${PROJECT_BINARY_DIR}/cuconformConfigVersion.cmake"
        DESTINATION share/cmake/cuconform COMPONENT package)
