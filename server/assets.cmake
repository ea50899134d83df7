# Builds static files into a target, as the table that assets.h declares.
#
#   bufd_web_asset(/ index.html)   serves a file, given from the calling list's directory, at a URL path
#   bufd_embed_web_assets(target)  once, after the last of them

set(web_type.html "text/html; charset=utf-8")
set(web_type.css "text/css; charset=utf-8")
set(web_type.js "text/javascript; charset=utf-8")
set(web_type.mlir "text/plain; charset=utf-8")
set(web_type.txt "text/plain; charset=utf-8")
set(web_type.json "application/json")
set(web_type.svg "image/svg+xml")
set(web_type.png "image/png")

macro(bufd_web_asset path file)
  get_filename_component(web_file "${file}" ABSOLUTE BASE_DIR "${CMAKE_CURRENT_LIST_DIR}")
  list(APPEND web_paths "${path}")
  list(APPEND web_files "${web_file}")
endmacro()

function(bufd_embed_web_assets target)
  set(index 0)
  foreach(path file IN ZIP_LISTS web_paths web_files)
    get_filename_component(extension "${file}" LAST_EXT)
    if(NOT DEFINED web_type${extension})
      message(FATAL_ERROR "No content type is known for ${file}")
    endif()
    math(EXPR index "${index} + 1")
    # ccache ignores the contents of an embedded file, so the source must change with them.
    file(MD5 ${file} hash)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    set(name web_asset_${index}_${hash})
    string(APPEND definitions
           "static const unsigned char ${name}[] = {\n#embed \"${file}\"\n};\n")
    string(APPEND rows "    {\"${path}\", \"${web_type${extension}}\", (const char *)${name},"
                       " (const char *)${name} + sizeof ${name}},\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/web_assets.c)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT
       "#include \"server/assets.h\"\n\n@definitions@\nconst struct asset web_assets[] = {\n@rows@    {0},\n};\n")
  target_sources(${target} PRIVATE ${source})
endfunction()
