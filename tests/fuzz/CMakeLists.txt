# Each NAME_target.c is a fuzz target, and ctest replays inputs/NAME through it. scripts/fuzz builds with
# BUFD_FUZZ, which links libFuzzer instead.
option(BUFD_FUZZ "Link the fuzz targets with libFuzzer" OFF)

add_library(bufd_fuzz OBJECT fuzz.c)
add_library(bufd_mutator OBJECT mutator.c mutate_module.c mutate_tokens.c)
target_link_libraries(bufd_fuzz PUBLIC bufd_proto)
target_link_libraries(bufd_mutator PUBLIC bufd_proto)

file(GLOB sources CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_target.c)
foreach(source ${sources})
  string(REPLACE _target.c "" name ${source})
  add_executable(fuzz_${name} ${source})
  set_target_properties(fuzz_${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(fuzz_${name} PRIVATE bufd_fuzz)
  if(BUFD_FUZZ)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
    target_link_libraries(fuzz_${name} PRIVATE bufd_mutator)
  else()
    target_sources(fuzz_${name} PRIVATE replay.c)
    target_link_libraries(fuzz_${name} PRIVATE bufd_files)
  endif()
  file(GLOB inputs CONFIGURE_DEPENDS inputs/${name}/*)
  add_test(NAME fuzz/${name} COMMAND fuzz_${name} ${inputs})
endforeach()

file(GLOB sources CONFIGURE_DEPENDS differential/*.c)
add_library(bufd_differential OBJECT ${sources})
target_link_libraries(bufd_differential PUBLIC bufd_proto bufd_files)
add_executable(fuzz_differential)
target_link_libraries(fuzz_differential PRIVATE bufd_differential)
add_test(NAME fuzz/differential_replay COMMAND fuzz_differential --replay ${CMAKE_CURRENT_SOURCE_DIR}/inputs/differential)
add_test(NAME fuzz/differential COMMAND fuzz_differential --seed=1 --programs=3000)

# The same fuzzer, with copies of the legality queries in which each rule has a switch. They replace the library's.
set(queries analysis/dependence.c analysis/storage.c analysis/overlap.c analysis/buffers/lifetime.c ir/effects.c
            ir/data_layout.c)
list(TRANSFORM queries REPLACE ".*/" ${CMAKE_CURRENT_BINARY_DIR}/rules/ OUTPUT_VARIABLE switched_queries)
list(TRANSFORM queries PREPEND ${PROJECT_SOURCE_DIR}/core/)
add_custom_command(
  OUTPUT ${switched_queries}
  COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/disable_rules.py generate rules
  DEPENDS ${queries} disable_rules.py legality_rules.py)
add_executable(fuzz_rules EXCLUDE_FROM_ALL ${switched_queries})
target_compile_options(fuzz_rules PRIVATE -w)
target_link_libraries(fuzz_rules PRIVATE bufd_differential)
