# A project of its own, which uses an installed Weft: a host, and a mod for it.
cmake_minimum_required(VERSION 3.25)
project(modded LANGUAGES CXX)

find_package(weft CONFIG REQUIRED COMPONENTS mods)
add_executable(host host.cpp)
target_link_libraries(host PRIVATE weft::mods)
weft_add_mod(drag drag.wasm guests/drag.cpp)
