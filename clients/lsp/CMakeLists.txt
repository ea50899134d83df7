file(GLOB sources CONFIGURE_DEPENDS *.c)
add_executable(bufd-lsp ${sources})
target_link_libraries(bufd-lsp PRIVATE bufd_client)
