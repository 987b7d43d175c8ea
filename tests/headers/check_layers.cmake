# cmake -DROOT=DIR -P check_layers.cmake
# Checks the includes of the core: a layer uses only itself, earlier layers and the standard
# library; a public header uses no private one; and there is no cycle. An extension may also use
# other libraries, but of the core only its public headers.

cmake_minimum_required(VERSION 3.25)

set(extensions persist inspector)
set(layers base storage world query schedule transaction ${extensions})
list(FIND layers persist core_size)

file(GLOB_RECURSE files RELATIVE ${ROOT} ${ROOT}/include/weft/*/*.hpp ${ROOT}/src/*.?pp)
if(NOT files)
  message(FATAL_ERROR "There are no sources under ${ROOT}")
endif()

# The position of a file's folder among the layers, or -1.
function(find_layer file result)
  string(REGEX REPLACE "^(include/weft|src)/([^/.]+)[/.].*" "\\2" folder ${file})
  list(FIND layers ${folder} position)
  set(${result} ${position} PARENT_SCOPE)
endfunction()

foreach(file IN LISTS files)
  find_layer(${file} layer)
  if(layer EQUAL -1)
    message(SEND_ERROR "${file} is in no known layer")
    continue()
  endif()

  list(GET layers ${layer} folder)
  file(STRINGS ${ROOT}/${file} lines REGEX "^ *# *include")
  foreach(line IN LISTS lines)
    if(line MATCHES "[<\"](weft/[^>\"]+)")
      set(included include/${CMAKE_MATCH_1})
    elseif(line MATCHES "\"([^\"]+)\"")
      set(included src/${CMAKE_MATCH_1})
    else()
      if(line MATCHES "<([^>]+/[^>]+|[^>]+\\.hpp)>" AND NOT line MATCHES "<(sys|sanitizer)/"
          AND NOT folder IN_LIST extensions)
        message(SEND_ERROR "${file} depends on another library: ${line}")
      endif()
      continue()
    endif()

    find_layer(${included} included_layer)
    if(included_layer EQUAL -1 OR included_layer GREATER layer)
      message(SEND_ERROR "${file} includes ${included}, which is not in its layer or an earlier one")
    elseif(file MATCHES "^include/" AND included MATCHES "^src/")
      message(SEND_ERROR "${file} is public, but includes ${included}")
    elseif(folder IN_LIST extensions AND included MATCHES "^src/" AND included_layer LESS core_size)
      message(SEND_ERROR "${file} is in an extension, but includes the private ${included}")
    endif()
    list(APPEND includes_of_${file} ${included})
  endforeach()
endforeach()

# Removes files that include none of those remaining. Only a cycle can stop that early.
set(remaining ${files})
set(before "")
while(NOT remaining STREQUAL before)
  set(before "${remaining}")
  foreach(file IN LISTS before)
    set(waiting FALSE)
    foreach(included IN LISTS includes_of_${file})
      if(included IN_LIST remaining)
        set(waiting TRUE)
      endif()
    endforeach()
    if(NOT waiting)
      list(REMOVE_ITEM remaining ${file})
    endif()
  endforeach()
endwhile()
if(remaining)
  list(JOIN remaining "\n  " remaining)
  message(SEND_ERROR "These files form an include cycle, or include one:\n  ${remaining}")
endif()
