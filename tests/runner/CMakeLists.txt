# The runner compiles its runtime by itself. This target puts it before the compiler's warnings and the linter.
add_library(test_runtime OBJECT runtime.c threads.c)
set_target_properties(test_runtime PROPERTIES C_STANDARD 23)
