file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.c)
add_library(bufd_core STATIC ${sources})
target_link_libraries(bufd_core PUBLIC m)
