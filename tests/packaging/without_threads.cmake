# WEFT_THREADS=OFF runs a schedule in a program that cannot start a thread. Platforms without
# threads often lack exceptions and RTTI too, so this build does without all three.

include(${CMAKE_CURRENT_LIST_DIR}/common.cmake)

check_fetched(-DWEFT_THREADS=OFF -DCMAKE_DISABLE_FIND_PACKAGE_Threads=ON
  "-DCMAKE_CXX_FLAGS=-fno-exceptions -fno-rtti")

execute_process(COMMAND ${NM} --demangle ${here}/build/consumer
  OUTPUT_VARIABLE symbols COMMAND_ERROR_IS_FATAL ANY)
if(NOT symbols MATCHES "weft::World")
  message(FATAL_ERROR "${NM} does not show the program's symbols")
endif()
if(symbols MATCHES "pthread_create|std::(__1::)?j?thread::[^\n]*")
  message(FATAL_ERROR "The program uses ${CMAKE_MATCH_0}")
endif()
