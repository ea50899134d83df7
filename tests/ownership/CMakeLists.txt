# A script writes programs into a directory, and the runner executes them with the given passes.
function(add_written_programs name passes)
  set(directory ${CMAKE_CURRENT_BINARY_DIR}/${name})
  add_test(NAME ownership/write-${name} COMMAND Python3::Interpreter ${ARGN} ${directory}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  add_test(NAME ownership/${name}
           COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tests/run-programs --opt ${BUFD_OPT}
                   --passes=${passes} --save ${CMAKE_CURRENT_BINARY_DIR}/failed ${directory})
  set_tests_properties(ownership/write-${name} PROPERTIES FIXTURES_SETUP ownership-${name})
  set_tests_properties(ownership/${name} PROPERTIES FIXTURES_REQUIRED ownership-${name})
endfunction()

set(pipeline --buffer-deallocation-pipeline)
set(ownership --ownership-based-buffer-deallocation)
add_written_programs(mixed --cse mixed.py ${BUFD_OPT})
add_written_programs(many-exits ${pipeline} many_exits.py ${BUFD_OPT})
add_written_programs(pipeline "${pipeline} --optimize-allocation-liveness" random_ownership.py 0 48)
add_written_programs(dynamic "${pipeline}=private-function-dynamic-ownership" random_ownership.py 48 72)
add_written_programs(twice "${ownership} --buffer-deallocation-simplification ${pipeline}" random_ownership.py 72 96)
add_written_programs(placed "--buffer-hoisting --buffer-loop-hoisting --promote-buffers-to-stack ${pipeline}"
                     random_ownership.py 96 120)

# The first set again, with op models in the place of scf.if, scf.for and scf.while.
add_test(NAME ownership/modelled
         COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tests/run-programs --passes=${pipeline}
                 --opt ${Python3_EXECUTABLE} --opt-flag=-B --opt-flag=${PROJECT_SOURCE_DIR}/tests/proto/equivalent_op_models.py
                 --save ${CMAKE_CURRENT_BINARY_DIR}/failed ${CMAKE_CURRENT_BINARY_DIR}/pipeline)
set_tests_properties(ownership/modelled PROPERTIES FIXTURES_REQUIRED ownership-pipeline
                     ENVIRONMENT BUFD_BUILD=${PROJECT_BINARY_DIR} LABELS release-only)

# MLIR cannot lower tokens that pass through control flow, so bufctl executes these programs.
file(GLOB async_programs CONFIGURE_DEPENDS async/*.mlir)
foreach(program ${async_programs})
  cmake_path(GET program STEM name)
  foreach(pipeline upstream default compact)
    add_test(NAME ownership/${name}-${pipeline} COMMAND bufctl check --server= --pipeline ${pipeline} ${program})
  endforeach()
endforeach()
