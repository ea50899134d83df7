# The interpreter's printed values, against the programs' EXPECT lines and against mlir-runner.
add_executable(interpret interpret.c)
set_target_properties(interpret PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(interpret PRIVATE bufd_core)

set(compare ${CMAKE_COMMAND} -E env PYTHONPATH=${PROJECT_SOURCE_DIR}/tests ${Python3_EXECUTABLE} -m interpreter.compare
            $<TARGET_FILE:interpret> --opt ${BUFD_OPT})
add_test(NAME interpreter/programs COMMAND ${compare} ${PROJECT_SOURCE_DIR}/tests/execution
                                           ${CMAKE_CURRENT_SOURCE_DIR}/programs)
add_test(NAME interpreter/generated COMMAND ${compare} --seeds 0:100)
add_test(NAME interpreter/ops COMMAND ${compare} --ops)
