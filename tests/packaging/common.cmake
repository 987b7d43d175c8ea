# Shared by the packaging tests. A test that compiles Weft does so unoptimised, from
# WORK/TEST/source in WORK/TEST/build: equal relative paths let ccache serve all but the first.

cmake_minimum_required(VERSION 3.25)

cmake_path(GET CMAKE_SCRIPT_MODE_FILE STEM test)
set(here ${WORK}/${test})
set(repository ${WORK}/repository)
set(consumer ${CMAKE_CURRENT_LIST_DIR}/consumer)
file(REMOVE_RECURSE ${here})
file(MAKE_DIRECTORY ${here})

set(ENV{CCACHE_BASEDIR} ${WORK})
# Under a git hook these would point every git command at the real repository.
foreach(variable IN ITEMS GIT_DIR GIT_INDEX_FILE GIT_WORK_TREE)
  unset(ENV{${variable}})
endforeach()

function(run)
  execute_process(COMMAND ${ARGN} WORKING_DIRECTORY ${here} COMMAND_ERROR_IS_FATAL ANY)
endfunction()

# build_project(SOURCE BUILD [CMAKE_ARGUMENT...])
function(build_project source build)
  run(${CMAKE_COMMAND} -S ${source} -B ${build} -G ${GENERATOR} --no-warn-unused-cli
    -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_COMPILER_LAUNCHER=${LAUNCHER}
    -DCMAKE_BUILD_TYPE=None -DWEFT_WERROR=ON -DWEFT_UNITY_BUILD=ON ${ARGN})
  run(${CMAKE_COMMAND} --build ${build} --parallel 1)
endfunction()

# Builds the consumer with Weft fetched from the test repository, and runs it.
function(check_fetched)
  build_project(${consumer} build
    -DFETCH_FROM=file://${repository} -DFETCH_TO=${here}/source ${ARGN})
  run(${here}/build/consumer)
endfunction()

# Checks an installation: its programs run, and weft::core can be used where oneTBB is absent.
function(check_installed prefix)
  build_project(${consumer} core
    -DCMAKE_PREFIX_PATH=${prefix} -DWANTED_VERSION=${VERSION} -DCMAKE_DISABLE_FIND_PACKAGE_TBB=ON)
  load_cache(${here}/core READ_WITH_PREFIX found_ weft_DIR)
  cmake_path(IS_PREFIX prefix ${found_weft_DIR} is_ours)
  if(NOT is_ours)
    message(FATAL_ERROR "find_package took ${found_weft_DIR}, which is not under ${prefix}")
  endif()
  run(${here}/core/consumer)

  if(WITH_APPS)
    run(${prefix}/bin/weft-swarm --headless --entities 100 --ticks 2)
  endif()
  if(NOT EXISTS ${prefix}/share/doc/weft/LICENSE)
    message(FATAL_ERROR "The licence is not under ${prefix}")
  endif()
endfunction()

# Fails if the build directory has any test.
function(check_no_tests build)
  execute_process(COMMAND ${CMAKE_CTEST_COMMAND} --test-dir ${build} --show-only
    OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
  if(NOT listing MATCHES "Total Tests: 0")
    message(FATAL_ERROR "${build} has tests:\n${listing}")
  endif()
endfunction()

# check_absent(DIRECTORY NAME...)
function(check_absent directory)
  if(NOT IS_DIRECTORY ${directory})
    message(FATAL_ERROR "There is no ${directory}")
  endif()
  foreach(name IN LISTS ARGN)
    if(EXISTS ${directory}/${name})
      message(FATAL_ERROR "${directory}/${name} should not exist")
    endif()
  endforeach()
endfunction()
