file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(module ${script} NAME_WE)
  string(REPLACE "test_" "lsp/" name ${module})
  add_test(NAME ${name} COMMAND Python3::Interpreter -B -m unittest ${module}
           WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS lsp TIMEOUT 300
                       ENVIRONMENT BUFD_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
endforeach()
# Cancellation involves both threads, and this label also runs under ThreadSanitizer.
set_tests_properties(lsp/protocol PROPERTIES LABELS "lsp;service")
