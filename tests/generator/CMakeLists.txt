# A quick run of generated programs. Each pipeline and each analysis heuristic gets seeds of its own.
set(run_programs Python3::Interpreter ${PROJECT_SOURCE_DIR}/tests/run-programs --opt ${BUFD_OPT}
                 --save ${CMAKE_CURRENT_BINARY_DIR}/failed)
set(pipelines upstream default compact)
set(seed_ranges 0:100 200:350 400:550)
foreach(pipeline seeds IN ZIP_LISTS pipelines seed_ranges)
  foreach(mode tensor memref)
    add_test(NAME generator/${mode}-${pipeline}
             COMMAND ${run_programs} --pipeline ${pipeline} --mode ${mode} --seeds ${seeds})
  endforeach()
endforeach()

# `upstream` has the default heuristic, bottom-up.
set(heuristics top-down bottom-up-from-terminators fuzzer)
set(seed_ranges 600:650 650:700 700:750)
foreach(heuristic seeds IN ZIP_LISTS heuristics seed_ranges)
  add_test(NAME generator/heuristic-${heuristic} COMMAND ${run_programs} --heuristic ${heuristic} --seeds ${seeds})
endforeach()
