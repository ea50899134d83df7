# Holds the sources to what docs/architecture.md says.
add_test(NAME architecture/layers COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_layers.py)

if(BUFD_PGO)
  # The optimized core is one object file, in which nothing can be replaced.
  set(core_objects $<TARGET_OBJECTS:bufd_instrumented> -Wl,--allow-multiple-definition -lgcov)
endif()
add_test(NAME architecture/guide
         COMMAND Python3::Interpreter -B ${CMAKE_CURRENT_SOURCE_DIR}/test_guide.py ${CMAKE_C_COMPILER}
                 $<TARGET_OBJECTS:bufd-opt> ${core_objects} $<TARGET_FILE:bufd_delegation>
                 $<TARGET_FILE:bufd_files> $<TARGET_FILE:bufd_proto>
                 $<TARGET_FILE:bufd_core> ${JANSSON_LDFLAGS} -lm -pthread
         COMMAND_EXPAND_LISTS)
set_tests_properties(architecture/guide PROPERTIES LABELS release-only)
