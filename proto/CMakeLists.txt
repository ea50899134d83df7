pkg_check_modules(JANSSON REQUIRED IMPORTED_TARGET GLOBAL jansson)

file(GLOB sources CONFIGURE_DEPENDS *.c)
add_library(bufd_proto STATIC ${sources})
target_compile_definitions(bufd_proto PUBLIC BUFD_VERSION="${PROJECT_VERSION}")
# jansson is linked by name, so that a static program takes its archive.
target_include_directories(bufd_proto SYSTEM PUBLIC ${JANSSON_INCLUDE_DIRS})
target_link_libraries(bufd_proto PUBLIC bufd_core ${JANSSON_LDFLAGS} Threads::Threads)

include(schemas/embed.cmake)
bufd_generate_openapi()
