# Every benchmark at a tiny size, and the growth in instructions. No test asserts a time.
foreach(name sections linear_growth)
  add_test(NAME bench/${name} COMMAND Python3::Interpreter -B -m unittest bench.test_${name})
  set_tests_properties(bench/${name} PROPERTIES LABELS release-only ENVIRONMENT
                       "BUFD_BUILD=${PROJECT_BINARY_DIR};BUFD_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY};PYTHONPATH=${PROJECT_SOURCE_DIR}/tests")
endforeach()
