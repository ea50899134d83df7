# Generates the OpenAPI document that documents.c embeds, with the two schemas that it refers to inlined.

function(bufd_inline_schema document component file)
  file(READ ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/${file} schema)
  string(REPLACE "\"#/" "\"#/components/schemas/${component}/" schema "${schema}")
  string(REGEX REPLACE "\n *\"\\$schema\": \"[^\"]*\"," "" schema "${schema}")
  string(STRIP "${schema}" schema)
  string(REPLACE "\n" "\n      " schema "${schema}")
  string(REPLACE "{\"$ref\": \"${file}\"}" "${schema}" joined "${${document}}")
  set(${document} "${joined}" PARENT_SCOPE)
endfunction()

function(bufd_generate_openapi)
  file(GLOB inputs ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/*.json)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${inputs})
  file(READ ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/openapi.json text)
  bufd_inline_schema(text Module module.json)
  bufd_inline_schema(text OpModels op-models.json)
  file(CONFIGURE OUTPUT openapi.json @ONLY CONTENT "@text@")
  # ccache ignores the contents of an embedded file, so the command must change with them.
  string(MD5 hash "${text}")
  set_source_files_properties(documents.c PROPERTIES COMPILE_OPTIONS --embed-dir=${CMAKE_CURRENT_BINARY_DIR}
                              COMPILE_DEFINITIONS OPENAPI_HASH=${hash})
endfunction()
