cmake_minimum_required(VERSION 4.4)
project(bufd VERSION 0.1.0 LANGUAGES C DESCRIPTION "A bufferization service for MLIR")

# Clang builds the fuzz targets.
set(minimum_version_GNU 16)
set(minimum_version_Clang 22)
if(CMAKE_C_COMPILER_VERSION VERSION_LESS "${minimum_version_${CMAKE_C_COMPILER_ID}}")
  message(FATAL_ERROR "bufd is written in C23 and needs GCC 16 or later, but ${CMAKE_C_COMPILER} is "
                      "${CMAKE_C_COMPILER_ID} ${CMAKE_C_COMPILER_VERSION}")
endif()

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)

# Inside another project, bufd needs only jansson, and builds only what that project uses.
if(NOT PROJECT_IS_TOP_LEVEL)
  pkg_check_modules(BUFD_CLIENT_NEEDS QUIET libcurl>=7.85 libzstd nettle)
endif()
if(PROJECT_IS_TOP_LEVEL OR BUFD_CLIENT_NEEDS_FOUND)
  set(clients_by_default ON)
endif()
option(BUFD_CLIENTS "Build bufctl and bufd-lsp, which need libcurl" ${clients_by_default})
option(BUFD_DAEMON "Build the daemon" ${PROJECT_IS_TOP_LEVEL})
option(BUFD_TESTS "Build the tests, which need the daemon and the clients" ${PROJECT_IS_TOP_LEVEL})
set(BUFD_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

if(PROJECT_IS_TOP_LEVEL)
  set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
  if(NOT CMAKE_BUILD_TYPE)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
  endif()
else()
  set_property(DIRECTORY PROPERTY EXCLUDE_FROM_ALL ON)
  # The build type is the parent's to choose, but a compiler without one should still be fast.
  add_compile_options($<$<CONFIG:>:-O2>)
  add_compile_definitions($<$<CONFIG:>:NDEBUG>)
endif()

include(CMakeDependentOption)
cmake_dependent_option(
  BUFD_PGO "Optimize the core with a profile, which compiles it twice" ${PROJECT_IS_TOP_LEVEL}
  "CMAKE_BUILD_TYPE STREQUAL Release;CMAKE_C_COMPILER_ID STREQUAL GNU;NOT BUFD_SANITIZE;NOT CMAKE_CROSSCOMPILING" OFF)

set(CMAKE_C_STANDARD 23)
set(CMAKE_C_STANDARD_REQUIRED ON)
set(CMAKE_C_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
# The same objects go in the programs and in libbufd, which exports only what bufd.h declares.
set(CMAKE_C_VISIBILITY_PRESET hidden)

add_compile_options(-Wall -Wextra -Wshadow -Wmissing-prototypes -Wvla)
add_compile_definitions(_GNU_SOURCE)
if(BUFD_SANITIZE)
  add_compile_options(-fsanitize=${BUFD_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${BUFD_SANITIZE})
endif()
include_directories(BEFORE ${PROJECT_SOURCE_DIR})

add_subdirectory(core)
add_subdirectory(proto)
set_target_properties(bufd_core bufd_proto PROPERTIES POSITION_INDEPENDENT_CODE ON)
if(BUFD_DAEMON)
  add_subdirectory(server)
endif()
if(BUFD_CLIENTS)
  add_subdirectory(clients)
else()
  add_subdirectory(clients/delegation)
  add_subdirectory(clients/files)
  add_subdirectory(clients/opt)
endif()
add_subdirectory(deploy/packaging)
if(BUFD_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
