# Profile-guided and link-time optimization inside an ordinary build.
set(pgo_directory ${CMAKE_CURRENT_LIST_DIR})

# Compiles the given sources with instrumentation, runs train.c, and compiles them again with its profile.
# Sets `object_variable` to one object file of machine code, so that each program links as usual.
function(bufd_optimize_with_profile object_variable)
  set(profile_directory ${CMAKE_CURRENT_BINARY_DIR}/profile)
  set(stamp ${profile_directory}/stamp.h)
  set(object ${CMAKE_CURRENT_BINARY_DIR}/optimized.o)
  # Code that the training misses, or rarely runs, is still optimized for speed. Ordering functions by their
  # first call lowers the number of pages that a short run loads.
  set(use_options -flto=auto -fprofile-use -fprofile-partial-training --param=hot-bb-count-ws-permille=1000
                  -fprofile-reorder-functions)

  foreach(target bufd_instrumented bufd_profiled)
    add_library(${target} OBJECT ${ARGN})
    # A launcher such as ccache may rewrite the source paths, which are part of the profile's checksums.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE ON EXPORT_COMPILE_COMMANDS OFF
                                               C_COMPILER_LAUNCHER "" BUFD_HAS_PROFILE ON)
    # The profile enables those optimizations of -O3 that pay.
    target_compile_options(${target} PRIVATE -O2)
  endforeach()
  # GCC names a profile, and the static functions in it, after -dumpbase, so both builds must agree on it.
  foreach(source ${ARGN})
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${source})
    string(MAKE_C_IDENTIFIER ${name} name)
    set_property(SOURCE ${source} PROPERTY COMPILE_OPTIONS
                 "$<$<BOOL:$<TARGET_PROPERTY:BUFD_HAS_PROFILE>>:-dumpbase;${profile_directory}/${name}>")
  endforeach()
  # Never built: it gives editors and clang-tidy one compile command for each source, without GCC's options.
  add_library(bufd_plain OBJECT EXCLUDE_FROM_ALL ${ARGN})

  target_compile_options(bufd_instrumented PRIVATE -fprofile-generate)
  add_executable(bufd_train ${pgo_directory}/train.c)
  set_target_properties(bufd_train PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})
  target_link_libraries(bufd_train PRIVATE bufd_instrumented m)
  target_link_options(bufd_train PRIVATE -fprofile-generate)
  file(GLOB_RECURSE modules ${PROJECT_SOURCE_DIR}/tests/execution/*.mlir)
  add_custom_command(
    OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} -E rm -rf ${profile_directory}
    COMMAND bufd_train ${pgo_directory}/model.mlir.in ${modules}
    COMMAND ${CMAKE_COMMAND} -E touch ${stamp}
    DEPENDS bufd_train ${pgo_directory}/model.mlir.in
    COMMENT "Training the profile-guided build"
    VERBATIM)

  # Including the stamp recompiles each source after each training run.
  target_sources(bufd_profiled PRIVATE ${stamp})
  target_compile_options(bufd_profiled PRIVATE ${use_options} -Wno-missing-profile --include=${stamp})
  add_custom_command(
    OUTPUT ${object}
    COMMAND ${CMAKE_C_COMPILER} -r -flinker-output=nolto-rel -fPIC ${use_options}
            $<TARGET_OBJECTS:bufd_profiled> -o ${object}
    DEPENDS bufd_profiled $<TARGET_OBJECTS:bufd_profiled>
    COMMENT "Optimizing the core as a whole"
    COMMAND_EXPAND_LISTS VERBATIM)
  set(${object_variable} ${object} PARENT_SCOPE)
endfunction()
