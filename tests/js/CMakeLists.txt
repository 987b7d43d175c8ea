# The npm package, packed and installed outside the tree, in Node and in Chromium.

find_program(WEFT_NODE node)
find_program(WEFT_NPM npm)
find_program(WEFT_CHROMIUM NAMES chromium chromium-browser google-chrome)
if(WEFT_SANITIZE OR NOT TARGET weft::persist)
  return()
elseif(NOT WEFT_NODE OR NOT WEFT_NPM OR NOT WEFT_CHROMIUM
    OR NOT EXISTS ${PROJECT_SOURCE_DIR}/node_modules/playwright-core
    OR NOT EXISTS ${PROJECT_SOURCE_DIR}/.deps/emscripten)
  weft_leave_out("the tests of the JavaScript package" "Node, Chromium or Emscripten")
  return()
endif()

# The native half of the comparison.
add_executable(weft_js_test twin.cpp)
target_link_libraries(weft_js_test PRIVATE weft::persist weft_warnings)

add_test(NAME js.package COMMAND ${WEFT_NODE} ${CMAKE_CURRENT_SOURCE_DIR}/install.js
  ${WEFT_NPM} ${WEFT_CHROMIUM} $<TARGET_FILE:weft_js_test>)
set_tests_properties(js.package PROPERTIES LABELS js TIMEOUT 1800 COST 200)
