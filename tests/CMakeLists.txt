# Every subdirectory with a CMakeLists.txt is a suite, and its name is the ctest label of its tests.
find_package(Python3 3.11 REQUIRED COMPONENTS Interpreter)
set(BUFD_OPT ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/bufd-opt)

file(GLOB suite_lists CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */CMakeLists.txt)
foreach(suite_list ${suite_lists})
  cmake_path(GET suite_list PARENT_PATH suite)
  add_subdirectory(${suite})
  set_property(DIRECTORY ${suite} APPEND PROPERTY LABELS ${suite})
endforeach()
