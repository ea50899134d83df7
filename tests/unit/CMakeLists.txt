# Each *_test.c is one cmocka program. It runs in this directory.
pkg_check_modules(CMOCKA REQUIRED IMPORTED_TARGET cmocka)

file(GLOB sources CONFIGURE_DEPENDS *_test.c)
foreach(source ${sources})
  cmake_path(GET source STEM name)
  add_executable(${name} ${source})
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(${name} PRIVATE $<TARGET_NAME_IF_EXISTS:bufd_proto> $<TARGET_NAME_IF_EXISTS:bufd_core>
                                        PkgConfig::CMOCKA Threads::Threads)
  add_test(NAME unit/${name} COMMAND ${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(unit/${name} PROPERTIES LABELS unit)
endforeach()
