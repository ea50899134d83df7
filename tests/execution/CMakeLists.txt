# The programs in this directory, on each named pipeline.
foreach(pipeline upstream default compact)
  add_test(NAME execution/${pipeline}
           COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tests/run-programs --opt ${BUFD_OPT}
                   --pipeline ${pipeline} --save ${CMAKE_CURRENT_BINARY_DIR}/failed ${CMAKE_CURRENT_SOURCE_DIR})
endforeach()

add_test(NAME execution/signatures COMMAND Python3::Interpreter ${CMAKE_CURRENT_SOURCE_DIR}/signatures.py ${BUFD_OPT}
                                           ${CMAKE_CURRENT_SOURCE_DIR}/optimize)

# The programs that test the analysis, with each heuristic apart from the default.
foreach(heuristic top-down bottom-up-from-terminators fuzzer)
  add_test(NAME execution/heuristic-${heuristic}
           COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tests/run-programs --opt ${BUFD_OPT}
                   --heuristic ${heuristic} --save ${CMAKE_CURRENT_BINARY_DIR}/failed
                   ${CMAKE_CURRENT_SOURCE_DIR}/analysis ${CMAKE_CURRENT_SOURCE_DIR}/cases)
endforeach()

add_test(NAME execution/formulas COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/formulas.py ${BUFD_OPT}
                                         ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/bufctl)
