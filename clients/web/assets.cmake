# The files that the daemon serves. CodeMirror comes from the system's package.
find_path(BUFD_CODEMIRROR lib/codemirror.js PATHS /usr/share/javascript/codemirror NO_DEFAULT_PATH
          DOC "CodeMirror 5, for the web page")
if(NOT EXISTS ${BUFD_CODEMIRROR}/lib/codemirror.js)
  message(STATUS "No CodeMirror 5, so no web page: install libjs-codemirror, or set BUFD_CODEMIRROR")
  bufd_web_asset(/ unavailable.html)
  return()
endif()

bufd_web_asset(/ index.html)
file(GLOB own_files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_LIST_DIR} ${CMAKE_CURRENT_LIST_DIR}/*.svg
     ${CMAKE_CURRENT_LIST_DIR}/css/*.css ${CMAKE_CURRENT_LIST_DIR}/js/*.js ${CMAKE_CURRENT_LIST_DIR}/examples/*.mlir)
foreach(file IN LISTS own_files)
  bufd_web_asset(/${file} ${file})
endforeach()

foreach(file lib/codemirror.css lib/codemirror.js addon/dialog/dialog.css addon/dialog/dialog.js
        addon/edit/matchbrackets.js addon/mode/simple.js addon/search/search.js addon/search/searchcursor.js)
  bufd_web_asset(/codemirror/${file} ${BUFD_CODEMIRROR}/${file})
endforeach()
