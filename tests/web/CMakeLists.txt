# The tests need Debian's Python, which has selenium.
find_program(BUFD_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

add_test(NAME web/page COMMAND ${BUFD_SYSTEM_PYTHON} -B -m unittest discover
         WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
# A test with a working directory of its own does not get its directory's label.
set_tests_properties(web/page PROPERTIES LABELS "web;release-only" TIMEOUT 600 ENVIRONMENT
                     "BUFD_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/service")
