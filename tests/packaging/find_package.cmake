# cmake --install gives a package that still works after it is moved.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

run(${CMAKE_COMMAND} --install ${WORK}/without_tests/build --prefix ${here}/installed)
file(RENAME ${here}/installed ${here}/moved)
check_installed(${here}/moved)

if(WITH_TBB)
  build_project(${consumer} tbb -DCMAKE_PREFIX_PATH=${here}/moved -DUSE_TBB=ON)
  run(${here}/tbb/consumer)
endif()

if(WITH_PERSIST)
  build_project(${consumer} persist -DCMAKE_PREFIX_PATH=${here}/moved -DUSE_PERSIST=ON)
  run(${here}/persist/consumer)
  if(WITH_APPS)
    run(${here}/moved/bin/weft verify score.weft)
  endif()
endif()

if(WITH_INSPECTOR)
  build_project(${consumer} inspector -DCMAKE_PREFIX_PATH=${here}/moved -DUSE_INSPECTOR=ON)
  run(${here}/inspector/consumer)
endif()

if(WITH_CAPI)
  build_project(${ROOT}/examples/c c -DCMAKE_PREFIX_PATH=${here}/moved)
  run(${here}/c/falling)
endif()

if(WITH_MODS)
  build_project(${ROOT}/examples/mods mods -DCMAKE_PREFIX_PATH=${here}/moved)
  run(${here}/mods/host ${here}/mods/drag.wasm)
endif()

if(WITH_MANY)
  build_project(${consumer} many -DCMAKE_PREFIX_PATH=${here}/moved -DUSE_MANY=ON
    -DEXAMPLES=${ROOT}/examples)
  run(${here}/many/consumer)
  run(${MPIRUN} 2 ${here}/many/ranks)
endif()
