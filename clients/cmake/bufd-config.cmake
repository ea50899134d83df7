# What find_package(bufd) reads.
if(CMAKE_VERSION VERSION_LESS 4.4)
  set(bufd_FOUND FALSE)
  set(bufd_NOT_FOUND_MESSAGE "bufd needs CMake 4.4 or later, but this is CMake ${CMAKE_VERSION}")
  return()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/bufd-targets.cmake")
include("${CMAKE_CURRENT_LIST_DIR}/bufd-compile.cmake")
