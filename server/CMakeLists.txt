pkg_check_modules(SERVER_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL
                  libuv>=1.44 libmicrohttpd>=0.9.75 gnutls nettle libseccomp libsystemd libzstd zlib)

file(GLOB sources CONFIGURE_DEPENDS *.c)
list(FILTER sources EXCLUDE REGEX "/main\\.c$")
add_library(bufd_server STATIC ${sources})
target_link_libraries(bufd_server PUBLIC bufd_proto PkgConfig::SERVER_LIBRARIES)

include(assets.cmake)
file(GLOB page CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/clients/web/assets.cmake)
if(page)
  include(${page})
endif()
bufd_embed_web_assets(bufd_server)

add_executable(bufd main.c)
target_link_libraries(bufd PRIVATE bufd_server)
