# Headers, libraries, and the files that `find_package` and pkg-config read. The prefix may be moved.

install(FILES include/pliant.h include/pliant.hpp TYPE INCLUDE)
install(FILES "${static}" TYPE LIB)
install(FILES "${PROJECT_SOURCE_DIR}/LICENSE-MIT" "${PROJECT_SOURCE_DIR}/LICENSE-APACHE" TYPE DOC)
install(TARGETS pliant_static pliant_shared EXPORT pliant)

set(package "${CMAKE_INSTALL_LIBDIR}/cmake/pliant")
install(EXPORT pliant NAMESPACE pliant:: FILE pliant-targets.cmake DESTINATION "${package}")
include(CMakePackageConfigHelpers)
write_basic_package_version_file(pliant-config-version.cmake COMPATIBILITY AnyNewerVersion)
install(FILES cmake/pliant-config.cmake "${CMAKE_CURRENT_BINARY_DIR}/pliant-config-version.cmake"
    DESTINATION "${package}")

file(RELATIVE_PATH to_headers "${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig" "${CMAKE_INSTALL_FULL_INCLUDEDIR}")
list(TRANSFORM system PREPEND "-l" REGEX "^[^-]" OUTPUT_VARIABLE system_flags)
list(JOIN system_flags " " system_flags)
configure_file(cmake/pliant.pc.in pliant.pc @ONLY)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/pliant.pc" DESTINATION "${CMAKE_INSTALL_LIBDIR}/pkgconfig")
