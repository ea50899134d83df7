add_executable(bufd-opt arguments.c foreign_flags.c help.c main.c program_flags.c remote.c
                        response_files.c)
target_link_libraries(bufd-opt PRIVATE bufd_delegation bufd_files)

# Loading shared libraries would be a fifth of a small compile. The sanitizers need them.
if(NOT BUFD_SANITIZE)
  target_sources(bufd-opt PRIVATE unwind_tables.c)
  target_link_options(bufd-opt PRIVATE -static LINKER:--eh-frame-hdr,--wrap=__register_frame_info
                      LINKER:--wrap=__deregister_frame_info)
endif()
