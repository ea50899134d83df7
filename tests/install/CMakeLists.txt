foreach(name package fetch_content)
  add_test(NAME install/${name} COMMAND Python3::Interpreter -B -m unittest test_${name}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(install/${name} PROPERTIES LABELS "install;release-only" TIMEOUT 900
                       ENVIRONMENT BUFD_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()
