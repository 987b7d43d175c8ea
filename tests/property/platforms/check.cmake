# Builds the project beside this in WORK, with COMPILER and FLAGS, and runs it. For another SYSTEM or
# PROCESSOR it runs under EMULATOR, and with none it is only built.

set(options)
if(SYSTEM)
  # The libraries that this machine has are not for that one.
  set(options -DCMAKE_SYSTEM_NAME=${SYSTEM} -DCMAKE_SYSTEM_PROCESSOR=${PROCESSOR}
    -DCMAKE_FIND_ROOT_PATH=${WORK} -DCMAKE_FIND_ROOT_PATH_MODE_PACKAGE=ONLY)
endif()

execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
  ${CMAKE_COMMAND} -S ${CMAKE_CURRENT_LIST_DIR} -B ${WORK} -G ${GENERATOR} ${options}
  -DCMAKE_CXX_COMPILER=${COMPILER} -DCMAKE_CXX_COMPILER_LAUNCHER=${LAUNCHER}
  -DCMAKE_BUILD_TYPE=None "-DCMAKE_CXX_FLAGS=${FLAGS}" -DWEFT_WERROR=ON -DWEFT_UNITY_BUILD=ON)
execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND
  ${CMAKE_COMMAND} --build ${WORK} --parallel 1 --target reference)
if(EMULATOR OR NOT SYSTEM)
  execute_process(COMMAND_ERROR_IS_FATAL ANY COMMAND ${EMULATOR} ${WORK}/reference)
endif()
