# What `cmake --install` copies, and the Debian package that holds the same.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

# The program finds the library wherever the prefix is moved, or beside itself in the build folder. A path that CMake
# had to change at installation would be padded with an empty entry, which stands for the current folder.
file(RELATIVE_PATH library_from_program ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
set_target_properties(weir_cli PROPERTIES INSTALL_RPATH "$ORIGIN;$ORIGIN/${library_from_program}"
                                          BUILD_WITH_INSTALL_RPATH ON)

install(TARGETS weir_cli)
install(PROGRAMS scripts/weir-yarn TYPE BIN)
install(TARGETS weir_library weir_caf EXPORT weir-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/weir TYPE INCLUDE)
install(FILES ${PROJECT_BINARY_DIR}/weir.bash RENAME weir
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES LICENSE RENAME copyright TYPE DOC)
install(FILES README.md TYPE DOC)
install(DIRECTORY docs examples TYPE DOC)

set(package_folder ${CMAKE_INSTALL_LIBDIR}/cmake/weir)
write_basic_package_version_file(weir-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT weir-targets NAMESPACE weir:: DESTINATION ${package_folder})
install(FILES cmake/weir-config.cmake ${PROJECT_BINARY_DIR}/weir-config-version.cmake DESTINATION ${package_folder})

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
# Without the Arrow module, whose libraries no Debian package has.
set(CPACK_INSTALL_CMAKE_PROJECTS "${PROJECT_BINARY_DIR};weir;Unspecified;/")
set(CPACK_PACKAGE_CONTACT "The weir authors")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Flink SQL without a JVM")
set(CPACK_PACKAGE_DESCRIPTION "The weir program, and the C++ library with its headers.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_COMPRESSION_TYPE zstd)
set(CPACK_DEBIAN_PACKAGE_SECTION database)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "libcurl4, libpq5, tzdata")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS ca-certificates)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "default-jre-headless, libboost-serialization1.81-dev, libcaf-dev, python3")
include(CPack)
