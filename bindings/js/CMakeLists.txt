# The C interface as one WebAssembly module. scripts/js builds this with Emscripten.

cmake_minimum_required(VERSION 3.25)
project(weft_js LANGUAGES CXX)

set(root ${CMAKE_CURRENT_SOURCE_DIR}/../..)
add_executable(weft native/host.cpp ${root}/src/persist/wide/avx2.cpp)
foreach(layer IN ITEMS base storage world query schedule persist runtime capi)
  file(GLOB sources CONFIGURE_DEPENDS ${root}/src/${layer}/*.cpp)
  list(FILTER sources EXCLUDE REGEX "/compression\\.cpp$")
  set_source_files_properties(${sources} PROPERTIES UNITY_GROUP ${layer})
  target_sources(weft PRIVATE ${sources})
endforeach()

# These two are all headers. The folder that they are in also has those of the native system.
set(borrowed ${CMAKE_CURRENT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${borrowed})
find_path(xxhash_folder xxhash.h PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
find_path(json_folder nlohmann PATHS /usr/include /usr/local/include NO_CMAKE_FIND_ROOT_PATH REQUIRED)
file(CREATE_LINK ${xxhash_folder}/xxhash.h ${borrowed}/xxhash.h SYMBOLIC)
file(CREATE_LINK ${json_folder}/nlohmann ${borrowed}/nlohmann SYMBOLIC)

set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/include/weft/weft.h)
file(READ ${root}/include/weft/weft.h header)
string(REGEX MATCHALL "\nWEFT_API [^(]*" exports "${header}")
list(TRANSFORM exports REPLACE ".* " "_")
list(FILTER exports EXCLUDE REGEX "^_weft_(save|load|detail_.*)$")
list(JOIN exports "," exports)

set_target_properties(weft PROPERTIES
  CXX_STANDARD 20 CXX_SCAN_FOR_MODULES OFF SUFFIX .wasm UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
target_include_directories(weft PRIVATE ${root}/include ${root}/src)
target_include_directories(weft SYSTEM PRIVATE ${borrowed})
target_compile_definitions(weft PRIVATE WEFT_NO_THREADS NDEBUG)
set(shared_options -O2 -fwasm-exceptions -msimd128)
target_compile_options(weft PRIVATE ${shared_options}
  -ffp-contract=off -ffile-prefix-map=${root}/= -Wall -Wextra -Wconversion)
# Memory that is never touched costs nothing, while growing it slows every typed array in V8.
target_link_options(weft PRIVATE ${shared_options} -Wno-version-check
  --no-entry -sSTANDALONE_WASM -sALLOW_MEMORY_GROWTH -sMAXIMUM_MEMORY=2GB -sINITIAL_MEMORY=128MB
  -sSTACK_SIZE=1MB -sEXPORTED_FUNCTIONS=_malloc,_free,_weft_js_callback,${exports})
