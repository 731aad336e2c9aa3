# The command, the library, its header, and a package for find_package(irlens).
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

target_include_directories(irlens INTERFACE $<INSTALL_INTERFACE:${CMAKE_INSTALL_INCLUDEDIR}>)
set(package_dir ${CMAKE_INSTALL_LIBDIR}/cmake/irlens)
write_basic_package_version_file(irlensConfigVersion.cmake COMPATIBILITY SameMinorVersion)

install(TARGETS irlens_cli)
install(TARGETS irlens EXPORT irlens)
install(FILES src/irlens.h TYPE INCLUDE)
install(EXPORT irlens NAMESPACE irlens:: FILE irlensConfig.cmake DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/irlensConfigVersion.cmake DESTINATION ${package_dir})
install(FILES ${PROJECT_BINARY_DIR}/LICENSES.txt TYPE DOC)
