# One test for each subject's directory.
file(GLOB subjects CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *)
foreach(subject ${subjects})
  set(directory ${CMAKE_CURRENT_SOURCE_DIR}/${subject})
  if(IS_DIRECTORY ${directory})
    add_test(NAME golden/${subject}
             COMMAND Python3::Interpreter ${PROJECT_SOURCE_DIR}/tests/run-golden --opt ${BUFD_OPT} ${directory})
  endif()
endforeach()
