file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(bufctl ${sources})
target_link_libraries(bufctl PRIVATE bufd_client)
