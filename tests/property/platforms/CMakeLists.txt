# The core and the reference simulation, as a project of their own, for another compiler or machine.

cmake_minimum_required(VERSION 3.25)
project(weft_reference LANGUAGES CXX)

add_subdirectory(../../.. weft)
add_executable(reference main.cpp reference.cpp)
target_link_libraries(reference PRIVATE weft::core weft_warnings)
