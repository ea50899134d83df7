# Each test_*.py drives real daemons. They need Debian's Python, which has jsonschema and yaml.
find_program(BUFD_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(module ${script} NAME_WE)
  string(REPLACE "test_" "service/" name ${module})
  add_test(NAME ${name} COMMAND ${BUFD_SYSTEM_PYTHON} -B -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  # CTest gives a directory's label only to the tests that run in its build directory.
  set_tests_properties(${name} PROPERTIES LABELS service TIMEOUT 600 ENVIRONMENT
                       "BUFD_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};BUFD_SANITIZE=${BUFD_SANITIZE}")
endforeach()

add_executable(service_pool_test pool_test.c)
set_target_properties(service_pool_test PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(service_pool_test PRIVATE bufd_server cmocka)
add_test(NAME service/pool COMMAND service_pool_test)
