file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(bufd_delegation STATIC ${sources})
target_link_libraries(bufd_delegation PUBLIC bufd_proto)
