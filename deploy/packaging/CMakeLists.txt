# What other projects get: libbufd, the bufd:: targets and bufd_compile(); and, for bufd alone, the installation.
add_library(bufd_library SHARED ${PROJECT_SOURCE_DIR}/proto/library.c)
target_link_libraries(bufd_library PRIVATE bufd_proto)
target_include_directories(bufd_library INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/proto/include>)
# Before 1.0, each minor version may change the ABI.
set_target_properties(bufd_library PROPERTIES
  OUTPUT_NAME bufd EXPORT_NAME libbufd LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})
add_library(bufd::libbufd ALIAS bufd_library)

set(programs)
foreach(program bufd bufd-opt bufctl bufd-lsp)
  if(TARGET ${program})
    add_executable(bufd::${program} ALIAS ${program})
    list(APPEND programs ${program})
  endif()
endforeach()

include(${PROJECT_SOURCE_DIR}/clients/cmake/bufd-compile.cmake)

if(PROJECT_IS_TOP_LEVEL)
  include(install.cmake)
  include(deb.cmake)
endif()
