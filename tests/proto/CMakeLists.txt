# The interfaces: bufd-opt's command line, the JSON encoding, op models, explain, and the examples in their docs.
add_executable(pooled ${PROJECT_SOURCE_DIR}/docs/examples/pooled.c)
set_target_properties(pooled PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_include_directories(pooled PRIVATE ${PROJECT_SOURCE_DIR}/proto/include)
target_link_libraries(pooled PRIVATE bufd_proto)

file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script ${scripts})
  cmake_path(GET script STEM name)
  add_test(NAME proto/${name} COMMAND Python3::Interpreter -B ${script})
  set_tests_properties(proto/${name} PROPERTIES ENVIRONMENT BUFD_BUILD=${PROJECT_BINARY_DIR})
endforeach()

# The execution tests, with modelled ops in the place of built-in ones.
foreach(pipeline upstream default compact)
  add_test(NAME proto/equivalent-op-models-${pipeline}
           COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tests/run-programs --pipeline ${pipeline}
                   --opt ${Python3_EXECUTABLE} --opt-flag=-B --opt-flag=${CMAKE_CURRENT_SOURCE_DIR}/equivalent_op_models.py
                   --save ${CMAKE_CURRENT_BINARY_DIR}/failed ${PROJECT_SOURCE_DIR}/tests/execution/cases)
  set_tests_properties(proto/equivalent-op-models-${pipeline} PROPERTIES ENVIRONMENT BUFD_BUILD=${PROJECT_BINARY_DIR}
                       LABELS release-only)
endforeach()
