# The rules of `cmake --install`.
include(GNUInstallDirs)
include(CMakePackageConfigHelpers)

install(TARGETS ${programs} bufd_library EXPORT bufd-targets INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(FILES ${PROJECT_SOURCE_DIR}/proto/include/bufd.h TYPE INCLUDE)
install(FILES ${PROJECT_SOURCE_DIR}/README.md ${PROJECT_SOURCE_DIR}/CHANGELOG.md TYPE DOC)
# These are built into the programs, so their license notices are installed too.
foreach(package libjs-codemirror libjansson-dev libc6-dev)
  file(REAL_PATH /usr/share/doc/${package}/copyright notice)
  install(FILES ${notice} DESTINATION ${CMAKE_INSTALL_DOCDIR}/notices RENAME ${package} OPTIONAL)
endforeach()
install(DIRECTORY ${PROJECT_SOURCE_DIR}/docs TYPE DOC)

# Both kinds of package file find the rest from their own location, so an installation can be moved.
set(package_directory ${CMAKE_INSTALL_LIBDIR}/cmake/bufd)
write_basic_package_version_file(bufd-config-version.cmake COMPATIBILITY SameMinorVersion)
install(EXPORT bufd-targets NAMESPACE bufd:: DESTINATION ${package_directory})
install(FILES ${PROJECT_SOURCE_DIR}/clients/cmake/bufd-config.cmake ${PROJECT_SOURCE_DIR}/clients/cmake/bufd-compile.cmake
              ${CMAKE_CURRENT_BINARY_DIR}/bufd-config-version.cmake
        DESTINATION ${package_directory})

file(RELATIVE_PATH path_to_headers ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
configure_file(bufd.pc.in bufd.pc @ONLY)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/bufd.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

foreach(program IN LISTS programs)
  install(FILES completion.bash DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions RENAME ${program})
endforeach()

find_program(BUFD_HELP2MAN help2man)
if(BUFD_HELP2MAN AND NOT CMAKE_CROSSCOMPILING AND NOT BUFD_SANITIZE)
  add_custom_command(OUTPUT man-pages.stamp
    COMMAND ${CMAKE_COMMAND} -E env HELP2MAN=${BUFD_HELP2MAN}
            ${CMAKE_CURRENT_SOURCE_DIR}/make-man-pages ${CMAKE_RUNTIME_OUTPUT_DIRECTORY} man1 ${programs}
    COMMAND ${CMAKE_COMMAND} -E touch man-pages.stamp
    DEPENDS make-man-pages ${programs} COMMENT "Making the man pages" VERBATIM)
  add_custom_target(bufd_man_pages ALL DEPENDS man-pages.stamp)
  install(DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/man1 TYPE MAN)
else()
  message(STATUS "No man pages: they need help2man, and a native build without sanitizers")
endif()

if(BUFD_DAEMON)
  install(FILES ../systemd/bufd.socket DESTINATION lib/systemd/system)
  install(FILES ../systemd/bufd.sysusers DESTINATION lib/sysusers.d RENAME bufd.conf)
  configure_file(install-service.cmake.in install-service.cmake @ONLY)
  install(SCRIPT ${CMAKE_CURRENT_BINARY_DIR}/install-service.cmake)
endif()
