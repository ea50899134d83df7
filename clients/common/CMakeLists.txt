pkg_check_modules(CLIENT_LIBRARIES REQUIRED IMPORTED_TARGET GLOBAL libzstd nettle)

# libcurl is loaded at run time, by the soname of the library that the headers belong to.
pkg_check_modules(CURL REQUIRED libcurl>=7.85)
execute_process(COMMAND ${CMAKE_OBJDUMP} -p ${CURL_LINK_LIBRARIES} OUTPUT_VARIABLE headers COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCH "SONAME +([^\n]+)" _ "${headers}")
set(BUFD_CURL_SONAME ${CMAKE_MATCH_1} CACHE INTERNAL "")

add_library(bufd_client STATIC client.c curl_library.c op_model_files.c remote.c)
target_include_directories(bufd_client SYSTEM PRIVATE ${CURL_INCLUDE_DIRS})
target_compile_definitions(bufd_client PRIVATE BUFD_CURL_SONAME="${BUFD_CURL_SONAME}")
target_link_libraries(bufd_client PUBLIC bufd_delegation bufd_files PRIVATE PkgConfig::CLIENT_LIBRARIES ${CMAKE_DL_LIBS})
