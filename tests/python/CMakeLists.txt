# The Python package, installed with pip outside the checkout. A sanitized libbufd cannot be loaded into Python.
find_program(BUFD_SYSTEM_PYTHON python3 HINTS /usr/bin REQUIRED)

add_test(NAME python/package COMMAND ${BUFD_SYSTEM_PYTHON} -B ${CMAKE_CURRENT_SOURCE_DIR}/test_package.py)
set_tests_properties(python/package PROPERTIES LABELS release-only ENVIRONMENT
  "BUFD_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};BUFD_LIBRARY=$<TARGET_FILE:bufd_library>;PYTHONPATH=${PROJECT_SOURCE_DIR}/tests/service")
