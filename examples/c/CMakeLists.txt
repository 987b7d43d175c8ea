# A project of its own, which uses an installed Weft from C.
cmake_minimum_required(VERSION 3.25)
project(falling LANGUAGES C)

find_package(weft CONFIG REQUIRED COMPONENTS capi)
add_executable(falling falling.c)
target_link_libraries(falling PRIVATE weft::capi)
