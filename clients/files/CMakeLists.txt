add_library(bufd_files STATIC input.c output.c overwrites.c)
